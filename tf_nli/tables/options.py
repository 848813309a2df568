"""What a user may say about a file when detection is not enough."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class ReadOptions:
    """Whatever is left as None is detected.

    Attributes:
        format: csv, tsv, xlsx, json, jsonl, parquet, or txt for one text a line.
        encoding: Any name that Python knows, such as cp1252.
        separator: One character, or its name: comma, semicolon, tab or pipe.
        sheet: A sheet's name, or its position counted from 1, or several of them.
        header_row: The line or sheet row with the column names, counted from 1; 0 for none.
        quoting: Whether a `"` at the start of a cell opens a quoted cell or is plain text.
        unhide: Whether a sheet's hidden rows and columns count as visible.
    """

    format: str | None = None
    encoding: str | None = None
    separator: str | None = None
    sheet: str | int | Sequence[str | int] | None = None
    header_row: int | None = None
    quoting: bool | None = None
    unhide: bool = False
