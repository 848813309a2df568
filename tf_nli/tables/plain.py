"""Readers and writers for clean files."""

import gzip
import io
import json
import sys
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from tf_nli.errors import UserError
from tf_nli.files import atomic_file
from tf_nli.tables.options import ReadOptions

DETECT = ReadOptions()
FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet")


@dataclass(frozen=True)
class Table:
    frame: pd.DataFrame
    source: str

    def where(self, row: int) -> str:
        return f"{self.source}, row {row + 1}"

    def texts(self, column: str) -> list[str]:
        return ["" if pd.isna(v) else str(v) for v in self.frame[self.column(column)]]

    def column(self, name: str) -> str:
        for column in self.frame:
            if str(column).strip().casefold() == name.strip().casefold():
                return str(column)
        names = ", ".join(map(str, self.frame))
        raise UserError(f"{self.source} has no column '{name}'; its columns are {names}")


def read_text(path: str | Path, encoding: str | None = None) -> str:
    if str(path) != "-" and not Path(path).is_file():
        raise UserError(f"{path} does not exist; check the name and the folder")
    data = sys.stdin.buffer.read() if str(path) == "-" else Path(path).read_bytes()
    return (gzip.decompress(data) if data[:2] == b"\x1f\x8b" else data).decode(
        encoding or "utf-8-sig"
    )


def read_table(
    path: str | Path, options: ReadOptions = DETECT, expect: Sequence[str] = ()
) -> Table:
    suffixes = Path(path).suffixes
    if ".parquet" in suffixes:
        frame = pd.read_parquet(path)
    elif ".xlsx" in suffixes:
        frame = pd.read_excel(path, dtype=object)
    elif ".jsonl" in suffixes:
        frame = pd.DataFrame([json.loads(x) for x in read_text(path).split("\n") if x.strip()])
    else:
        text = read_text(path, options.encoding)
        sep = max(",;\t", key=text.partition("\n")[0].count)
        frame = pd.read_csv(
            io.StringIO(text), sep=sep, dtype=str, na_filter=False, quoting=3 if sep == "\t" else 0
        )
    return Table(frame, Path(path).name)


def read_tables(
    paths: Sequence[str | Path], options: ReadOptions = DETECT, expect: Sequence[str] = ()
) -> Table:
    tables = [read_table(path, options, expect) for path in paths]
    if len(tables) == 1:
        return tables[0]
    frame = pd.concat([t.frame.assign(file=t.source) for t in tables], ignore_index=True)
    return Table(frame, ", ".join(t.source for t in tables))


def find_text_column(table: Table) -> str:
    return max(map(str, table.frame), key=lambda c: sum(t.count(" ") for t in table.texts(c)))


def check_output(
    path: str | Path, inputs: Sequence[str | Path] = (), formats: Collection[str] = FORMATS
) -> None:
    """`formats` are extensions without the dot."""
    if str(path) == "-":
        return
    if Path(path).suffix[1:].lower() not in formats:
        raise UserError(f"cannot write {path}; end its name with one of {', '.join(formats)}")
    if any(Path(path).resolve() == Path(name).resolve() for name in inputs):
        raise UserError(f"{path} is also an input; choose another name for the output")


def write_table(frame: pd.DataFrame, path: str | Path, *, excel_csv: bool = False) -> None:
    suffix = Path(path).suffix.lower()
    if str(path) == "-":
        frame.to_csv(sys.stdout, index=False)
    elif suffix == ".xlsx":
        write_workbook({"Sheet1": frame}, path)
    else:
        with atomic_file(Path(path)) as name:
            if suffix == ".parquet":
                frame.to_parquet(name, index=False)
            elif suffix == ".jsonl":
                frame.to_json(name, orient="records", lines=True, force_ascii=False)
            elif excel_csv:
                frame.to_csv(name, index=False, sep=";", decimal=",", encoding="utf-8-sig")
            else:
                frame.to_csv(name, index=False, sep="\t" if suffix == ".tsv" else ",")


def write_workbook(
    sheets: Mapping[str, pd.DataFrame], path: str | Path, *, percent: Collection[str] = ()
) -> None:
    """`percent` names the columns, on any sheet, whose fractions are shown as percentages."""
    options = {"options": {"strings_to_formulas": False, "strings_to_urls": False}}
    with (
        atomic_file(Path(path)) as name,
        name.open("wb") as file,
        pd.ExcelWriter(file, engine="xlsxwriter", engine_kwargs=options) as book,
    ):
        for title, frame in sheets.items():
            frame.to_excel(book, sheet_name=title, index=False)


def match_key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split()).lstrip("'")


def terminal_safe(text: str) -> str:
    return "".join(c if c.isprintable() else " " for c in text)
