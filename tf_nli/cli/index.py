"""Encode reviews ahead of time, show the index's size, or clear it."""

import argparse

from tf_nli.cli import corpus_options
from tf_nli.cli.table_options import add_read_arguments
from tf_nli.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="reviews to encode; with none, show the size"
    )
    parser.add_argument("--clear", action="store_true", help="delete the vectors of every model")
    corpus_options.add_review_arguments(parser)
    add_read_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.clear and args.files:
        raise UserError("--clear empties the whole index, not one file's part; give it no FILE")

    from tf_nli.index import vectors as index
    from tf_nli.reports import terminal

    if args.clear:
        print(f"Freed {_size(index.clear(args.index))}")
        return
    if args.files:
        reviews = corpus_options.read_reviews(args)

        from tf_nli import api

        model = api.load(args.model)
        corpus = model.index(reviews.table.frame, index=args.index, **reviews.named())
        print(
            f"Rows: {len(corpus):,}; distinct passages: {corpus.distinct:,}; "
            f"newly encoded: {corpus.encoded:,}"
        )
    usages = index.describe(args.index)
    if not usages:
        print("The index is empty")
        return
    total = _size(sum(usage.bytes for usage in usages))
    terminal.show(f"The index in {usages[0].folder.parent} takes {total}")
    for usage in usages:
        held = "a newer format" if usage.vectors is None else f"{usage.vectors:,} vectors"
        print(f"  encoder {usage.fingerprint[:12]}: {held}, {_size(usage.bytes)}")


def _size(size: int) -> str:
    from tqdm import tqdm

    return f"{size} B" if size < 1000 else tqdm.format_sizeof(size, "B")
