"""Checking where answers can go before any work is done, and then writing them there."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tf_nli.analysis.groups import Groups
from tf_nli.errors import UserError
from tf_nli.reports import workbook
from tf_nli.reports.words import words_for
from tf_nli.tables import check_output, write_table

if TYPE_CHECKING:
    from tf_nli.corpus.answers import Answers

log = logging.getLogger(__name__)

FORMATS = ("csv", "tsv", "xlsx", "html", "jsonl", "parquet")


def _format(path: str | Path) -> str:
    return "csv" if str(path) == "-" else Path(path).suffix[1:].lower()


def check_paths(
    paths: Sequence[str | Path],
    inputs: Sequence[str | Path] = (),
    excel_csv: bool = False,
    formats: Collection[str] = FORMATS,
) -> None:
    for path in paths:
        check_output(path, inputs, formats)
    if excel_csv and "csv" not in map(_format, paths):
        raise UserError("CSV for Excel needs a CSV output; give a file name that ends in .csv")


def check_size(path: str | Path, rows: int) -> None:
    """The workbook refers to reviews by their row, so they must fit on one sheet."""
    if _format(path) == "xlsx" and rows > workbook.MAX_ROWS:
        raise UserError(f"{rows:,} rows are too many for an Excel sheet; write .csv or .parquet")


def shows_groups(path: str | Path) -> bool:
    return _format(path) in ("xlsx", "html")


def write(
    answers: "Answers",
    path: str | Path,
    groups: Groups,
    language: str,
    title: str,
    excel_csv: bool,
    raw: bool,
) -> None:
    words, kind = words_for(language), _format(path)
    if kind == "xlsx":
        workbook.write(answers, path, groups, words)
    elif kind == "html":
        from tf_nli.reports import html  # Spares every other run the import of Jinja.

        html.write(answers, path, groups, words, title)
    else:
        write_table(answers.to_frame(), path, excel_csv=excel_csv, raw=raw, privacy=answers.privacy)
    if str(path) != "-":
        log.info("Wrote %s", path)
