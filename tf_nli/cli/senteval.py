"""`tf-nli evaluate senteval`: its flags, and when that word means the benchmark."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from tf_nli.cli.table_options import read_options
from tf_nli.cli.training_options import assignment
from tf_nli.errors import UserError

if TYPE_CHECKING:
    from tf_nli.evaluation.senteval.suite import Suite
    from tf_nli.interfaces import VectorEncoder

NAME = "senteval"
_OURS = ("encoder", "encoder_option", "tasks", "quick", "standardize")
_NOT_OURS = ("by", "histogram", "components", "queries", "half", "label_order", "columns")


def add_senteval_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("SentEval (its folder is --data-dir, by default this one)")
    group.add_argument(
        "--encoder-option",
        action="append",
        type=assignment,
        metavar="KEY=VALUE",
        help="an option of --encoder; may be repeated",
    )
    group.add_argument(
        "--tasks",
        action="append",
        metavar="NAMES",
        help="some of MR, CR, SUBJ, MPQA, SST, TREC, MRPC, SICK-E, SICK-R, STS14, SNLI and COCO, "
        "with commas (default: all)",
    )
    group.add_argument(
        "--quick", action="store_true", help="use fewer folds, penalties and training rows"
    )
    group.add_argument(
        "--standardize", action="store_true", help="make the probes ignore the vectors' scale"
    )


def _given(args: argparse.Namespace, names: tuple[str, ...]) -> list[str]:
    values = vars(args) | {"half": args.half != "all"}
    return ["--" + name.replace("_", "-") for name in names if values[name]]


def wants_senteval(args: argparse.Namespace) -> bool:
    """A file called senteval is that file, unless a flag of the benchmark's says otherwise."""
    flags = _given(args, _OURS)
    named = [
        name
        for name in args.data
        if name.lower() == NAME and (flags or Path(name).is_dir() or not Path(name).exists())
    ]
    if flags and not named:
        raise UserError(f"{flags[0]} applies only to 'tf-nli evaluate {NAME}'; leave it out")
    if named and len(args.data) > 1:
        raise UserError(
            f"{NAME} runs alone; name its folder with --data-dir, and its tasks with --tasks"
        )
    return bool(named)


def run_senteval(args: argparse.Namespace) -> None:
    if flags := _given(args, _NOT_OURS):
        raise UserError(f"{flags[0]} does not apply to {NAME}; leave it out")
    if args.encoder_option and args.encoder is None:
        raise UserError("--encoder-option needs --encoder; a model keeps its own options")

    from tf_nli.evaluation.plan import json_document
    from tf_nli.evaluation.senteval.scoring import score_suite
    from tf_nli.evaluation.senteval.suite import read_suite
    from tf_nli.evaluation.text import format_report

    suite = read_suite(args.data_dir or ".", args.tasks, args.quick, read_options(args))
    report = score_suite(_load(args, suite), suite, args.standardize, args.index)
    if not args.json:
        print(format_report(report))
    elif args.encoder is None:
        print(json_document(args.model, [{NAME: report}]))
    else:
        options = dict(args.encoder_option or ())
        print(json_document(args.encoder, [{NAME: report}], encoder_options=options))


def _load(args: argparse.Namespace, suite: "Suite") -> "VectorEncoder":
    if args.encoder is None:
        from tf_nli.api import load

        return load(args.model)
    from tf_nli.encoders import find_source, load_encoder

    source = find_source(args.encoder, dict(args.encoder_option or ()))

    from tf_nli.backend import keras
    from tf_nli.encoders.runner import Runner

    keras.utils.set_random_seed(0)  # So that an untrained encoder scores the same each time.
    runner = Runner(load_encoder(source))
    runner.adapt(suite.texts())  # As SentEval's `prepare` does: all the texts, and no label.
    return runner
