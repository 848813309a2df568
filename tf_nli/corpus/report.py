"""From a raw export to a page: columns, themes, answers so far, and the next sheet to check."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from tf_nli.analysis.drawing import check_count
from tf_nli.analysis.summarizing import Columns
from tf_nli.analysis.summary import Summary
from tf_nli.analysis.themes import finding
from tf_nli.analysis.themes.files import stated_kinds
from tf_nli.corpus.answers import Answers
from tf_nli.corpus.companions import Companions
from tf_nli.errors import UserError
from tf_nli.questions.files import load_queries
from tf_nli.questions.labels import LabelsLike, as_labels, as_table, label_sources
from tf_nli.questions.queries import Queries, QueriesLike
from tf_nli.reports import outputs, workbook
from tf_nli.reports.words import words_for
from tf_nli.scoring.decision import Combine
from tf_nli.tables import Privacy, write_table

if TYPE_CHECKING:
    from tf_nli.corpus.corpus import Corpus

log = logging.getLogger(__name__)

THEMES, CHECKS = 15, 24


@dataclass(frozen=True)
class Report:
    """What was written, and the figures and answers behind it."""

    path: Path
    themes: Path | None  # None where the queries were given.
    checks: Path | None  # The sheet to fill in next, if any review is left to ask about.
    language: str
    summary: Summary = field(repr=False)
    answers: Answers = field(repr=False)


class ReportPlan:
    """What a report will read and write. It needs no model, so a mistake shows at once.

    The themes file beside the report is used once it has been edited or answered about, and is
    otherwise found anew. Every sheet beside it that has answers is used.
    """

    def __init__(
        self,
        paths: Sequence[str | Path],
        queries: QueriesLike | Path | None = None,
        labels: LabelsLike = None,
        count: int = THEMES,
        ask: int = CHECKS,
        inputs: Sequence[str | Path] = (),
    ) -> None:
        if "-" in map(str, paths):
            raise UserError("a report is saved to a file; give a name that ends in .html")
        outputs.check_paths(paths, inputs, formats=("html", "xlsx"))
        finding.check_count(count)
        check_count(ask)
        self._paths, self._count, self._ask = paths, count, ask
        self._beside = beside = Companions(paths[0])
        if taken := [path for path in paths if beside.round_of(Path(path))]:
            raise UserError(f"{taken[0]} is the name of a sheet of checks; choose another")
        self._given = list(label_sources(labels))
        self._themes_file: Path | None = None
        if queries is None and (beside.themes_edited() or self._checks_themes()):
            log.info("Using the themes in %s; delete it to find them anew", beside.themes)
            queries = self._themes_file = beside.themes
        self._queries = None if queries is None else load_queries(queries)
        self._kinds = stated_kinds(queries)
        self._labels = self._answers(self._queries) if self._queries else None
        for source in () if self._queries else self._given:
            as_table(source)  # Its queries are not known yet, but it can be missing.

    def write(
        self,
        corpus: "Corpus",
        columns: Columns,
        language: str | None = None,
        title: str = "",
        file_rows: int | None = None,
        combine: Combine = "mean",
    ) -> Report:
        from tf_nli.reports import html  # Spares every other command the import of Jinja.

        words, themes_file = words_for(language or corpus.language), self._themes_file
        queries, labels = self._queries, self._labels
        if queries is None:
            themes = corpus.themes(self._count, language=words.language)
            themes.save(themes_file := self._beside.themes)
            log.info("Wrote %s; edit the themes as you like", themes_file)
            queries, kinds = themes.queries(), themes.kinds()
            labels = self._answers(queries)
        else:
            unstated = {name: query for name, query in queries.items() if name not in self._kinds}
            kinds = self._kinds | (corpus.kinds(unstated) if unstated else {})
        answers = corpus.query(queries, combine, labels, kinds=kinds)
        summary = answers.summarize(
            columns.groups,
            date=columns.months,
            rating=columns.ratings,
            title=title,
            file_rows=file_rows,
            quotes=3,
        )
        sheet = self._write_sheet(answers)
        step = words.check_in_sheet.format(sheet.name) if sheet else words.check_without_sheet
        words = replace(words, how_to_check=step)
        for path in self._paths:
            if outputs.format_of(path) == "html":
                html.write(summary, path, words, answers.privacy)
            else:
                rows = answers.details(columns.groups)
                workbook.write(summary, rows, path, words, answers.privacy, columns.date_order)
            log.info("Wrote %s", path)
        return Report(Path(self._paths[0]), themes_file, sheet, words.language, summary, answers)

    def _checks_themes(self) -> bool:
        """Answers are about the themes as they were, so those must not be found anew."""
        return self._beside.themes.exists() and bool(self._given or self._beside.answered_sheets())

    def _answers(self, queries: Queries) -> LabelsLike:
        named = [Path(s).expanduser().resolve() for s in self._given if isinstance(s, str | Path)]
        sheets = [s for s in self._beside.answered_sheets(queries) if s.resolve() not in named]
        for sheet in sheets:
            log.info("Using the answers in %s", sheet)
        return as_labels([*sheets, *self._given], queries)

    def _write_sheet(self, answers: Answers) -> Path | None:
        """It holds no earlier answer, so that each has one place where it can be mended."""
        blank = answers.worth_asking(count=self._ask)
        if not len(blank):
            return None
        sheet = self._beside.free_sheet()
        write_table(blank, sheet, wrap=True, privacy=Privacy(answers.privacy.private))
        log.info("Wrote %s; to check the shares, put yes or no under 'match' and run again", sheet)
        return sheet
