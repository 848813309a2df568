"""The flags of every command that reads or writes a table."""

import argparse
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tf_nli.tables import ReadOptions


def add_read_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading files (each is detected unless given)")
    group.add_argument(
        "--format",
        type=str.lower,
        choices=("csv", "tsv", "xlsx", "json", "jsonl", "parquet", "txt"),
        help="the input's format; txt is one text a line",
    )
    group.add_argument("--encoding", metavar="NAME", help="such as utf-8, utf-16 or cp1252")
    group.add_argument(
        "--separator", metavar="CHAR", help="one character, or comma, semicolon, tab or pipe"
    )
    group.add_argument(
        "--sheet",
        action="append",
        metavar="NAME",
        help="a workbook's sheet, by name or number; can be repeated",
    )
    group.add_argument(
        "--unhide", action="store_true", help="treat a sheet's hidden rows and columns as visible"
    )
    group.add_argument(
        "--header-row",
        type=int,
        metavar="N",
        help="the line or row with the column names, counted from 1; 0 if there is none",
    )
    group.add_argument(
        "--quoting",
        type=str.lower,
        choices=("yes", "no"),
        help="whether double quotes enclose cells (yes) or are plain text (no)",
    )


def add_write_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--excel-csv",
        action="store_true",
        help="write CSV as Italian Excel opens it: semicolons and decimal commas",
    )
    parser.add_argument(
        "--raw-cells",
        action="store_true",
        help="for programs: no apostrophe in CSV or TSV before what a spreadsheet would run",
    )


def read_options(args: argparse.Namespace) -> "ReadOptions":
    from tf_nli.tables import ReadOptions

    return ReadOptions(
        format=args.format,
        encoding=args.encoding,
        separator=args.separator,
        sheet=args.sheet,
        header_row=args.header_row,
        quoting=None if args.quoting is None else args.quoting == "yes",
        unhide=args.unhide,
    )
