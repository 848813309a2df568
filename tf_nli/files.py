"""Where the cache lives, and writing files and folders that appear whole or not at all."""

import hashlib
import os
import shutil
import signal
import tempfile
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import platformdirs


def cache_dir() -> Path:
    """`TF_NLI_CACHE`, or else the user's cache folder. It may not exist yet."""
    return Path(os.environ.get("TF_NLI_CACHE") or platformdirs.user_cache_dir("tf-nli", False))


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _sibling(path: Path) -> Path:
    return path.with_name(f".{path.name[:100]}.{uuid.uuid4().hex[:8]}.tmp")


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Turns SIGTERM and a closed terminal into SystemExit, so that temporary files get removed.

    A signal that the program handles or ignores, as under nohup, is left alone.
    """
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    main = threading.current_thread() is threading.main_thread()  # No other may set a handler.
    taken = [number for number in numbers if main and signal.getsignal(number) == signal.SIG_DFL]

    def handle_with(handler: Any) -> None:
        for number in taken:
            signal.signal(number, handler)

    def leave(number: int, frame: object) -> None:
        handle_with(signal.SIG_IGN)  # A closing terminal signals twice.
        raise SystemExit(128 + number)

    handle_with(leave)
    try:
        yield
    finally:
        handle_with(signal.SIG_DFL)


@contextmanager
def temporary_folder() -> Iterator[Path]:
    """Yields a private folder, which is removed even if the process is told to end."""
    with exit_on_termination(), tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        yield Path(name)


@contextmanager
def atomic_file(path: Path, private: bool = False) -> Iterator[Path]:
    """Yields a name to write to, which replaces `path` if the block ends without an error.

    A file that it replaces hands on its permissions. Only its owner can read a `private` one.
    """
    temporary = _sibling(path)
    with exit_on_termination():
        try:
            if private or path.is_file():
                temporary.touch(0o600)
            yield temporary
            with temporary.open("r+b") as file:
                os.fsync(file.fileno())
            if not private:
                with suppress(OSError):  # There may be no file, or a drive with no permissions.
                    shutil.copymode(path, temporary)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


@contextmanager
def atomic_folder(path: Path) -> Iterator[Path]:
    """Yields an empty folder to fill, which becomes `path`. That must be absent or empty."""
    temporary = _sibling(path)
    with exit_on_termination():
        try:
            temporary.mkdir(parents=True)
            yield temporary
            if path.is_dir():
                path.rmdir()
            temporary.rename(path)
        finally:
            shutil.rmtree(temporary, ignore_errors=True)
