"""Choosing a file's reader, and joining several files."""

import logging
import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from tf_nli.errors import UserError
from tf_nli.tables.cells import listing
from tf_nli.tables.decoding import Text
from tf_nli.tables.names import distinct, name_key
from tf_nli.tables.options import ReadOptions
from tf_nli.tables.read_delimited import read_delimited
from tf_nli.tables.read_json import read_json
from tf_nli.tables.source import Source, open_source
from tf_nli.tables.table import TEXT, Origin, Table, stack

logger = logging.getLogger(__name__)

_DETECT = ReadOptions()
_FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl", "parquet", "txt")
_EXTENSIONS = {name: name for name in _FORMATS} | {"tab": "tsv", "ndjson": "jsonl", "xlsm": "xlsx"}
_JSON = re.compile(r'\s*(\[\s*)*\{\s*"[^"\n]*"\s*:|\s*(\[\s*)+"[^\n]*?"\s*[,\]]')
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|table|meta)\b", re.IGNORECASE)


def read_table(
    path: str | Path, options: ReadOptions = _DETECT, expect: Sequence[str] = ()
) -> Table:
    """Reads a user's file, or standard input for "-".

    `expect` holds column names that help to find the header and the sheet. None is required.
    """
    if options.format not in (None, *_FORMATS):
        raise UserError(f"unknown format '{options.format}'; choose among {', '.join(_FORMATS)}")
    if options.header_row is not None and options.header_row < 0:
        raise UserError("--header-row counts from 1; give 0 if there is no header")
    return _read(open_source(path), options, [expect] if isinstance(expect, str) else expect)


def _read(source: Source, options: ReadOptions, expect: Sequence[str]) -> Table:
    # Content comes before the name, since many an "xls" is text and many a "csv" a workbook.
    head = source.head()
    if head.startswith(b"PK\x03\x04"):
        from tf_nli.tables.read_xlsx import read_workbook

        return read_workbook(source, options, expect)
    if head.startswith(b"PAR1\x15") or (head.startswith(b"PAR1") and b"\0" in head):
        from tf_nli.tables.read_parquet import read_parquet

        return read_parquet(source)
    text = Text(source, options.encoding)
    kind = options.format or _EXTENSIONS.get(source.extension, "")
    if kind == "parquet" or options.format == "xlsx":
        raise UserError(f"{source.name} is not in the {kind} format; give its real --format")
    if not options.format and _MARKUP.match(text.head()):
        raise UserError(f"{source.name} is a web page or XML, not a table; save it as CSV or xlsx")
    if kind in ("json", "jsonl") or (not options.format and _JSON.match(text.head())):
        return read_json(text, options, expect, kind)
    return read_delimited(text, options, expect, kind)


def read_tables(
    paths: Sequence[str | Path], options: ReadOptions = _DETECT, expect: Sequence[str] = ()
) -> Table:
    """The rows of all the files in order. Several files get a last column, `file`."""
    if isinstance(paths, str | Path):
        paths = [paths]
    if not paths:
        raise UserError("no file was named; name at least one")
    seen = set()
    for path in paths:
        if (resolved := Path(path).resolve()) in seen:
            raise UserError(f"{path} is named twice, which would double its rows; name it once")
        seen.add(resolved)
    tables = [read_table(path, options, expect) for path in paths]
    if len(tables) == 1:
        return tables[0]
    names = [table.source for table in tables]
    if len(set(names)) < len(names):
        names = list(map(str, paths))
    return _join(tables, names)


def _join(tables: list[Table], names: list[str]) -> Table:
    spellings: dict[str, str] = {}
    frames = []
    for table in tables:
        keys = distinct(map(name_key, table.frame.columns))
        titles = [spellings.setdefault(k, c) for k, c in zip(keys, table.frame, strict=True)]
        frames.append(table.frame.set_axis(distinct(titles), axis="columns"))
    columns = list(dict.fromkeys(column for frame in frames for column in frame.columns))
    for name, frame in zip(names, frames, strict=True):
        if absent := [column for column in columns if column not in frame.columns]:
            logger.warning("%s lacks %s; its rows are empty there", name, listing(absent))
    data = {column: _stack(frames, column) for column in columns}
    files = pd.Series(names, dtype=TEXT).repeat([len(frame) for frame in frames])
    data[distinct([*columns, "file"])[-1]] = files.reset_index(drop=True)
    origins = tuple(
        Origin(name + origin.prefix.removeprefix(table.source), origin.numbers)
        for name, table in zip(names, tables, strict=True)
        for origin in table.origins
    )
    source = ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more files"
    return Table(pd.DataFrame(data, copy=False), source, origins)


def _stack(frames: list[pd.DataFrame], column: str) -> pd.Series:
    empty = "" if all(f[column].dtype == TEXT for f in frames if column in f) else None
    return stack(
        [f[column] if column in f else pd.Series([empty] * len(f), dtype=TEXT) for f in frames]
    )
