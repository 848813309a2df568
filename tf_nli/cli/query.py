"""Ask reviews a question: which agree with a statement, disagree, or are silent."""

import argparse

from tf_nli.cli import corpus_options
from tf_nli.cli.table_options import add_read_arguments
from tf_nli.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def repeatable(*flags: str, metavar: str, help: str) -> None:
        parser.add_argument(
            *flags, action="append", default=[], metavar=metavar, help=f"{help}; can be repeated"
        )

    parser.add_argument("files", nargs="+", metavar="FILE", help="reviews; - is standard input")
    repeatable("-q", "--query", metavar="TEXT", help='a statement, such as "Ho pagato troppo"')
    repeatable("--queries", metavar="FILE", help="names and wordings, as YAML, text or a table")
    parser.add_argument(
        "--combine",
        choices=("mean", "vote"),
        default="mean",
        help="how a query's wordings join (default: %(default)s)",
    )
    repeatable("--by", metavar="COLUMN", help="shares for each value, or each month of dates")
    parser.add_argument(
        "--date-order", choices=("dmy", "mdy"), help="how --by reads a date such as 03/04/2025"
    )
    repeatable(
        "-o",
        "--output",
        metavar="OUT",
        help="a .csv, .tsv, .xlsx, .html, .jsonl or .parquet file, or - for CSV on standard "
        "output (default: print a summary)",
    )
    corpus_options.add_excel_argument(parser)
    parser.add_argument(
        "--language",
        choices=("en", "it"),
        default="en",
        help="of the summary, workbook and report (default: %(default)s)",
    )
    corpus_options.add_review_arguments(parser)
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if not args.query and not args.queries:
        raise UserError('there is no query; give -q "La camera è pulita" or --queries FILE')
    inputs = [*args.files, *args.queries]
    if inputs.count("-") > 1:
        raise UserError("standard input can be read only once; put the rest in files")

    from tf_nli.corpus import outputs, terminal
    from tf_nli.corpus.groups import group_rows
    from tf_nli.corpus.query_files import gather_queries

    queries = gather_queries(args.query, args.queries)
    outputs.check_paths(args.output, inputs, args.excel_csv)
    reviews = corpus_options.read_reviews(args)
    groups = group_rows(reviews.table, args.by, args.date_order)
    for path in args.output:
        outputs.check_size(path, len(reviews.table.frame))
    breakdown_unsaved = args.by and not any(map(outputs.shows_groups, args.output))
    if breakdown_unsaved and "-" in args.output:
        raise UserError("with -o - there is nowhere to show --by; add -o with .xlsx or .html")

    from tf_nli import api

    answers = reviews.corpus(api.load(args.model), args.index).query(queries, args.combine)
    title = reviews.title(args.language)
    for path in args.output:
        outputs.write(answers, path, groups, args.language, title, args.excel_csv)
    if breakdown_unsaved or not args.output:
        terminal.show(terminal.describe(answers, groups, args.language, title))
