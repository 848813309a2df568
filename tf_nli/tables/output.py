"""Where results go: checked before the slow work, and replaced whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.files import atomic_file

FORMATS = ("csv", "tsv", "xlsx", "jsonl", "parquet")


def output_format(path: str | Path, formats: Collection[str] = FORMATS) -> str:
    known = [name.lstrip(".") for name in formats]
    extension = Path(path).suffix[1:].lower()
    if extension not in known:
        choices = ", ".join(f".{name}" for name in known)
        raise UserError(
            f"cannot tell which format {path} should have; end it with one of {choices}"
        )
    return extension


def check_output(
    path: str | Path, inputs: Sequence[str | Path] = (), formats: Collection[str] = FORMATS
) -> None:
    """Raises now what writing to `path` would raise later. `formats` are extensions."""
    if str(path) == "-":
        return
    target = _resolved(path)
    try:
        if target.is_dir():
            raise UserError(f"{path} is a folder; name a file inside it")
        output_format(path, formats)
        if not target.parent.is_dir():
            raise UserError(f"the folder of {path} does not exist; create it or choose another")
        if target.exists():
            if any(_is_same(target, name) for name in inputs):
                raise UserError(f"{path} is also an input; choose another name for the output")
            if not target.is_file():
                raise UserError(f"{path} is not an ordinary file; use '-' for standard output")
            target.open("r+b").close()  # On Windows this fails while Excel has it open.
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        raise _unwritable(path, error) from None


def _resolved(path: str | Path) -> Path:
    """Writing goes through a symbolic link, and leaves the link in place."""
    return Path(os.path.realpath(Path(path).expanduser()))


def _is_same(target: Path, source: str | Path) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        if str(source) == "-":  # The shell may have opened the same file as standard input.
            return os.path.samestat(target.stat(), os.fstat(sys.stdin.fileno()))
        return target.samefile(_resolved(source))
    return False


def _unwritable(path: str | Path, error: OSError) -> UserError:
    return UserError(
        f"cannot write {path} ({error.strerror or error}); close it if it is open, free some "
        "space, or choose another place"
    )


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yields a name to write to. A file that it replaces hands on its permissions."""
    target = _resolved(path)
    try:
        with atomic_file(target) as temporary:
            if target.is_file():
                temporary.touch()
                with suppress(OSError):  # Some network drives have no permissions.
                    shutil.copymode(target, temporary)
            yield temporary
    except OSError as error:
        raise _unwritable(path, error) from None
