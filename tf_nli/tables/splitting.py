"""Lines of delimited text to rows of cells.

The csv module reads every well-formed row. Left to itself with a stray quote, it drops the quote
or swallows the rows that follow, so a row that it rejects is read again here.
"""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TextIO

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.grid import Tally
from tf_nli.tables.header import Row, is_figure

NO_SEPARATOR = "\0"  # No text holds it, so each line is one cell.
_MAX_REPAIRED_LINES = 50


@dataclass(frozen=True)
class Dialect:
    separator: str
    quoting: bool = True
    spaced: bool = False  # A space follows every separator.
    width: int | None = None  # Cells in a row, if known.
    skip: int = 0  # Lines before the table, for Excel's `sep=`.
    start: int = 1  # The line from which `width` holds.


class _Lines:
    """Lines of bounded length, which can be handed back."""

    def __init__(self, file: TextIO, prefix: str) -> None:
        self.number = 0
        self.taken: list[str] = []
        self._file, self._prefix = file, prefix
        self._ahead: list[str] = []
        self._size = 0
        self._read_again = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        if not self.taken:
            self._size = 0
        elif self._size > limits.MAX_RECORD:
            raise StopIteration  # An open quote has run on too far to be a cell.
        line = self._ahead.pop() if self._ahead else self._file.readline(limits.MAX_RECORD + 1)
        if not line:
            raise StopIteration
        if len(line) > limits.MAX_RECORD:
            raise limits.record_too_long(f"{self._prefix} {self.number + 1}")
        self.number += 1
        self._size += len(line)
        self.taken.append(line)
        return line

    def keep(self, count: int) -> None:
        """Hands back all but the first `count` lines of this row."""
        extra = self.taken[count:]
        del self.taken[count:]
        self._ahead += reversed(extra)
        self.number -= len(extra)
        self._size = sum(map(len, self.taken))
        self._read_again += len(extra)
        if self._read_again > 2_000_000 + 2 * _MAX_REPAIRED_LINES * self.number:  # Stay linear.
            raise UserError(
                f"{self._prefix} {self.number}: too many quotes that never close; if they are "
                "plain text, give --quoting no"
            )


