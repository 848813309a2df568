"""The flags of every command that trains: the data, and one flag for each setting."""

import argparse
import dataclasses
from typing import TYPE_CHECKING, Any

from tf_nli.cli.data_options import DATA_HELP, add_data_arguments, data_options
from tf_nli.training.settings import Settings

if TYPE_CHECKING:
    from tf_nli.datasets import Pairs


def assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not key or not equals:
        raise argparse.ArgumentTypeError(f"write '{text}' as KEY=VALUE")
    return key, value


def add_training_arguments(parser: argparse.ArgumentParser, data: str = "+") -> None:
    parser.add_argument("data", nargs=data, metavar="DATA", help=DATA_HELP)
    parser.add_argument(
        "-o", "--output", required=True, metavar="DIR", help="where to save; run again to resume"
    )
    parser.add_argument(
        "--validation", action="append", metavar="DATA", help="pairs to score while training"
    )
    parser.add_argument("--config", metavar="FILE", help="YAML of settings, which flags override")
    parser.add_argument(
        "--index", metavar="DIR", help="where a frozen encoder's vectors are kept (default: cache)"
    )
    group = parser.add_argument_group("settings")
    for field in dataclasses.fields(Settings):
        flag, options = "--" + field.name.replace("_", "-"), dict[str, Any](field.metadata)
        if field.name.endswith("_options"):
            flag = flag.removesuffix("s")
            options = {"action": "append", "type": assignment, "metavar": "KEY=VALUE"}
            options["help"] = "may be repeated"
        elif isinstance(field.default, bool):
            options["action"] = argparse.BooleanOptionalAction if field.default else "store_true"
        elif field.default is not None:
            options["help"] += f" (default: {field.default})"
        group.add_argument(flag, dest=field.name, default=None, **options)
    add_data_arguments(parser)


def read_settings(args: argparse.Namespace) -> Settings:
    from tf_nli.training.config import settings_from

    given = {field.name: getattr(args, field.name) for field in dataclasses.fields(Settings)}
    return settings_from(args.config, {k: v for k, v in given.items() if v is not None})


def read_data(args: argparse.Namespace) -> tuple["Pairs", "Pairs | None"]:
    """The training pairs, and the validation pairs if any were named."""
    from tf_nli.datasets import load_pairs

    return load_pairs(*args.data, **data_options(args)), read_validation(args)


def read_validation(args: argparse.Namespace) -> "Pairs | None":
    from tf_nli.datasets import load_pairs

    if not args.validation:
        return None
    return load_pairs(*args.validation, split="validation", **data_options(args))
