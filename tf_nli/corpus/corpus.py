"""Reviews that are encoded once and then answer any number of questions."""

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tf_nli.analysis.groups import By
from tf_nli.analysis.ratings import RatingsLike
from tf_nli.analysis.report_columns import Off, find_columns
from tf_nli.analysis.themes.bank import Kind
from tf_nli.analysis.themes.files import stated_kinds
from tf_nli.analysis.themes.finding import find_themes
from tf_nli.analysis.themes.kinds import classify_queries
from tf_nli.analysis.themes.language import main_language
from tf_nli.analysis.themes.result import Themes
from tf_nli.classes import ENTAILMENT
from tf_nli.corpus.answers import Answers
from tf_nli.corpus.report import CHECKS, THEMES, Report, ReportPlan
from tf_nli.errors import UserError
from tf_nli.index import spans
from tf_nli.index.sources import VectorSource
from tf_nli.index.vectors import Index
from tf_nli.interfaces import VectorModel
from tf_nli.passages.framing import VERDICTS
from tf_nli.passages.layout import Layout
from tf_nli.progress import progress
from tf_nli.questions.files import load_queries
from tf_nli.questions.labels import LabelsLike, as_labels
from tf_nli.questions.queries import QueriesLike
from tf_nli.scoring.decision import Combine, check_combine
from tf_nli.scoring.rows import answer_rows
from tf_nli.scoring.scorer import Scorer
from tf_nli.tables import ReadOptions, Table
from tf_nli.tables.columns import Names, as_names, choose_columns
from tf_nli.tables.reviews import read_reviews
from tf_nli.texts import as_paths, as_texts