class Splitter:
    """An iterable of rows. A blank line gives a row with no cells."""

    def __init__(self, file: TextIO, dialect: Dialect, prefix: str) -> None:
        self.stray, self.suspect = Tally(), Tally()
        self._dialect = dialect
        self._lines = _Lines(file, prefix)
        csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_RECORD))
        self._reader = csv.reader(
            self._lines, delimiter=dialect.separator, skipinitialspace=dialect.spaced, strict=True
        )
        self._joint = dialect.separator + " " * dialect.spaced
        self._opening = re.compile(r' *"')
        self._closing = re.compile(rf'" *(?={re.escape(dialect.separator)}|\Z)')

    def __iter__(self) -> Iterator[Row]:
        lines, dialect = self._lines, self._dialect
        for line in lines:
            number = lines.number
            if dialect.quoting and '"' in line:
                cells = self._quoted(number)
            else:
                line = line.rstrip("\r\n")
                cells = line.split(self._joint) if line.strip(" \x1a") else []
                if dialect.spaced and cells:
                    cells = [cell.lstrip(" ") for cell in line.split(dialect.separator)]
            lines.taken.clear()
            if number > dialect.skip:
                yield Row(number, cells)

    def _quoted(self, number: int) -> list[str]:
        lines = self._lines
        width = self._dialect.width if number >= self._dialect.start else None
        lines.keep(0)
        try:
            cells = next(self._reader)
        except csv.Error:
            cells = None
        if cells is not None and (width is None or len(cells) == width):
            if len(lines.taken) > 1 and self._each_line_is_a_row(lines.taken):
                self.suspect.add(number)
            return cells
        count = len(lines.taken)
        lines.keep(1)
        repaired = self._repair(width)
        if cells is not None and len(repaired) != width:
            lines.keep(1)
            list(islice(lines, count - 1))
            return cells
        self.stray.add(number)
        return repaired

    def _repair(self, width: int | None) -> list[str]:
        """The reading that gives a full row, on one line if the next line can stand alone."""
        lines = self._lines
        line = lines.taken[0].rstrip("\r\n")
        loose = self._loosely(line)
        if width is None:
            return loose
        plain = line.split(self._joint)
        single = plain if len(loose) != width and len(plain) == width else loose
        for following in islice(lines, _MAX_REPAIRED_LINES):
            text = following.rstrip("\r\n")
            if len(single) == width and len(self._loosely(text)) == width:
                break
            if self._closing.search(text):
                joined = self._loosely("".join(lines.taken).rstrip("\r\n"))
                if len(joined) == width:
                    return joined
                break
        lines.keep(1)
        return single

    def _loosely(self, text: str) -> list[str]:
        """A quote closes a cell only just before a separator. One that never closes is text."""
        separator = self._dialect.separator
        cells: list[str] = []
        at, closable = 0, True
        while at <= len(text) and len(cells) <= limits.MAX_COLUMNS:
            end = text.find(separator, at)
            end = len(text) if end < 0 else end
            cell = text[at:end].lstrip(" ") if self._dialect.spaced else text[at:end]
            if closable and (opening := self._opening.match(text, at)):
                closing = self._close(text, opening.end())
                closable = closing is not None
                if closing and not _begins_with_quotation(text[opening.end() : closing.start()]):
                    inner = text[opening.end() : closing.start()]
                    cell, end = inner.replace('\\"', '"').replace('""', '"'), closing.end()
            cells.append(cell)
            at = end + 1
        return cells

    def _close(self, text: str, start: int) -> re.Match[str] | None:
        """Prefers the first candidate that leaves the quotes inside the cell in pairs."""
        candidates = list(islice(self._closing.finditer(text, start), 3))
        for candidate in candidates:
            inner = text[start : candidate.start()]
            if f'{self._dialect.separator}"' in inner:
                break
            if inner.count('"') % 2 == 0:
                return candidate
        return candidates[0] if candidates else None

    def _each_line_is_a_row(self, lines: list[str]) -> bool:
        """Two stray quotes can pair up into one valid cell that hides the rows between them."""
        rows = [line.rstrip("\r\n").split(self._dialect.separator) for line in lines]
        if any(len(row) != self._dialect.width for row in rows):
            return False
        if self._dialect.separator in "\t|" or (
            self._dialect.separator == ";" and len(rows[0]) > 2
        ):
            return True
        return any(all(map(is_figure, column)) for column in zip(*rows, strict=True))


def _begins_with_quotation(inner: str) -> bool:
    """True inside `"Bello" e "caro"`, false inside `"Un "hotel" caro"` and `"TV da 32" rotta"`."""
    return bool(re.match(r'[^"]*[^\s"\\(\d]"(?!")[^"]*"', inner))


def join_broken_rows(rows: Iterator[Row], dialect: Dialect, joined: Tally) -> Iterator[Row]:
    """Mends a text that runs over several lines without quotes.

    The pieces must add up to exactly one row, and only the first may begin with a number.
    """
    width = dialect.width or 0
    pieces: list[Row] = []
    count = 0
    for row in rows:
        if pieces:
            count += max(0, len(row.cells) - 1)
            if count <= width and len(pieces) < _MAX_REPAIRED_LINES and not _numbered(row):
                pieces.append(row)
                if count == width:
                    number, cells = pieces[0]
                    for piece in pieces[1:]:
                        rest = piece.cells or [""]
                        cells = [*cells[:-1], f"{cells[-1]}\n{rest[0]}", *rest[1:]]
                    joined.add(number)
                    pieces = []
                    yield Row(number, cells)
                continue
            yield from pieces
            pieces = []
        if 1 < len(row.cells) < width and row.number > dialect.start and _numbered(row):
            pieces, count = [row], len(row.cells)
        else:
            yield row
    yield from pieces


def _numbered(row: Row) -> bool:
    return bool(row.cells) and is_figure(row.cells[0])
