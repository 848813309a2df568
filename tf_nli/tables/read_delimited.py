"""CSV, TSV, and plain text with one text a line."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import clevercsv
import pyarrow as pa

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.cells import unguard_formulas
from tf_nli.tables.grid import build_table
from tf_nli.tables.header import Row, familiar, find_header, is_figure
from tf_nli.tables.names import is_text_name
from tf_nli.tables.options import ReadOptions
from tf_nli.tables.table import Table, text_series

_SEPARATORS = {"tab": "\t", "\\t": "\t", "semicolon": ";", "pipe": "|", "comma": ","}
_NONE = "\0"  # No text holds it, so each line is one cell.
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_WRAPPED = re.compile(r' ?(?:"[^"]*+")++')
_SAMPLE_LINES, _SAMPLE_SIZE = 60, 30_000


@dataclass(frozen=True)
class _Text:
    data: bytes  # UTF-8, which may take a quarter of a str's memory.
    name: str
    separator: str = _NONE
    quoting: bool = True
    escape: str | None = None
    spaced: bool = False  # A space follows every separator.
    start: int = 0  # The header's line.
    width: int = 0  # Its cells.

    def lines(self) -> Iterator[str]:
        for line in io.TextIOWrapper(io.BytesIO(self.data), "utf-8", newline=""):
            limits.check("line-too-long", self.name, len(line), limits.MAX_LINE)
            yield line

    def rows(self) -> Iterator[Row]:
        """A line whose quotes enclose nothing, as in `"Bello" ma caro`, is split as it stands."""
        csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.MAX_LINE))
        lines, again, taken, number = self.lines(), deque[str](), list[str](), 1

        def take() -> str:
            taken.append(again.popleft() if again else next(lines, ""))
            return taken[-1]

        quoting = csv.QUOTE_MINIMAL if self.quoting else csv.QUOTE_NONE
        form: dict[str, Any] = {
            "delimiter": self.separator,
            "escapechar": self.escape,
            "quoting": quoting,
        }
        while True:
            try:
                for cells in csv.reader(
                    iter(take, ""), skipinitialspace=self.spaced, strict=True, **form
                ):
                    yield Row(number, [] if taken[0].startswith("```") else cells)
                    number += len(taken)
                    taken.clear()
                return
            except csv.Error:
                cells = taken[0].rstrip("\r\n").split(self.separator)
                cut_short = not taken[-1] and len(taken) > 2 and self.separator not in taken[1]
                if number > self.start > 0 and (len(cells) != self.width or cut_short):
                    raise UserError(
                        f"{self.name}, line {number}: a quote does not close its cell; double the "
                        "quotes inside a text, or give --quoting no",
                        "bad-quote",
                        **{"file": self.name, "line": number},
                    ) from None
                yield Row(number, cells)
                number += 1
                again.extendleft(filter(None, reversed(taken[1:])))
                taken.clear()


def read_delimited(
    content: str, name: str, options: ReadOptions, expect: Sequence[str], kind: str
) -> Table:
    """`kind` is csv, tsv or txt, or "" when the file's name says nothing."""
    given = options.separator and _SEPARATORS.get(options.separator.lower(), options.separator)
    if given is not None and (len(given) != 1 or given in '"\r\n'):
        message = f"{given!r} cannot be a separator; give one character, or its name, such as tab"
        raise UserError(message, "bad-separator", separator=given)
    if options.format != "txt" and (declared := _SEP_LINE.match(content)):
        given, content = given or declared[1], content[declared.end() :]
    given = {"txt": _NONE, "tsv": given or "\t"}.get(options.format or "", given)
    text = _Text(content.encode(), name, quoting=options.quoting is not False)
    text, header_row = (
        _with_dialect(text, given, options.header_row, expect, kind),
        options.header_row,
    )
    if text.separator == _NONE:
        first = next(text.lines(), "").strip('" \r\n')
        named = is_text_name(first) or familiar(Row(1, [first]), expect)[0] > 0
        if kind == "txt" or not (kind or named):
            text = replace(text, quoting=bool(options.quoting))
            header_row = int(named) if header_row is None else header_row
    elif options.quoting is None:
        text = replace(text, quoting=not _quotes_are_text(text))
    table = build_table(_mended(text), name, "line", header_row, expect)
    names = unguard_formulas(pa.array(list(table.frame))).to_pylist()
    for column in table.frame:
        table.frame[column] = text_series(unguard_formulas(pa.array(table.frame[column])))
    if len(set(names)) == len(names):
        table.frame.columns = ["text"] if names == ["column_1"] else names
    return table


