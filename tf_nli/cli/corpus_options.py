"""The flags that `query`, `predict`, `index` and `beam` share."""

import argparse
from typing import TYPE_CHECKING, Any

from tf_nli.cli.table_options import read_options

if TYPE_CHECKING:
    from tf_nli.tables.reviews import Reviews


def add_model_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="reviews",
        metavar="PRESET|DIR",
        help="a preset's name or a saved model's folder (default: %(default)s)",
    )


def add_precision_argument(parser: argparse.ArgumentParser) -> None:
    """`main` passes it on as TF_NLI_PRECISION, which every model that the command loads obeys."""
    parser.add_argument(
        "--precision",
        dest="encoder_precision",
        choices=("int8", "float32", "mixed_float16", "mixed_bfloat16"),
        help="the encoder's arithmetic (default: int8 on a CPU; float32 is exact, and slower)",
    )


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    """The model, and where its vectors go."""
    add_model_argument(parser)
    add_precision_argument(parser)
    parser.add_argument(
        "--index", metavar="DIR", help="where vectors are kept (default: your cache folder)"
    )


def add_column_arguments(parser: argparse.ArgumentParser) -> Any:
    """Returns their group."""
    group = parser.add_argument_group("choosing the reviews (column flags can be repeated)")
    for kind, meaning in (
        ("text", "a column of reviews (default: found by name or content)"),
        ("praise", "a column of what the writer liked"),
        ("complaint", "a column of what the writer disliked"),
    ):
        group.add_argument(
            f"--{kind}-column", action="append", default=[], metavar="NAME", help=meaning
        )
    return group


def add_review_arguments(parser: argparse.ArgumentParser) -> None:
    add_model_arguments(parser)
    add_column_arguments(parser).add_argument(
        "--sample", type=positive, metavar="N", help="only N random rows, the same every time"
    )


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number above 0")
    return int(text)


def read_reviews(args: argparse.Namespace) -> "Reviews":
    from tf_nli.tables import reviews as review_files

    return review_files.read_reviews(
        args.files,
        read_options(args),
        text=args.text_column,
        praise=args.praise_column,
        complaint=args.complaint_column,
        sample=args.sample,
    )
