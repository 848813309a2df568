"""Choosing a file's reader, and joining several files or sheets."""

import logging
import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.cells import listing
from tf_nli.tables.names import KNOWN_WORDS, distinct, is_question, name_key, words
from tf_nli.tables.options import ReadOptions
from tf_nli.tables.read_delimited import read_delimited
from tf_nli.tables.read_json import read_json
from tf_nli.tables.read_parquet import read_parquet
from tf_nli.tables.read_workbook import read_sheets
from tf_nli.tables.sheets import choose_sheets
from tf_nli.tables.source import Source, decode, open_source
from tf_nli.tables.table import TEXT, Origin, Privacy, Table, stack

log = logging.getLogger(__name__)

_DETECT = ReadOptions()
_FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl", "parquet", "txt")
_EXTENSIONS = {name: name for name in _FORMATS} | {"tab": "tsv", "ndjson": "jsonl"}
_JSON = re.compile(r'\s*(\[\s*)*\{\s*"[^"\n]*"\s*:|\s*(\[\s*)+"[^\n]*?"\s*[,\]]')
_MARKUP = re.compile(r"\s*(<(\?xml|!doctype|html|table|meta)\b|\{\\rtf|%PDF-)", re.IGNORECASE)


def read_table(
    path: str | Path, options: ReadOptions = _DETECT, expect: Sequence[str] = ()
) -> Table:
    """Reads a user's file, or standard input for "-". Several sheets get a last column, `sheet`.

    `expect` holds column names that help to find the header and the sheets. None is required.
    """
    if options.format not in (None, *_FORMATS):
        raise UserError(f"unknown format '{options.format}'; choose among {', '.join(_FORMATS)}")
    if options.header_row is not None and options.header_row < 0:
        raise UserError("--header-row counts from 1; give 0 if there is no header")
    if os.path.isfile(Path(path, "_JOB").expanduser()):  # noqa: PTH113
        return _read_job(Path(path).expanduser())
    source = open_source(path)
    table = _read(source, options, [expect] if isinstance(expect, str) else expect)
    for name, column in table.frame.items():
        limits.check("cell-too-long", source.name, len(str(name)), limits.MAX_CELL)
        if column.dtype == object:
            column = column.map(lambda cell: cell if isinstance(cell, str) else "").astype(TEXT)
        if column.dtype == TEXT and len(sizes := column.str.len().fillna(0)):
            limits.check("cell-too-long", table.where(sizes.argmax()), sizes.max(), limits.MAX_CELL)
    return replace(
        table, source=source.name, privacy=replace(table.privacy, private=source.private)
    )


def _read_job(folder: Path) -> Table:
    """The output of `tf-nli beam`, as one table."""
    shards = sorted(folder.glob("*.parquet"))
    if not shards or not (folder / "_SUCCESS").exists():
        message = f"{folder} is from a job that has not ended or had no query; run that job again"
        raise UserError(message, "unfinished-job", file=str(folder))
    table = read_tables(shards)
    frame = table.frame.iloc[:, :-1] if shards[1:] else table.frame  # Without `file`.
    origin = Origin(folder.name, "row", range(1, len(frame) + 1))
    return replace(table, frame=frame, source=folder.name, origins=(origin,))


def _read(source: Source, options: ReadOptions, expect: Sequence[str]) -> Table:
    # Content comes before the name, since many an "xls" is text and many a "csv" a workbook.
    if source.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        sheets = read_sheets(source, options, expect)
        if options.sheet is None:
            sheets = choose_sheets(sheets, source.name, expect)
        return _join([_sure(t, options, expect) for t in sheets.values()], list(sheets), "sheet")
    if source.data.startswith(b"PAR1\x15"):
        return read_parquet(source)
    kind = options.format or _EXTENSIONS.get(source.extension, "")
    text = decode(source, options.encoding)
    if kind == "parquet" or options.format == "xlsx":
        raise source.error(f"is not in the {kind} format; give its real --format", "not-a-table")
    if not options.format and _MARKUP.match(text):
        raise source.error("is a web page or a document; save it as CSV or xlsx", "not-a-table")
    limits.check_shape(source.name, max(text.count("\n"), text.count("\r")), 1)
    if kind in ("json", "jsonl") or (not options.format and _JSON.match(text[:65_536])):
        return read_json(text, source.name, options, expect, kind)
    return _sure(read_delimited(text, source.name, options, expect, kind), options, expect)


