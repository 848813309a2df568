"""Whether a statement is a complaint, praise, a request or something else."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from tf_nli.analysis.summary import QuerySummary, Summary
from tf_nli.analysis.themes import bank
from tf_nli.analysis.themes.bank import Kind
from tf_nli.analysis.themes.language import main_language
from tf_nli.interfaces import Floats
from tf_nli.parallel import one_thread_a_product
from tf_nli.passages.framing import VERDICTS
from tf_nli.passages.spelling import respelled
from tf_nli.questions.combinations import Combination, Query
from tf_nli.questions.queries import Queries
from tf_nli.scoring.scorer import Scorer
from tf_nli.scoring.sharpening import unit


def indexed_vectors(scorer: Scorer, statements: Sequence[str]) -> Floats:
    """Through the index, so that each statement is encoded once for all runs."""
    return scorer.of([respelled(text) for text in statements]).vectors[:]


def classify_queries(scorer: Scorer, queries: Queries, stated: dict[str, Kind]) -> dict[str, Kind]:
    """The kind of each, unless it is `stated`."""
    wordings = [wording for query in queries.values() for wording in _affirmed(query)]
    classifier = KindClassifier(scorer, main_language(wordings))
    return {name: stated.get(name) or classifier.kind(query) for name, query in queries.items()}


def with_kinds(summary: Summary, kinds: Mapping[str, Kind]) -> Summary:
    """Also marks the bare verdicts among the queries that have a kind."""

    def marked(query: QuerySummary) -> QuerySummary:
        if query.name not in kinds:
            return query
        bare = {s.text for code in bank.LANGUAGES for s in bank.statements(code) if s.bare}
        return replace(query, kind=kinds[query.name], bare=not bare.isdisjoint(query.wordings[:1]))

    return replace(summary, queries=tuple(map(marked, summary.queries)))


class KindClassifier:
    """A logistic regression fitted to the bank, on a vector and the model's own two verdicts."""

    def __init__(self, scorer: Scorer, language: str) -> None:
        self._scorer = scorer
        self._known = {statement.text: statement.kind for statement in bank.statements(language)}

    def kind(self, query: Query) -> Kind:
        """A combination goes by the statements that it affirms."""
        wordings = list(_affirmed(query))
        if not wordings:
            return "other"
        if isinstance(query, tuple) and query[0] in self._known:
            return self._known[query[0]]
        return self._likeliest(self._fitted.predict_proba(self._features(wordings)).mean(0))

    def kinds(self, statements: Sequence[str]) -> list[Kind]:
        chances = self._fitted.predict_proba(self._features(statements)) if statements else []
        return list(map(self._likeliest, chances))

    def chances(self, vectors: Floats) -> dict[Kind, Floats]:
        """How likely each vector's text is to be of each kind."""
        found = self._fitted.predict_proba(self._with_verdicts(vectors)).T
        return {bank.KINDS[n]: each for n, each in zip(self._fitted.classes_, found, strict=True)}

    def _likeliest(self, chances: Floats) -> Kind:
        return bank.KINDS[self._fitted.classes_[chances.argmax()]]

    @cached_property
    def _fitted(self) -> Any:
        from sklearn.linear_model import LogisticRegression

        kinds = [bank.KINDS.index(kind) for kind in self._known.values()]
        features = self._features(list(self._known))
        with one_thread_a_product():
            return LogisticRegression(C=10, max_iter=300).fit(features, kinds)

    def _features(self, statements: Sequence[str]) -> Floats:
        return self._with_verdicts(indexed_vectors(self._scorer, statements))

    def _with_verdicts(self, vectors: Floats) -> Floats:
        scorer = self._scorer
        verdicts = [scorer.model.compare(vectors, scorer.hypothesis(v)) for v in VERDICTS]
        return np.hstack([unit(vectors), *verdicts])


def _affirmed(query: Query) -> Iterator[str]:
    if isinstance(query, tuple):
        yield from query
    elif isinstance(query, Combination) and query.operator != "not":
        for part in query.parts:
            yield from _affirmed(part)
