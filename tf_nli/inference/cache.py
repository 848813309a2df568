"""Converted models, each made once and then kept in the user's cache."""

import hashlib
import logging
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from tf_nli.errors import UserError
from tf_nli.files import atomic_file, cache_dir

logger = logging.getLogger(__name__)

VERSION = 1  # Of the converted graph. Raise it when its inputs, outputs or speed change.
_DIGEST = 32  # A file is the model's SHA-256, and then the model.


def converted(fingerprint: str, arguments: Callable[[], tuple[Any, ...]]) -> bytes:
    """The model with this fingerprint. If it is absent or damaged, `convert` gets `arguments()`."""
    path = cache_dir() / "litert" / f"{fingerprint}.{VERSION}"
    if model := _read(path):
        return model
    import filelock

    with ExitStack() as stack:
        with suppress(OSError):  # A read-only cache only costs time.
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(f"{path}.lock"))
        if model := _read(path):  # Another process has made it meanwhile.
            return model
        logger.info("Preparing the encoder for this machine (first run only)")
        model = _convert(arguments())
        with suppress(OSError), atomic_file(path) as temporary:
            temporary.write_bytes(hashlib.sha256(model).digest() + model)
        return model


def _read(path: Path) -> bytes | None:
    with suppress(OSError), path.open("rb") as file:
        digest, model = file.read(_DIGEST), file.read()
        if hashlib.sha256(model).digest() == digest:
            return model
    return None


def _convert(arguments: tuple[Any, ...]) -> bytes:
    """In another process, unless this one has already given TensorFlow its memory."""
    if "tensorflow" in sys.modules:
        from tf_nli.inference.conversion import convert

        return convert(*arguments)
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryFile() as given:
        pickle.dump(arguments, given, pickle.HIGHEST_PROTOCOL)
        del arguments
        given.seek(0)
        target = Path(scratch, "model")
        done = subprocess.run(
            [sys.executable, "-P", "-m", "tf_nli.inference.conversion", target],
            stdin=given,
            capture_output=True,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        if done.returncode:
            lines = done.stderr.decode(errors="replace").strip().splitlines()
            raise UserError(
                f"cannot prepare the encoder ({lines[-1] if lines else 'the process was killed'}); "
                "it needs a working TensorFlow and, this once, about 2 GB of memory"
            )
        return target.read_bytes()