def _sure(table: Table, options: ReadOptions, expect: Sequence[str]) -> Table:
    """Stops if the name of a lone column could as well be a short review."""
    name, *others = table.frame.columns
    known = KNOWN_WORDS & set(words(name)) - {"hotel", "product", "prodotto", "struttura"}
    named = known or is_question(name) or re.fullmatch(r"[a-z\d]+|\S*_\S*|.*:", name)
    if others or named or expect or options.header_row is not None:
        return table
    raise UserError(
        f"{table.source} begins with {listing([name])}; give --header-row 1 if that is the "
        "column's name, or --header-row 0 if it is a review",
        "header-unclear",
        **{"file": table.source, "text": name},
    )


def read_tables(
    paths: Sequence[str | Path], options: ReadOptions = _DETECT, expect: Sequence[str] = ()
) -> Table:
    """The rows of all the files in order. Several files get a last column, `file`."""
    paths = [paths] if isinstance(paths, str | Path) else paths
    if not paths:
        raise UserError("no file was named; name at least one")
    resolved = [Path(path).resolve() for path in paths]
    if twice := [str(path) for i, path in enumerate(paths) if resolved[i] in resolved[:i]]:
        message = f"{twice[0]} is named twice, which would double its rows; name it once"
        raise UserError(message, "file-twice", file=twice[0])
    tables = [read_table(path, options, expect) for path in paths]
    names = [table.source for table in tables]
    return _join(tables, names if len(set(names)) == len(names) else list(map(str, paths)), "file")


def _join(tables: list[Table], names: list[str], label: str) -> Table:
    """Matches columns by name, whatever their case. The column `label` gets each row's name."""
    if len(tables) == 1:
        return tables[0]
    spellings: dict[str, str] = {}
    frames, questions = list[pd.DataFrame](), dict[str, str]()
    hidden_rows, hidden_columns = set[int](), set[str]()
    for table in tables:
        keys = distinct(map(name_key, table.frame))
        new = distinct(spellings.setdefault(k, c) for k, c in zip(keys, table.frame, strict=True))
        renamed = dict(zip(table.frame, new, strict=True))
        hidden = table.frame.index[table.frame.index.isin(table.privacy.hidden_rows)]
        hidden_rows.update(hidden + sum(map(len, frames)))
        hidden_columns |= {renamed[c] for c in renamed if c in table.privacy.hidden_columns}
        questions |= {renamed[c]: table.questions[c] for c in renamed if c in table.questions}
        frames.append(table.frame.rename(columns=renamed))
    data = {}
    for column in dict.fromkeys(column for frame in frames for column in frame):
        empty = "" if all(f[column].dtype == TEXT for f in frames if column in f) else None
        parts = [f[column] if column in f else pd.Series(empty, f.index, TEXT) for f in frames]
        data[column] = stack(parts)
    for name, frame in zip(names, frames, strict=True):
        if absent := [column for column in data if column not in frame]:
            log.info("%s lacks %s; its rows are empty there", name, listing(absent))
    sources = pd.Series(names, dtype=TEXT).repeat(list(map(len, frames)))
    data[distinct([*data, label])[-1]] = sources.reset_index(drop=True)
    private = any(table.privacy.private for table in tables)
    return Table(
        pd.DataFrame(data, copy=False),
        ", ".join(names) if len(names) <= 3 else f"{names[0]} and {len(names) - 1} more files",
        tuple(origin for table in tables for origin in table.origins),
        Privacy(private, frozenset(hidden_rows), frozenset(hidden_columns)),
        questions,
    )
