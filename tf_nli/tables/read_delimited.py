"""CSV, TSV, and plain text with one text a line."""

from collections.abc import Sequence
from dataclasses import replace

from tf_nli.tables.decoding import Text
from tf_nli.tables.dialects import find_dialect
from tf_nli.tables.grid import Tally, build_table
from tf_nli.tables.header import Row, familiar
from tf_nli.tables.names import is_text_name
from tf_nli.tables.options import ReadOptions
from tf_nli.tables.splitting import NO_SEPARATOR, Dialect, Splitter, join_broken_rows
from tf_nli.tables.table import Table


def read_delimited(text: Text, options: ReadOptions, expect: Sequence[str], kind: str) -> Table:
    """`kind` is csv, tsv or txt, or "" when the file's name says nothing."""
    if options.format == "txt":
        return _read_lines(text, options, expect)
    dialect = find_dialect(text, options, expect, kind)
    # Excel's "Unicode Text" is a table in a .txt file, so the extension alone does not decide.
    if dialect.separator == NO_SEPARATOR and (
        kind == "txt" or (not kind and not _name_line(text, expect))
    ):
        return _read_lines(text, options, expect)
    return _read(text, dialect, options.header_row, expect)


def _read(text: Text, dialect: Dialect, header_row: int | None, expect: Sequence[str]) -> Table:
    name = text.source.name
    prefix = f"{name}, line"
    joined = Tally()
    with text.open() as file:
        splitter = Splitter(file, dialect, prefix)
        rows = join_broken_rows(iter(splitter), dialect, joined)
        table = build_table(rows, name, prefix, header_row, expect, typed=False)
    splitter.stray.report(prefix, "stray quotes were kept as part of the text")
    splitter.suspect.report(
        prefix,
        "a quoted cell spans lines that look like separate rows; if they are, give --quoting no",
    )
    joined.report(prefix, "a text without quotes runs over several lines, read as one row")
    if list(table.frame.columns) == ["column_1"]:
        return replace(table, frame=table.frame.set_axis(["text"], axis="columns"))
    return table


def _read_lines(text: Text, options: ReadOptions, expect: Sequence[str]) -> Table:
    header_row = _name_line(text, expect) if options.header_row is None else options.header_row
    dialect = Dialect(NO_SEPARATOR, quoting=bool(options.quoting), width=1)
    return _read(text, dialect, header_row, expect)


def _name_line(text: Text, expect: Sequence[str]) -> int:
    """1 if the first line is a column's name such as `recensione`, else 0."""
    first = "".join(text.head().splitlines()[:1]).strip('" ')
    return int(is_text_name(first) or familiar(Row(1, [first]), expect)[0] > 0)
