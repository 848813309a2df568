"""Train a model on labelled pairs, on text without labels, or on both."""

import argparse
from pathlib import Path

from tf_nli.cli.table_options import read_options
from tf_nli.cli.training_options import add_training_arguments, read_data, read_settings
from tf_nli.errors import UserError
from tf_nli.training.settings import Settings, prefer_onednn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("training without labels (DATA may then be left out)")
    group.add_argument(
        "--objective",
        action="append",
        default=[],
        metavar="NAME[=WEIGHT]",
        help="skip-thought, quick-thoughts, language-model or masked-lm; repeat it to mix them. "
        "nli=WEIGHT weighs the pairs of DATA. A weight is 1 unless given",
    )
    group.add_argument(
        "--text",
        action="append",
        default=[],
        metavar="FILE",
        help="the objectives' text, with a document in each row; can be repeated",
    )
    group.add_argument(
        "--text-column",
        action="append",
        default=[],
        metavar="NAME",
        help="its column (default: found by name or content); can be repeated",
    )
    add_training_arguments(parser, data="*")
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
    if args.objective or args.text or args.text_column:
        return _run_with_text(args, settings, folder)
    if not args.data:
        raise UserError("name labelled pairs as DATA, or give --objective and --text")
    prefer_onednn(settings)
    pairs, validation = read_data(args)

    from tf_nli.evaluation.histograms import stage_plotter
    from tf_nli.training.run import train

    observe = stage_plotter(validation, folder) if args.histograms and validation else None
    train(pairs, folder, settings, validation, args.index, observe)


def _run_with_text(args: argparse.Namespace, settings: Settings, folder: Path) -> None:
    from tf_nli.pretraining.documents import read_documents
    from tf_nli.pretraining.plan import checked, parse_weights, split_text

    if not args.text:
        raise UserError("training without labels needs text; name a file with --text")
    weights = parse_weights(args.objective)
    settings = checked(weights, settings, bool(args.data), bool(args.validation))
    prefer_onednn(settings)
    documents = read_documents(args.text, read_options(args), args.text_column)
    split_text(documents, weights, settings)  # Too little text shows before TensorFlow loads.
    pairs, validation = read_data(args) if args.data else (None, None)

    from tf_nli.evaluation.histograms import stage_plotter
    from tf_nli.pretraining.run import pretrain

    observe = stage_plotter(validation, folder) if args.histograms and validation else None
    pretrain(documents, weights, folder, settings, pairs, validation, args.index, observe)
