"""Train a head, and if asked the encoder too, on labelled pairs."""

import argparse
from pathlib import Path

from tf_nli.cli.training_options import add_training_arguments, read_data, read_settings
from tf_nli.errors import UserError
from tf_nli.training.settings import prefer_onednn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_training_arguments(parser)
    parser.add_argument(
        "--histograms",
        action="store_true",
        help="draw the validation pairs' scores to before.png and after.png in DIR",
    )


def run(args: argparse.Namespace) -> None:
    from tf_nli.models.manifest import check_free

    settings, folder = read_settings(args), Path(args.output)
    if args.histograms and not args.validation:
        raise UserError("--histograms draws the validation pairs; name them with --validation")
    check_free(folder)
    prefer_onednn(settings)
    pairs, validation = read_data(args)

    from tf_nli.evaluation.histograms import stage_plotter
    from tf_nli.training.run import train

    observe = stage_plotter(validation, folder) if args.histograms and validation else None
    train(pairs, folder, settings, validation, args.index, observe)
