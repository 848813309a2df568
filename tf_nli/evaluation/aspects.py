"""How well questions about aspects find ABSITA's sentences, beside plain cosine."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from tf_nli.classes import CLASSES, ENTAILMENT
from tf_nli.corpus.corpus import Corpus
from tf_nli.datasets import Absita
from tf_nli.evaluation import metrics
from tf_nli.evaluation.pairs import IndexFolder
from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats, VectorModel
from tf_nli.questions.queries import as_statements

Queries = Mapping[str, str | Sequence[str]]


@dataclass(frozen=True)
class QueryReport(metrics.Report):
    """`positives` counts the gold matches, and `predicted` the rows labelled entailment."""

    positives: int
    predicted: int
    average_precision: float | None
    f1: float | None
    cosine_average_precision: float | None


@dataclass(frozen=True)
class AspectsReport(metrics.Report):
    """`map` is the mean, over the queries that have a gold match, of the average precision of
    P(entailment). `f1` is the micro-F1 of the label "entailment"; no threshold is tuned for it.
    """

    name: str
    half: str
    rows: int
    dropped: int
    map: float | None
    f1: float | None
    cosine_map: float | None
    queries: dict[str, QueryReport]


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)


def evaluate_aspects(
    model: VectorModel,
    absita: Absita,
    queries: Queries,
    half: str = "all",
    index: IndexFolder = None,
) -> AspectsReport:
    """Asks each query as `tf-nli query` would, and scores it against the gold column of its name.

    The baseline ranks whole sentences by their cosine to the wording, or the mean cosine to several
    wordings, using the same model's vectors.

    >>> import tf_nli
    >>> texts, clean = ["Stanza pulitissima", "Bagno sporco"], np.array([True, False])
    >>> gold = {"cleanliness_positive": clean}
    >>> absita = Absita(texts, ["1", "2"], gold)
    >>> evaluate_aspects(tf_nli.load(), absita, {"cleanliness_positive": "È pulito"}).rows
    2
    """
    data, wordings = absita.half(half), as_statements(queries)
    gold = {name: data.flags(name) for name in wordings}
    answers = Corpus(model, data.texts, index=index).query(wordings, combine="mean")
    said = {name: np.asarray(answers.labels(name)) == CLASSES[ENTAILMENT] for name in wordings}
    sentences = _unit(Index(model, index).add(data.texts)[:])
    reports = {}
    for name, texts in wordings.items():
        entailment = answers.probabilities(name)[:, ENTAILMENT]
        cosines = sentences @ _unit(model.encode(texts)).mean(axis=0)
        reports[name] = QueryReport(
            positives=int(gold[name].sum()),
            predicted=int(said[name].sum()),
            average_precision=metrics.average_precision(gold[name], entailment),
            f1=metrics.f1(gold[name], said[name]),
            cosine_average_precision=metrics.average_precision(gold[name], cosines),
        )
    return AspectsReport(
        name=data.name,
        half=half,
        rows=len(data),
        dropped=data.dropped,
        map=metrics.mean([report.average_precision for report in reports.values()]),
        f1=metrics.f1(np.stack(list(gold.values())), np.stack(list(said.values()))),
        cosine_map=metrics.mean([report.cosine_average_precision for report in reports.values()]),
        queries=reports,
    )