def _with_dialect(
    text: _Text, given: str | None, header_row: int | None, expect: Sequence[str], kind: str
) -> _Text:
    skipped = max(0, (header_row or 0) - 1)
    sample = "".join(islice(text.lines(), skipped, skipped + _SAMPLE_LINES))[:_SAMPLE_SIZE]
    found = clevercsv.Detector().detect(sample, given or ",;\t|") if sample.strip() else None
    escape = "\\" if found and found.escapechar == "\\" and '""' not in sample else None
    split = replace(text, separator=given or (found and found.delimiter) or ",", escape=escape)
    rows = islice(split.rows(), skipped + _SAMPLE_LINES)
    filled = [row for row in rows if row.number > skipped and "".join(row.cells).strip()]
    if not filled:
        return split
    start = find_header(filled, expect)[0] if header_row is None else 0
    head = filled[start]
    spaced = len(head.cells) > 1 and all(cell[0].isspace() for cell in head.cells[1:] if cell)
    split = replace(split, spaced=spaced, start=head.number, width=len(head.cells))
    return split if given or _is_table(split, filled, start, expect, kind) else text


def _is_table(text: _Text, rows: list[Row], start: int, expect: Sequence[str], kind: str) -> bool:
    """Reviews one a line hold commas too: with a space after, and with no names or figures."""
    head, *body = rows[start:]
    fit = sum(len(row.cells) == text.width for row in body)
    even = fit >= (0.6 if text.separator == "\t" and kind != "txt" else 0.9) * len(body)
    columns = zip(*(row.cells for row in body if len(row.cells) > 1), strict=False)
    figures = len(body) > 1 and any(all(map(is_figure, column)) for column in columns)
    names = sum(familiar(head, expect))
    if text.width == 1 or names > 1 or (even and (names or figures or text.separator == "\t")):
        return text.width > 1
    after = [cell[:1].isspace() for row in rows for cell in row.cells[1:]]
    prose = 2 * sum(after) > len(after) and (text.spaced or start > 0 or text.separator == ";")
    # Under plain names it is a table however ragged, so that its bad rows get reported.
    plain = all(len(cell.split()) < 5 or "?" in cell for cell in head.cells) or 2 * fit > len(body)
    return kind != "txt" and not prose and (even or (plain and not start))


def _quotes_are_text(text: _Text) -> bool:
    """As in many a TSV: every line is a row, and some quote is no cell's wrapping."""
    lines = (line.rstrip("\r\n") for line in islice(text.lines(), max(0, text.start - 1), None))
    loose = False
    for number, cells in enumerate(line.split(text.separator) for line in lines if line):
        # Any line of prose may hold a comma, so there it takes a number to show a row.
        sure = text.separator == "\t" or not number or is_figure(cells[0])
        if len(cells) != text.width or not sure:
            return False
        loose = loose or not all(_WRAPPED.fullmatch(cell) for cell in cells if '"' in cell)
    return loose and not text.escape


def _mended(text: _Text) -> Iterator[Row]:
    """Joins a text that runs over several lines without quotes, if the pieces make just one row."""
    pieces: list[Row] = []
    for row in text.rows():
        short = len(row.cells) < text.width
        numbered = bool((short or pieces) and row.cells and is_figure(row.cells[0]))
        if pieces and not numbered and len(pieces) < _SAMPLE_LINES:
            pieces.append(row)
            cells = "\n".join(_NONE.join(piece.cells) for piece in pieces).split(_NONE)
            if len(cells) >= text.width:
                yield from [Row(pieces[0].number, cells)] if len(cells) == text.width else pieces
                pieces = []
            continue
        yield from pieces
        broken = numbered and 1 < len(row.cells) < text.width and row.number > text.start
        pieces = [row] if broken else []
        if not broken:
            yield row
    yield from pieces
