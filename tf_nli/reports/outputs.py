"""Checking where answers can go, before any work is done."""

from collections.abc import Collection, Sequence
from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.questions.overwriting import check_not_hand_made
from tf_nli.reports import workbook
from tf_nli.tables import check_output

FORMATS = ("csv", "tsv", "xlsx", "html", "jsonl", "parquet")


def format_of(path: str | Path) -> str:
    return "csv" if str(path) == "-" else Path(path).suffix[1:].lower()


def check_paths(
    paths: Sequence[str | Path],
    inputs: Sequence[str | Path] = (),
    excel_csv: bool = False,
    formats: Collection[str] = FORMATS,
    labels: Sequence[str | Path] = (),
) -> None:
    """`labels` are the outputs that will hold the user's answers, and have their own check."""
    for path in paths:
        check_output(path, inputs, formats)
        if path not in labels:
            check_not_hand_made(path, format_of(path) == "xlsx" and workbook.is_output(path))
    if excel_csv and "csv" not in map(format_of, paths):
        raise UserError("CSV for Excel needs a CSV output; give a file name that ends in .csv")


def check_size(path: str | Path, rows: int) -> None:
    """The workbook refers to reviews by their row, so they must fit on one sheet."""
    if format_of(path) == "xlsx" and rows > workbook.MAX_ROWS:
        raise UserError(f"{rows:,} rows are too many for an Excel sheet; write .csv or .parquet")


def shows_groups(path: str | Path) -> bool:
    return format_of(path) in ("xlsx", "html")
