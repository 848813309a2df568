"""Writing a SavedModel that holds an encoder, with each weight stored once."""

from pathlib import Path
from typing import Any

from tf_nli.backend import tensorflow_text, tf
from tf_nli.encoders.base import TextEncoder
from tf_nli.errors import UserError


class _Root(tf.Module):
    # tf.Module has these as properties, which are not saved.
    variables = trainable_variables = None


def new_root(encoder: TextEncoder) -> Any:
    """An object that tracks all that the encoder's graph reads."""
    if tensorflow_text() is None:  # The tokenizer would become a Python callback.
        raise UserError(
            "exporting needs tensorflow-text, which cannot be imported; install the version that "
            f"matches TensorFlow {tf.__version__} (on Windows, under WSL)"
        )
    root: Any = _Root()
    root.resources = encoder.resources()
    # Tracking Keras's wrappers beside TensorFlow's variables would store every weight twice.
    root.variables = [weight.value for weight in encoder.named_weights().values()]
    return root


def save(root: Any, folder: Path, signatures: dict[str, Any]) -> None:
    try:
        tf.saved_model.save(root, str(folder), signatures=signatures)
    except tf.errors.OpError as error:
        reason = error.message.partition("\n")[0]
        raise UserError(f"cannot write the export ({reason}); check the disk's space") from error
