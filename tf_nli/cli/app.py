"""Open a web app that takes anyone from a file of reviews to a checked report."""

import argparse
import logging
import os
import time
from contextlib import closing

from tf_nli.cli.corpus_options import add_model_arguments
from tf_nli.cli.table_options import add_read_arguments, read_options

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="FILE", help="reviews for every visitor")
    add_model_arguments(parser)
    parser.add_argument("--port", type=int, metavar="N", help="default: the first free from 7860")
    parser.add_argument(
        "--host",
        default="127.0.0.1",
        help="the address to listen on (default: %(default)s, which only this machine reaches)",
    )
    parser.add_argument("--password", help="what visitors must give; or set TF_NLI_PASSWORD")
    parser.add_argument(
        "--open-to-all", action="store_true", help="let other machines in with no password"
    )
    parser.add_argument(
        "--upload-mb",
        type=int,
        default=200,
        metavar="N",
        help="the largest file that a visitor may send (default: %(default)s)",
    )
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from tf_nli.app.server import App

    names = ("model", "index", "host", "port", "open_to_all", "upload_mb")
    password = args.password or os.environ.get("TF_NLI_PASSWORD")
    settings = {name: getattr(args, name) for name in names}
    with closing(App(args.file, password=password, options=read_options(args), **settings)) as app:
        log.info("Open %s in your browser. Ctrl+C stops the app.", app.url)
        while True:
            time.sleep(1)
