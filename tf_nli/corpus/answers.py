"""What a corpus said to some queries."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from tf_nli.analysis import checks
from tf_nli.analysis.details import Details, details
from tf_nli.analysis.drawing import check_count
from tf_nli.analysis.groups import By, group_months, group_rows
from tf_nli.analysis.query_rows import QueryRows
from tf_nli.analysis.quotes import quoted_places
from tf_nli.analysis.ratings import RatingsLike, read_ratings
from tf_nli.analysis.summarizing import Columns, summarize
from tf_nli.analysis.summary import Kind, Summary
from tf_nli.analysis.themes.kinds import classify_queries, with_kinds
from tf_nli.classes import CLASSES
from tf_nli.errors import UserError
from tf_nli.interfaces import Floats
from tf_nli.passages.layout import Layout
from tf_nli.questions.files import write_queries
from tf_nli.questions.labels import SHEET_COLUMNS, draws_of
from tf_nli.questions.overwriting import check_replaceable
from tf_nli.questions.queries import tidy
from tf_nli.reports import outputs, terminal, workbook
from tf_nli.reports.figures import figures, flat
from tf_nli.reports.words import Words, marked, words_for
from tf_nli.scoring.rows import Answer, answer_rows
from tf_nli.scoring.scorer import Scorer
from tf_nli.tables import write_table
from tf_nli.tables.columns import add_columns
from tf_nli.tables.table import PUBLIC, Privacy

FIELDS = ("label", *CLASSES, "evidence")
_HOW_TO_CHECK = (
    "An unchecked share is the model's own count, and can be far off. To check it, fill in 'match' "
    "in the frame from worth_asking(count=48), and pass that to query as labels."
)


class Answers:
    """A label, probabilities and evidence for each row and query.

    Methods that take a query's name need none when there is only one query.

    >>> import tf_nli
    >>> tf_nli.load().index(["Costa troppo"]).query("È caro").labels().tolist()
    ['entailment']
    """

    def __init__(
        self,
        reviews: pd.DataFrame,
        layout: Layout,
        scorer: Scorer,
        answers: Mapping[str, Answer],
        combine: str = "mean",
        privacy: Privacy = PUBLIC,
        text: Sequence[str] = (),
        kinds: Mapping[str, Kind] | None = None,
    ) -> None:
        self._text, self._kinds = tuple(text), dict(kinds or {})
        self._reviews = reviews
        self._layout, self._scorer = layout, scorer
        self._answers = answers
        self.privacy = privacy
        self.hidden = reviews.index.isin(privacy.hidden_rows)  # Counted, but never quoted.
        shown = ~self.hidden[layout.rows]
        self._queries = {
            name: QueryRows(
                name,
                layout,
                scorer.vectors.__getitem__,
                answer,
                partial(answer_rows, layout, scorer, answer.query, {}, combine),
                shown,
            )
            for name, answer in answers.items()
        }
        checks.report_answers(list(self._queries.values()))

    def __len__(self) -> int:
        return len(self._reviews)

    def __repr__(self) -> str:
        return terminal.describe(self.summarize(quotes=1), Words(how_to_check=_HOW_TO_CHECK))

    @property
    def names(self) -> list[str]:
        return list(self._answers)

    @property
    def reviews(self) -> pd.DataFrame:
        """The rows that were asked."""
        return self._reviews.copy(deep=False)

    def wordings(self, name: str | None = None) -> tuple[str, ...]:
        return self._answer(name).wordings

    def probabilities(self, name: str | None = None) -> Floats:
        """(rows, 3): entailment, neutral, contradiction. NaN for a row with no text."""
        return self._answer(name).probabilities.copy()

    def labels(self, name: str | None = None) -> pd.Series:
        """Each row's most probable class, as a categorical. Missing for a row with no text."""
        labels = pd.Categorical.from_codes(self._answer(name).codes(), pd.Index(CLASSES))
        return pd.Series(labels, self._reviews.index, name="label")

    def evidence(self, name: str | None = None) -> pd.Series:
        """The clause or sentence that decided each row, as written; None where it has no text."""
        texts, rows = np.full(len(self), None, object), self._layout.rows
        texts[rows] = self._layout.evidence(self._answer(name).position[rows])
        # As objects, all queries share one copy of each passage.
        return pd.Series(texts, self._reviews.index, dtype=object, name="evidence", copy=False)

    def given(self, name: str | None = None) -> pd.Series:
        """Your own answer about each row, True or False, and otherwise None."""
        given = np.full(len(self), None, object)
        verdicts = self._queries[self._name(name)].verdicts
        given[self._layout.rows[verdicts != 0]] = verdicts[verdicts != 0] > 0
        return pd.Series(given, self._reviews.index, dtype=object, name="given")

    def decided(self, rows: Iterable[int], name: str | None = None) -> list[tuple[str, str, str]]:
        """For rows with text, by position: the text to answer about, the label and the evidence."""
        answer, rows = self._answer(name), list(rows)
        labels = [CLASSES[code] for code in answer.probabilities[rows].argmax(1)]
        evidence = self._layout.evidence(answer.position[rows])
        return list(zip(map(self._layout.text, rows), labels, evidence, strict=True))

    def clearest(
        self, name: str | None = None, label: str = "entailment", limit: int = 5
    ) -> pd.DataFrame:
        """Passages with a label: those you confirmed, then the surest, and unlike each other.

        The columns are `position` (from 0), `probability`, `evidence` and its whole `sentence`.
        """
        if label not in CLASSES:
            raise UserError(f"label is {label!r}; use one of {', '.join(CLASSES)}")
        query, code = self._queries[self._name(name)], CLASSES.index(label)
        rows = self._layout.rows[quoted_places(query, code, limit)]
        sentences = query.sentences(rows)
        found = {
            "position": rows,
            "probability": query.answer.probabilities[rows, code].astype(float),
            "evidence": pd.Series([evidence for _, evidence, _ in sentences], dtype=object),
            "sentence": pd.Series(list(map("".join, sentences)), dtype=object),
        }
        return pd.DataFrame(found).set_axis(self._reviews.index[rows])

    def to_frame(self) -> pd.DataFrame:
        """The input's columns, then five for each query: NAME:label to NAME:evidence."""
        columns: dict[str, object] = {}
        for name, answer in self._answers.items():
            values = (
                self.labels(name).reset_index(drop=True),
                *answer.probabilities.T.copy(),
                self.evidence(name).reset_index(drop=True),
            )
            columns |= {f"{name}:{field}": v for field, v in zip(FIELDS, values, strict=True)}
            for part, texts in answer.part_evidence(self._layout).items():
                columns[f"{name}:{part}:evidence"] = pd.Series(texts, dtype=object)
        return add_columns(self._reviews, columns)

    def summarize(
        self,
        by: By = None,
        *,
        date: By = None,
        date_order: str | None = None,
        rating: RatingsLike | None = None,
        title: str = "",
        file_rows: int | None = None,
        quotes: int = 5,
    ) -> Summary:
        """Every figure and quote that a report shows, as plain values.

        Args:
            by: A column or columns of the reviews, or a Series or DataFrame with the same index.
                A column of dates groups by month.
            date: The column that gives the months and the trend. By default `by`, if it is dates.
            date_order: "dmy" or "mdy", for dates such as 03/04/2025.
            rating: A column of ratings, or a Series.
            title: What the reviews are.
            file_rows: How many rows these were drawn from, if they are a random sample.
            quotes: How many for each query and side.
        """
        groups = group_rows(self._reviews, by, date_order)
        months = groups if groups.monthly else None
        columns = Columns(
            groups if groups.columns else None,
            months if date is None else group_months(self._reviews, date, date_order),
            None if rating is None else read_ratings(self._reviews, rating),
        )
        summary = summarize(list(self._queries.values()), columns, title, file_rows, quotes)
        return with_kinds(replace(summary, text=self._text), self._kinds)

    def details(self, by: By = None) -> Details:
        """The rows behind a summary, as a workbook lists them."""
        return details(self._reviews, list(self._queries.values()), group_rows(self._reviews, by))

    def summary(
        self, by: By = None, *, date_order: str | None = None, rating: RatingsLike | None = None
    ) -> pd.DataFrame:
        """The figures of `summarize`, indexed by query and then by group.

        Shares are of rows with text. Where `share_low` and `share_high` are NaN the query is
        unchecked, and `share` is only the model's count: see `worth_asking`.
        """
        summary = self.summarize(by, date_order=date_order, rating=rating, quotes=0)
        return figures(summary, grouped=bool(summary.by))

    def save(
        self,
        path: str | Path,
        *,
        by: By = None,
        date: By = None,
        date_order: str | None = None,
        rating: RatingsLike | None = None,
        language: str = "en",
        title: str = "",
        file_rows: int | None = None,
        excel_csv: bool = False,
        raw: bool = False,
    ) -> None:
        """Writes .csv, .tsv, .jsonl or .parquet for programs, and .xlsx or .html for people.

        Args:
            by, date, date_order, rating, title, file_rows: For people, as in `summarize`.
            language: "en" or "it", for people.
            excel_csv: Write CSV as Italian Excel opens it.
            raw: Leave out the apostrophes that keep a CSV's or TSV's cells from being formulas.
        """
        groups, words = group_rows(self._reviews, by, date_order), words_for(language)
        outputs.check_paths([path], excel_csv=excel_csv)
        outputs.check_size(path, len(self))
        if not outputs.shows_groups(path):
            write_table(self.to_frame(), path, excel_csv=excel_csv, raw=raw, privacy=self.privacy)
            return
        summary = self.summarize(
            groups,
            date=date,
            date_order=date_order,
            rating=rating,
            title=title,
            file_rows=file_rows,
        )
        if outputs.format_of(path) == "xlsx":
            workbook.write(summary, self.details(groups), path, words, self.privacy, date_order)
        else:
            from tf_nli.reports import html  # Spares every other run the import of Jinja.

            asked = {name: answer.query for name, answer in self._answers.items()}
            kinds = classify_queries(self._scorer, asked, self._kinds)
            html.write(with_kinds(summary, kinds), path, words, self.privacy)

    def save_summary(
        self,
        path: str | Path,
        *,
        by: By = None,
        date_order: str | None = None,
        rating: RatingsLike | None = None,
        file_rows: int | None = None,
        excel_csv: bool = False,
        raw: bool = False,
    ) -> None:
        """Writes what `summary` gives as a table, with the query and the group as columns."""
        outputs.check_paths([path], excel_csv=excel_csv)
        summary = self.summarize(
            by, date_order=date_order, rating=rating, file_rows=file_rows, quotes=0
        )
        frame, privacy = flat(figures(summary, bool(summary.by))), Privacy(self.privacy.private)
        write_table(frame, path, excel_csv=excel_csv, raw=raw, privacy=privacy)

    def worth_asking(
        self,
        name: str | None = None,
        count: int = 16,
        *,
        containing: str | Sequence[str] = (),
        seed: int = 0,
    ) -> pd.DataFrame:
        """Unanswered reviews, drawn at random so that a yes or no both sharpens and checks a query.

        Fill in `match`, and pass the whole frame to `Corpus.query` as `labels`.

        Args:
            name: With none, the frame holds `count` reviews for every query.
            containing: Offer the likeliest matches with any of these words instead. Answers about
                them sharpen, but are no checks.
            seed: Another gives another draw.
        """
        check_count(count)
        words = [containing] if isinstance(containing, str) else list(containing)
        rows, found = list[int](), []
        for each in self.names if name is None else [self._name(name)]:
            if not count or not len(self._layout.rows):
                break
            query = self._queries[each]
            if words:
                offered = checks.offer_containing(query, count, words)
            else:
                offered = checks.offer(query, count, seed)
            new = self._layout.rows[[place for place, _ in offered]]
            rows += new.tolist()
            for row, sentence, (_, draw) in zip(new, query.sentences(new), offered, strict=True):
                text = self._layout.text(row)
                found.append((each, text, None, marked(*sentence), draw and str(draw)))
        return pd.DataFrame(found, self._reviews.index[rows], SHEET_COLUMNS, dtype=object)

    def save_labels(
        self,
        path: str | Path,
        *,
        ask: int = 0,
        containing: str | Sequence[str] = (),
        excel_csv: bool = False,
        raw: bool = False,
    ) -> None:
        """Writes `ask` reviews a query from `worth_asking`, then the answers given so far.

        A file that holds other answers, or anything else of a person's, is not replaced.
        """
        given = {name: answer.answered for name, answer in self._answers.items()}
        check_replaceable(path, given)
        blank = self.worth_asking(count=ask, containing=containing)
        rows = [*blank.itertuples(index=False)] + [
            (name, text, "yes" if match else "no", None, draws_of(answered).get(text))
            for name, answered in given.items()
            for text, match in answered.items()
        ]
        frame, privacy = pd.DataFrame(rows, columns=blank.columns), Privacy(self.privacy.private)
        write_table(frame, path, excel_csv=excel_csv, raw=raw, wrap=True, privacy=privacy)

    def save_queries(self, path: str | Path) -> None:
        """Writes the names and wordings as YAML. With `save_labels`, that is a sharpened query."""
        write_queries({name: answer.query for name, answer in self._answers.items()}, path)

    def _answer(self, name: str | None) -> Answer:
        return self._answers[self._name(name)]

    def _name(self, name: str | None) -> str:
        if name is None and len(self._answers) == 1:
            name = self.names[0]
        key = tidy(str(name))
        if name is None or key not in self._answers:
            problem = "there are several queries" if name is None else f"no query is named '{name}'"
            raise UserError(f"{problem}; name one of {', '.join(map(repr, self.names))}")
        return key
