"""The `tf-nli` command.

A command is a module with `add_arguments(parser)` and `run(args)`. Its docstring's first line is
its help. It imports anything heavy inside `run`, so that `--help` and mistakes answer at once.
One that sets a default for `others` is given the arguments that it does not know.
"""

import argparse
import gc
import importlib
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from tf_nli.errors import UserError
from tf_nli.files import exit_on_termination

__all__ = ["main"]

COMMANDS = (
    "report",
    "themes",
    "query",
    "predict",
    "index",
    "beam",
    "app",
    "train",
    "tune",
    "distill",
    "evaluate",
    "export",
    "hub",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message}; see '{self.prog} --help'")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="tf-nli", description="Ask a file of reviews a question.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"tf_nli.cli.{name}")
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    return parser


def _one_line(message: object) -> str:
    """A message may quote the user's text, which must not drive the terminal."""
    return "".join(c if c.isprintable() else " " for c in str(message))


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        return prefix + _one_line(record.getMessage())


@contextmanager
def _precision(chosen: str | None) -> Iterator[None]:
    before = os.environ.get("TF_NLI_PRECISION", "")
    os.environ["TF_NLI_PRECISION"] = chosen or before
    try:
        yield
    finally:
        os.environ["TF_NLI_PRECISION"] = before


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """A large file makes millions of objects and no cycles, and each collection visits them all."""
    before = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*before)


def main(argv: Sequence[str] | None = None) -> int:
    """Runs one command and returns its exit status: 2 for a mistake that the user can mend.

    >>> main(["index", "--index", "vectors"])
    The index is empty
    0
    """
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_Formatter())
    logger = logging.getLogger("tf_nli")
    before = logger.level, logger.propagate
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        parser = _parser()
        args, others = parser.parse_known_args(argv)
        if others and "others" not in args:
            parser.error(f"unrecognized arguments: {' '.join(others)}")
        args.others = others
        precision = getattr(args, "encoder_precision", None)
        with exit_on_termination(), _precision(precision), _collecting_seldom():
            args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # As with `| head`. Python would otherwise complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (UserError, OSError) as error:
        print(f"tf-nli: {_one_line(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("tf-nli: interrupted", file=sys.stderr)
        return 130
    finally:
        logger.removeHandler(handler)
        logger.setLevel(before[0])
        logger.propagate = before[1]
    return 0
