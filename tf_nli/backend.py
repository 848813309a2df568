"""TensorFlow and Keras, imported without their start-up noise."""

import importlib
import os
from types import ModuleType

from tf_nli.errors import UserError
from tf_nli.native_logs import native_logs_held

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
# oneDNN prepares a kernel for each new shape, and text batches seldom repeat one.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
os.environ.setdefault("KERAS_BACKEND", "tensorflow")


# TensorFlow's libraries log as they load, before they read their log level.
with native_logs_held():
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
