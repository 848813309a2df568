"""Write a model as the next version of a SavedModel for TF Serving."""

import argparse
import logging
from pathlib import Path

from tf_nli.cli.corpus_options import add_model_argument
from tf_nli.cli.query_options import add_query_arguments
from tf_nli.errors import UserError

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_argument(parser)
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="DIR",
        help="the folder of numbered versions; its name is the served model's",
    )
    parser.add_argument(
        "--batching",
        action="store_true",
        help="let the server join requests; leaves out the signature 'query'",
    )
    add_query_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.labels and not (args.query or args.queries):
        raise UserError("--labels sharpen queries; give those too, with -q or --queries")

    from tf_nli import api
    from tf_nli.questions.files import gather_queries
    from tf_nli.questions.labels import as_labels
    from tf_nli.serving.folder import check_folder

    queries = gather_queries(args.query, args.queries) if args.query or args.queries else None
    labels = as_labels(args.labels, queries) if queries else None
    folder = Path(args.output).expanduser()
    check_folder(folder, args.batching)
    version = api.load(args.model).export(
        folder, queries=queries, labels=labels, combine=args.combine, batching=args.batching
    )
    log.info("Wrote %s; to serve it, run 'docker compose up' in %s", version, folder)
