"""The files beside a report: its themes and its sheets of checks. A person's edits stay."""

import re
from collections.abc import Collection
from itertools import count
from pathlib import Path

from tf_nli.analysis.themes import files as theme_files
from tf_nli.errors import UserError
from tf_nli.questions import labels, overwriting


class Companions:
    """For report.html: report-themes.yaml, report-checks.xlsx, report-checks-2.xlsx and so on."""

    def __init__(self, report: str | Path) -> None:
        report = Path(report).expanduser()
        self._folder, self._checks = report.parent, f"{report.stem}-checks"
        self.themes = report.with_name(f"{report.stem}-themes.yaml")

    def themes_edited(self) -> bool:
        try:
            theme_files.check_replaceable(self.themes)
        except UserError:
            if not self.themes.is_file():
                raise
            return True
        return False

    def round_of(self, file: Path) -> int:
        """From 1 for a name that a sheet of checks would have, and otherwise 0."""
        match = re.fullmatch(rf"{re.escape(self._checks)}(?:-(\d+))?\.xlsx", file.name)
        return int(match[1] or 1) if match else 0

    def answered_sheets(self, names: Collection[str] | None = None) -> list[Path]:
        """Those with an answer, for one of the queries `names` if given. The latest is last."""
        sheets = sorted(filter(self.round_of, self._folder.glob("*.xlsx")), key=self.round_of)
        return [sheet for sheet in sheets if _has_answers(sheet, names)]

    def free_sheet(self) -> Path:
        """The first that is not there, or that nobody has written in."""
        names = (f"{self._checks}{f'-{n}' * (n > 1)}.xlsx" for n in count(1))
        return next(sheet for name in names if _is_free(sheet := self._folder / name))


def _has_answers(sheet: Path, names: Collection[str] | None) -> bool:
    rows = labels.read_rows(labels.as_table(sheet), ())
    return any(row.match is not None and (names is None or row.query in names) for row in rows)


def _is_free(sheet: Path) -> bool:
    try:
        overwriting.check_replaceable(sheet, {})
    except UserError:
        return not sheet.exists()
    return True
