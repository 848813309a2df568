"""A person's questions and answers cannot be computed again, so no output may replace them."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.questions import labels
from tf_nli.questions.files import read_queries
from tf_nli.tables import Table, check_output, match_key
from tf_nli.tables.names import name_key

# A larger file is no one's typing, and reading it would delay every run that replaces an output.
HAND_MADE_BYTES = 20_000_000
_OUTPUT_COLUMNS = (":entailment", "predicted", "share_low")


def check_replaceable(path: str | Path, kept: Mapping[str, Mapping[str, bool]]) -> None:
    """For a labels file, which may replace only one whose content it keeps."""
    check_output(path)
    if not _size(path):
        return
    safe = {
        (name, match_key(text), match, draw)
        for name, answered in kept.items()
        for text, match in answered.items()
        for draw in ("", labels.draws_of(answered).get(text))
    }
    with suppress(UserError):
        table = labels.as_table(path)
        rows, columns = list(labels.read_rows(table, ())), set(map(str, table.frame.columns))
        answers = {
            (r.query, match_key(r.text), r.match, r.draw) for r in rows if r.match is not None
        }
        # Only an offered review has evidence, so a blank row without it was typed.
        offered = sum(map(bool, labels.cells(table, "evidence", optional=True)))
        typed = sum(row.match is None for row in rows) > offered
        if answers <= safe and not typed and columns <= set(labels.SHEET_COLUMNS):
            return
    raise _would_be_lost(path, "answers or notes")


def check_not_hand_made(path: str | Path, output_sheets: bool = False) -> None:
    """For a table of results, which may replace anything but answers and questions.

    `output_sheets` says that the file is known to be a workbook of results.
    """
    if not 0 < _size(path) <= HAND_MADE_BYTES or Path(path).suffix.lower() == ".html":
        return
    if _begins_as_output(path):
        return
    try:
        table = labels.as_table(path)
    except UserError:
        table = None
    if table and _has_answers(table):
        raise _would_be_lost(path, "answers")
    if output_sheets or (table and any(str(c).endswith(_OUTPUT_COLUMNS) for c in table.frame)):
        return
    try:
        read_queries(path)
    except UserError:
        return
    raise _would_be_lost(path, "questions or texts")


def _begins_as_output(path: str | Path) -> bool:
    """Whether its first line names columns of ours and none for answers, so the rest can wait."""
    with Path(path).expanduser().open(errors="replace", encoding="utf-8-sig") as file:
        names = set(map(name_key, re.split('[,;\t"]', file.readline(100_000))))
    ours = any(name.endswith(_OUTPUT_COLUMNS[0]) for name in names)
    return ours and names.isdisjoint(labels.COLUMNS["match"])


def _has_answers(table: Table) -> bool:
    """A column `risposta` may as well hold the hotel's replies."""
    filled = [cell for cell in labels.cells(table, "match", optional=True) if cell.strip()]
    return 2 * sum(name_key(cell) in labels.MATCHES for cell in filled) >= max(len(filled), 1)


def _size(path: str | Path) -> int:
    file = Path(path).expanduser()
    return file.stat().st_size if str(path) != "-" and file.exists() else 0


def _would_be_lost(path: str | Path, what: str) -> UserError:
    message = f"{path} may hold {what} that would be lost; write to a new file"
    return UserError(message, "would-be-lost", file=str(path))
