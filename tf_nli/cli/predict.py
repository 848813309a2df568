"""Say whether each premise entails its hypothesis, contradicts it, or neither."""

import argparse
import logging

from tf_nli.cli import corpus_options
from tf_nli.cli.table_options import add_read_arguments, add_write_arguments, read_options

log = logging.getLogger(__name__)

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "pairs",
        metavar="PAIRS",
        help="a table with premise and hypothesis columns; - is standard input",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="OUT",
        help="a .csv, .tsv, .xlsx, .jsonl or .parquet file, or - for CSV on standard output "
        "(default: print a summary)",
    )
    add_write_arguments(parser)
    corpus_options.add_model_argument(parser)
    corpus_options.add_precision_argument(parser)
    for role in ("premise", "hypothesis"):
        parser.add_argument(f"--{role}-column", metavar="NAME", help=f"if it is not named {role}")
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from tf_nli.reports import outputs, terminal
    from tf_nli.reports.pairs import read_pairs
    from tf_nli.tables import write_table

    paths = [] if args.output is None else [args.output]
    outputs.check_paths(paths, [args.pairs], args.excel_csv, FORMATS)
    pairs = read_pairs(args.pairs, read_options(args), args.premise_column, args.hypothesis_column)

    from tf_nli import api

    probabilities = api.load(args.model).predict(pairs.premises, pairs.hypotheses)
    if args.output is None:
        terminal.show(pairs.describe(probabilities))
    else:
        frame, privacy = pairs.to_frame(probabilities), pairs.table.privacy
        write_table(
            frame, args.output, excel_csv=args.excel_csv, raw=args.raw_cells, privacy=privacy
        )
        if args.output != "-":
            log.info("Wrote %s", args.output)
