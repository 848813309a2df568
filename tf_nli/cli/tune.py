"""Search for the best head, sizes and training settings, and save the best model."""

import argparse
import dataclasses
from pathlib import Path
from typing import Any

from tf_nli.cli.training_options import (
    add_training_arguments,
    assignment,
    read_data,
    read_settings,
)
from tf_nli.settings import require
from tf_nli.training.settings import Settings, prefer_onednn
from tf_nli.training.space_syntax import parse_space


def add_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("search", "A setting that is given a flag is not searched.")
    group.add_argument(
        "--search",
        choices=("random", "hyperband", "bayesian"),
        default="random",
        help="how trials are chosen (default: random)",
    )
    group.add_argument(
        "--trials", type=int, default=20, metavar="N", help="how many in all (default: 20)"
    )
    group.add_argument("--space", metavar="FILE", help="YAML of changes to the default space")
    group.add_argument(
        "--vary",
        action="append",
        type=assignment,
        metavar="NAME=VALUES",
        help="choices, as in head=dense,conv, or a range, as in warmup=0..0.3; may be repeated",
    )
    add_training_arguments(parser)


def run(args: argparse.Namespace) -> None:
    require(args.trials > 0, "--trials", "1 or more", args.trials)
    varied = parse_space(dict(args.vary or []))

    from tf_nli.training.config import read_config

    space = parse_space(read_config(args.space) if args.space else {}) | varied
    settings = read_settings(args)
    fixed = _fixed(args, settings, read_config(args.config) if args.config else {}, space)
    prefer_onednn(Settings(fine_tune="all") if "fine_tune" in space else settings)
    pairs, validation = read_data(args)

    from tf_nli.reports.terminal import show
    from tf_nli.training.journal import format_table
    from tf_nli.training.space import Space
    from tf_nli.training.tuning import tune

    plan = Space(space, fixed), args.search, args.trials
    show(format_table(tune(pairs, Path(args.output), *plan, validation, args.index)))


def _fixed(
    args: argparse.Namespace, settings: Settings, config: dict[str, Any], space: dict[str, Any]
) -> dict[str, Any]:
    """What flags set, and what the config file sets unless the user's space varies it."""
    fixed = {
        name: value
        for name, value in dataclasses.asdict(settings).items()
        if getattr(args, name) is not None or (name in config and name not in space)
    }
    flags = dict(args.head_options or [])
    options = {k: v for k, v in settings.head_options.items() if k in flags or k not in space}
    return fixed | {"head_options": options}
