"""The flags of every command that reads labelled pairs."""

import argparse
from typing import Any

from tf_nli.cli.table_options import add_read_arguments, read_options

DATA_HELP = (
    "a file of labelled pairs, or snli, multi_nli or xnli with an optional split and language, "
    "as in snli:test, multi_nli:validation_mismatched or xnli:fr"
)


def add_data_arguments(parser: argparse.ArgumentParser) -> None:
    """Adds the flags, those for reading tables included. The command adds DATA itself."""
    group = parser.add_argument_group("labelled pairs")
    group.add_argument(
        "--label-order",
        metavar="CLASSES",
        help="what the labels 0, 1 and 2 mean, as in entailment,neutral,contradiction; "
        "or VALUE=CLASS,... for any other labels",
    )
    group.add_argument(
        "--columns",
        metavar="P,H,LABEL",
        help="the premise, hypothesis and label columns, if they have unusual names",
    )
    group.add_argument(
        "--data-dir",
        metavar="DIR",
        help="where data sets given by name are kept (default: TensorFlow Datasets' own folder)",
    )
    add_read_arguments(parser)


def data_options(args: argparse.Namespace) -> dict[str, Any]:
    """Keyword arguments for `tf_nli.datasets.load_pairs`."""
    return {
        "label_order": args.label_order,
        "columns": args.columns,
        "data_dir": args.data_dir,
        "options": read_options(args),
    }
