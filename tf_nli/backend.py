"""TensorFlow and Keras, imported without their start-up noise."""

import importlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType

from tf_nli.errors import UserError

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# oneDNN prepares a kernel for each new shape, and text batches seldom repeat one.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ.setdefault("KERAS_BACKEND", "tensorflow")


@contextmanager
def _native_logs_held() -> Iterator[None]:
    """TensorFlow's libraries log as they load, before they read their log level."""
    try:
        original = os.dup(2)
    except OSError:  # No standard error, as under pythonw.
        yield
        return
    with tempfile.TemporaryFile() as held:
        os.dup2(held.fileno(), 2)
        show = os.environ["TF_CPP_MIN_LOG_LEVEL"] == "0"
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


with _native_logs_held():
    import keras
    import tensorflow as tf

    tf.config.list_physical_devices()  # The search for GPUs logs too.

if keras.backend.backend() != "tensorflow":
    raise UserError(
        f"Keras is set to {keras.backend.backend()}; set KERAS_BACKEND=tensorflow for tf-nli"
    )


def tensorflow_text() -> ModuleType | None:
    """The package, with its ops registered, or None where it is not installed (Windows)."""
    try:
        return importlib.import_module("tensorflow_text")
    except ImportError:
        return None
