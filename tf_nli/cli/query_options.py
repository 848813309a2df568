"""The flags with which `query` and `export` are told what to ask."""

import argparse


def add_query_arguments(parser: argparse.ArgumentParser) -> None:
    for flags, metavar, meaning in (
        (["-q", "--query"], "TEXT", 'a statement, such as "Ho pagato troppo"'),
        (["--queries"], "FILE", "named statements or combinations, as YAML, JSON or a table"),
        (["--labels"], "FILE", "your answers, in the columns query, text and match (yes or no)"),
    ):
        parser.add_argument(
            *flags, action="append", default=[], metavar=metavar, help=f"{meaning}; can be repeated"
        )
    parser.add_argument(
        "--combine",
        choices=("mean", "vote"),
        default="mean",
        help="how a query's wordings join (default: %(default)s)",
    )
