"""Ask reviews a question: which agree with a statement, disagree, or are silent."""

import argparse
import logging
from pathlib import Path
from typing import Any

from tf_nli.cli import corpus_options
from tf_nli.cli.query_options import add_query_arguments
from tf_nli.cli.table_options import add_read_arguments, add_write_arguments
from tf_nli.errors import UserError

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    def repeatable(*flags: str, metavar: str, help: str) -> None:
        parser.add_argument(
            *flags, action="append", default=[], metavar=metavar, help=f"{help}; can be repeated"
        )

    parser.add_argument("files", nargs="+", metavar="FILE", help="reviews; - is standard input")
    add_query_arguments(parser)
    parser.add_argument(
        "--ask",
        metavar="FILE",
        help="write the reviews most worth your yes or no, to fill in and give to --labels",
    )
    parser.add_argument(
        "--ask-count", type=int, metavar="N", help="how many for each query (default: 16)"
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
    add_write_arguments(parser)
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
    inputs = [*args.files, *args.queries, *args.labels]
    if inputs.count("-") > 1:
        raise UserError("standard input can be read only once; put the rest in files")
    if args.ask_count is not None and not args.ask:
        raise UserError("--ask-count needs --ask FILE, to write the reviews to")
    asked, count = [args.ask] if args.ask else [], 16 if args.ask_count is None else args.ask_count
    if asked and Path(args.ask).resolve() in [Path(path).resolve() for path in args.output or "-"]:
        raise UserError(f"--ask and the answers would both go to {args.ask}; name another file")

    from tf_nli.analysis import asking
    from tf_nli.analysis.groups import group_rows
    from tf_nli.questions.files import gather_queries
    from tf_nli.questions.labels import as_labels, check_replaceable
    from tf_nli.reports import outputs, terminal
    from tf_nli.reports.words import words_for

    queries = gather_queries(args.query, args.queries)
    labels = as_labels(args.labels, queries)
    asking.check_count(count)
    outputs.check_paths([*args.output, *asked], inputs, args.excel_csv)
    for path in asked:
        check_replaceable(path, labels)
    reviews = corpus_options.read_reviews(args)
    groups = group_rows(reviews.table, args.by, args.date_order)
    for path in args.output:
        outputs.check_size(path, len(reviews.table.frame))
    breakdown_unsaved = args.by and not any(map(outputs.shows_groups, args.output))
    if breakdown_unsaved and "-" in args.output:
        raise UserError("with -o - there is nowhere to show --by; add -o with .xlsx or .html")

    from tf_nli import api

    corpus = api.load(args.model).index(reviews.table, index=args.index, **reviews.named())
    answers = corpus.query(queries, args.combine, labels)
    if labels:
        log.info("Answers used: %d", sum(map(len, labels.values())))
    about: dict[str, Any] = {
        "by": groups,
        "title": reviews.table.source,
        "file_rows": reviews.total,
    }
    for path in args.output:
        excel_csv = args.excel_csv and outputs.format_of(path) == "csv"
        answers.save(path, language=args.language, excel_csv=excel_csv, raw=args.raw_cells, **about)
        if path != "-":
            log.info("Wrote %s", path)
    for path in asked:
        answers.save_labels(path, ask=count, excel_csv=args.excel_csv, raw=args.raw_cells)
        log.info("Wrote %s; put yes or no under 'match', then run again with --labels", path)
    if breakdown_unsaved or not args.output:
        terminal.show(
            terminal.describe(answers.summarize(quotes=3, **about), words_for(args.language))
        )
