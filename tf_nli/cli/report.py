"""Write a page that says what people complain of and praise, how many, and at what cost."""

import argparse
from pathlib import Path
from typing import Any

from tf_nli.cli import corpus_options
from tf_nli.cli.query_options import add_query_arguments
from tf_nli.cli.table_options import add_read_arguments
from tf_nli.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="reviews; - is standard input")
    parser.add_argument(
        "-o",
        "--output",
        action="append",
        metavar="OUT",
        help="an .html page or .xlsx workbook; can be repeated (default: report.html). The themes "
        "and a sheet of reviews to check go beside the first, and the next run reads them",
    )
    parser.add_argument("--title", metavar="TEXT", help="what the reviews are (default: FILE)")
    parser.add_argument(
        "--language",
        choices=("en", "it"),
        help="of the page and its themes (default: it for Italian reviews, and otherwise en)",
    )
    parser.add_argument(
        "--count",
        type=corpus_options.positive,
        metavar="N",
        help="the most themes to find, unless you give queries (default: 15)",
    )
    parser.add_argument(
        "--ask-count",
        type=int,
        default=24,
        metavar="N",
        help="reviews to check for each theme; 0 writes no sheet (default: %(default)s)",
    )
    add_query_arguments(parser)
    columns = parser.add_argument_group("the other columns (each is found unless given)")
    for name, action, meaning, absent in (
        ("rating", "store", "stars, or a score out of 10", "ratings"),
        ("date", "store", "when each review was written", "months"),
        ("by", "append", "the groups to compare; can be repeated", "groups"),
    ):
        either = columns.add_mutually_exclusive_group()
        either.add_argument(f"--{name}", action=action, metavar="COLUMN", help=meaning)
        either.add_argument(
            f"--no-{name}", dest=name, action="store_const", const=False, help=f"show no {absent}"
        )
    columns.add_argument(
        "--date-order", choices=("dmy", "mdy"), help="how to read a date such as 03/04/2025"
    )
    corpus_options.add_review_arguments(parser)
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if "-" in [*args.queries, *args.labels]:
        raise UserError("--queries and --labels take files here, not standard input")
    asked: Any = [*args.query, *map(Path, args.queries)] or None
    if asked and args.count:
        raise UserError("with queries no themes are found; leave out --count, or see tf-nli themes")

    from tf_nli.analysis.report_columns import find_columns
    from tf_nli.corpus.report import THEMES, ReportPlan
    from tf_nli.reports import outputs, terminal
    from tf_nli.reports.words import words_for

    paths, inputs = args.output or ["report.html"], [*args.files, *args.queries, *args.labels]
    plan = ReportPlan(paths, asked, args.labels, args.count or THEMES, args.ask_count, inputs)
    reviews = corpus_options.read_reviews(args)
    table = reviews.table
    for path in paths:
        outputs.check_size(path, len(table.frame))
    columns = find_columns(table, reviews.roles, args.by, args.date, args.rating, args.date_order)

    from tf_nli import api

    corpus = api.load(args.model).index(table, index=args.index, **reviews.named())
    title = table.source if args.title is None else args.title
    report = plan.write(corpus, columns, args.language, title, reviews.total, args.combine)
    terminal.show(terminal.overview(report.summary, words_for(report.language)))