class Corpus:
    """Reviews, split into passages, with a vector for each distinct passage.

    Args:
        model: What encodes and compares.
        reviews: A list, array or Series of texts, a DataFrame, or the path of a file. Answers keep
            a pandas index.
        text: The table's column or columns of reviews. With no column named here or below,
            it is found by name or content.
        praise: Columns that say what the writer liked.
        complaint: Columns that say what the writer disliked.
        index: The folder that keeps vectors between runs, by default in the user's cache, or
            another `VectorSource`.

    >>> corpus = Corpus(tf_nli.load(), ["Troppo caro.", "Bella vista."])  # doctest: +SKIP
    >>> corpus.query("Ho pagato troppo").labels().tolist()  # doctest: +SKIP
    ['entailment', 'neutral']
    """

    def __init__(
        self,
        model: VectorModel,
        reviews: Iterable[Any] | Path | Table,
        *,
        text: Names = None,
        praise: Names = None,
        complaint: Names = None,
        index: str | Path | VectorSource | None = None,
    ) -> None:
        table, roles = _as_table(reviews, text, praise, complaint)
        self._table, self._text = table, list(roles)
        self._frame, self._privacy = table.frame, table.privacy
        source = index if isinstance(index, VectorSource) else Index(model, index)
        with ThreadPoolExecutor(1) as aside:
            aside.submit(model.too_long, [""])  # Loading the tokenizer takes half a second.
            self._layout = Layout(
                [(as_texts(self._frame[c], f"column '{c}'"), role) for c, role in roles.items()],
                model.reading.clauses,
                partial(spans.pieces, folder=source.spans_folder()),
                partial(_pass_verdicts, model, source),
            )
            self._scorer = Scorer(model, source, self._layout.distinct)

    def __len__(self) -> int:
        return len(self._frame)

    def __repr__(self) -> str:
        return f"<Corpus: {len(self):,} rows, {self.distinct:,} distinct passages>"

    @property
    def distinct(self) -> int:
        """How many distinct passages there are, each with a vector."""
        return len(self._layout.distinct)

    @property
    def encoded(self) -> int:
        """How many of them were not in the index yet."""
        return self._scorer.vectors.encoded

    @property
    def language(self) -> str:
        """Of a report: "it" for reviews that are mostly in Italian, and otherwise "en"."""
        return main_language(self._layout.passages.tolist())

    def query(
        self,
        queries: QueriesLike | Path,
        combine: Combine = "mean",
        labels: LabelsLike = None,
        *,
        kinds: Mapping[str, Kind] | None = None,
    ) -> Answers:
        """Which reviews entail each query, contradict it, or are silent.

        Args:
            queries: A statement, several, {name: a statement or several wordings of it}, or the
                path of a queries file. In place of a statement, a name can have a combination:
                {"all": [...]}, {"any": [...]}, {"not": ...} or {"contains": [words]}.
            combine: How one query's wordings join. "mean" averages their probabilities for each
                passage, leaning to those that find a match. "vote" labels the review once a
                wording: any entailment wins, or else the majority.
            labels: Your own answers, which sharpen their queries: {name: {text: True or False}},
                a file or DataFrame with the columns query, text and match, or a list of those.
            kinds: Under which heading the page lists a query. By default as `kinds` says.
        """
        check_combine(combine)
        asked = load_queries(queries)
        answered, found = as_labels(labels, asked), {}
        with progress(len(asked), "Scoring", "queries") as bar:
            for name, query in asked.items():
                given = answered.get(name, {})
                found[name] = answer_rows(self._layout, self._scorer, query, given, combine)
                bar.update()
        text, kinds = list(map(str, self._text)), {**stated_kinds(queries), **(kinds or {})}
        return Answers(
            self._frame, self._layout, self._scorer, found, combine, self._privacy, text, kinds
        )

    def report(
        self,
        path: str | Path = "report.html",
        queries: QueriesLike | Path | None = None,
        labels: LabelsLike = None,
        *,
        by: By | Off = None,
        date: By | Off = None,
        rating: RatingsLike | Off | None = None,
        date_order: str | None = None,
        language: str | None = None,
        title: str = "",
        count: int = THEMES,
        ask: int = CHECKS,
    ) -> Report:
        """Writes the page, and beside it the themes and a sheet of reviews to check.

        Edit the themes or answer in the sheet, and call it again.

        Args:
            queries: In place of the `count` themes that would be found.
            by, date, rating: Columns, each of which is found if None and left out if False.
            language: "it" or "en". By default as in `themes`.
            ask: How many reviews the sheet has for each theme.
        """
        plan = ReportPlan([path], queries, labels, count, ask)
        columns = find_columns(self._table, self._text, by, date, rating, date_order)
        return plan.write(self, columns, language, title)

    def themes(
        self,
        count: int = 15,
        queries: QueriesLike | Path | None = None,
        language: str | None = None,
    ) -> Themes:
        """What the reviews say, as up to `count` statements.

        Args:
            queries: Your own, which are kept. The new themes are then what they miss.
            language: "it" or "en". By default Italian for Italian reviews, and otherwise English.
        """
        given = {} if queries is None else load_queries(queries)
        hidden = self._frame.index.isin(self._privacy.hidden_rows)
        kinds = stated_kinds(queries)
        found = find_themes(self._layout, self._scorer, hidden, count, language, given, kinds)
        return replace(found, private=self._privacy.private)

    def kinds(self, queries: QueriesLike | Path) -> dict[str, Kind]:
        """Whether each query is a "complaint", "praise", a "request" or "other".

        In a YAML file, a comment that says so above its name settles it.
        """
        return classify_queries(self._scorer, load_queries(queries), stated_kinds(queries))


def _pass_verdicts(model: VectorModel, source: VectorSource, fragments: list[str]) -> list[bool]:
    scorer = Scorer(model, source, fragments)
    said = [scorer.scores(verdict)[:-1].argmax(1) == ENTAILMENT for verdict in VERDICTS]
    return np.any(said, axis=0).tolist()


def _as_table(
    reviews: Iterable[Any] | Path | Table, text: Names, praise: Names, complaint: Names
) -> tuple[Table, dict[Any, Any]]:
    """A copy, so that the caller's later edits cannot part the answers from their rows."""
    named = {"text": as_names(text), "praise": as_names(praise), "complaint": as_names(complaint)}
    if isinstance(reviews, Table):
        return reviews, choose_columns(reviews, **named)
    if paths := as_paths(reviews):
        read = read_reviews(paths, ReadOptions(), **named, sample=None)
        return read.table, read.roles
    if isinstance(reviews, pd.DataFrame):
        return _as_table(Table(reviews.copy(), "the table"), text, praise, complaint)
    if any(named.values()):
        raise UserError("text, praise and complaint name columns; pass a DataFrame or a file")
    if isinstance(reviews, pd.Series):
        frame = reviews.to_frame("text" if reviews.name is None else reviews.name).copy()
    else:
        frame = pd.DataFrame({"text": pd.Series(as_texts(reviews, "reviews"), dtype=object)})
    return Table(frame, "the reviews"), {frame.columns[0]: "text"}
