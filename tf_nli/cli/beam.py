"""Index or query sharded Parquet on many machines. Other flags, such as --runner, go to Beam."""

import argparse
import importlib.util
import logging

from tf_nli.cli import corpus_options
from tf_nli.cli.query_options import add_query_arguments
from tf_nli.errors import UserError

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="PATTERN", help="such as 'reviews/*.parquet'")
    parser.add_argument(
        "-o", "--output", required=True, metavar="DIR", help="a new folder; run again to resume"
    )
    add_query_arguments(parser)
    corpus_options.add_model_argument(parser)
    corpus_options.add_precision_argument(parser)
    parser.add_argument(
        "--index", metavar="DIR", help="keep the vectors here, for later jobs and reports"
    )
    parser.add_argument(
        "--shard-rows",
        type=corpus_options.positive,
        default=10_000,
        metavar="N",
        help="the most rows in one piece of work (default: %(default)s)",
    )
    parser.add_argument(
        "--runner-option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an option that only the runner's job server knows; can be repeated",
    )
    corpus_options.add_column_arguments(parser)
    parser.set_defaults(others=[])


def run(args: argparse.Namespace) -> None:
    asked = args.query or args.queries
    if not asked and (args.labels or not args.index):
        raise UserError("there is no query; give -q or --queries, or just --index DIR to index")
    if not importlib.util.find_spec("apache_beam"):
        raise UserError("this command needs Apache Beam; install tf-nli with its extra, beam")

    from tf_nli.pipeline import job, run
    from tf_nli.pipeline.options import beam_options, check_file_systems
    from tf_nli.questions.files import gather_queries
    from tf_nli.questions.labels import as_labels

    queries = gather_queries(args.query, args.queries) if asked else {}
    labels = as_labels(args.labels, queries)
    options = beam_options(args.others, args.runner_option)
    check_file_systems([*args.files, args.output, args.index or args.output])
    files = job.find_files(args.files)
    roles = job.find_roles(files, args.text_column, args.praise_column, args.complaint_column)
    plan = job.Job(
        args.output, roles, args.model, queries, labels, args.combine, args.index, args.shard_rows
    )
    for name, count in sorted(run.run(plan, files, options).items()):
        log.info("%s: %d", name.capitalize(), count)
    log.info("Wrote %s", args.output if queries else args.index)
    if queries:
        index = f"--index {args.index}" if args.index else "--sample N"
        log.info("For shares and checks, give that folder to 'tf-nli query' with %s", index)
