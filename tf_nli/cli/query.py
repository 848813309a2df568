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
        help="write reviews to answer yes or no; given to --labels, they check and sharpen",
    )
    parser.add_argument(
        "--ask-count", type=int, metavar="N", help="how many for each query (default: 16)"
    )
    repeatable(
        "--ask-containing",
        metavar="WORD",
        help="ask about reviews with this word, to find rare matches; these are no checks",
    )
    parser.add_argument("--summary", metavar="OUT", help="write the shares and ranges as a table")
    parser.add_argument("--rating", metavar="COLUMN", help="compare the ratings of those who agree")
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
    if not args.ask and (args.ask_count is not None or args.ask_containing):
        flag = "--ask-containing" if args.ask_containing else "--ask-count"
        raise UserError(f"{flag} needs --ask FILE, to write the reviews to")
    asked, count = [args.ask] if args.ask else [], 16 if args.ask_count is None else args.ask_count
    figures = [args.summary] if args.summary else []
    written = [*args.output, *figures, *asked]
    targets = [Path(path).expanduser().resolve() for path in written + ["-"] * _prints(args)]
    if twice := [path for path in written if targets.count(Path(path).expanduser().resolve()) > 1]:
        raise UserError(f"two outputs would both go to {twice[0]}; name another file")

    from tf_nli.analysis.drawing import check_count
    from tf_nli.analysis.groups import group_rows
    from tf_nli.analysis.ratings import read_ratings
    from tf_nli.analysis.themes.files import stated_kinds
    from tf_nli.questions.files import gather_queries
    from tf_nli.questions.labels import as_labels
    from tf_nli.questions.overwriting import check_replaceable
    from tf_nli.reports import outputs, terminal
    from tf_nli.reports.words import words_for
    from tf_nli.tables import check_output

    queries = gather_queries(args.query, args.queries)
    labels = as_labels(args.labels, queries)
    check_count(count)
    outputs.check_paths(written, inputs, args.excel_csv, labels=asked)
    for path in figures:
        check_output(path)
    for path in asked:
        check_replaceable(path, labels)
    reviews = corpus_options.read_reviews(args)
    about: dict[str, Any] = {
        "by": group_rows(reviews.table, args.by, args.date_order),
        "rating": args.rating and read_ratings(reviews.table, args.rating),
        "file_rows": reviews.total,
        "date_order": args.date_order,
    }
    for path in args.output:
        outputs.check_size(path, len(reviews.table.frame))
    shown = figures or any(map(outputs.shows_groups, args.output))
    unsaved = (args.by or args.rating) and not shown
    if unsaved and "-" in written:
        flag = "--by" if args.by else "--rating"
        raise UserError(f"with - as an output there is nowhere to show {flag}; add --summary FILE")

    from tf_nli import api

    corpus = api.load(args.model).index(reviews.table, index=args.index, **reviews.named())
    kinds, title = stated_kinds([Path(p) for p in args.queries]), reviews.table.source
    answers = corpus.query(queries, args.combine, labels, kinds=kinds)
    for path in written:
        cells = {
            "excel_csv": args.excel_csv and outputs.format_of(path) == "csv",
            "raw": args.raw_cells,
        }
        if path in asked:
            answers.save_labels(path, ask=count, containing=args.ask_containing, **cells)
            log.info("Wrote %s; put yes or no under 'match', then run again with --labels", path)
            continue
        if path in figures:
            answers.save_summary(path, **about, **cells)
        else:
            answers.save(path, language=args.language, title=title, **about, **cells)
        if path != "-":
            log.info("Wrote %s", path)
    if unsaved or _prints(args):
        summary = answers.summarize(title=title, quotes=3, **about)
        terminal.show(terminal.describe(summary, words_for(args.language)))


def _prints(args: argparse.Namespace) -> bool:
    return not args.output and args.summary != "-"
