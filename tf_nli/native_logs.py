"""Keeping a native library's chatter off the user's terminal."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_redirecting = threading.RLock()


@contextmanager
def native_logs_held() -> Iterator[None]:
    """What the block writes to standard error is shown only if it fails, or if the user asks."""
    with _redirecting, tempfile.TemporaryFile() as held:
        try:
            original = os.dup(2)
        except OSError:  # No standard error, as under pythonw.
            yield
            return
        os.dup2(held.fileno(), 2)
        show = os.environ.get("TF_CPP_MIN_LOG_LEVEL") == "0"
        try:
            yield
        except BaseException:
            show = True
            raise
        finally:
            os.dup2(original, 2)
            os.close(original)
            if show:
                held.seek(0)
                sys.stderr.write(held.read().decode(errors="replace"))
