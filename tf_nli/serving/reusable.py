"""A tokenizer and its network behind TF Hub's interface for reusable SavedModels."""

from pathlib import Path
from typing import Any

from tf_nli.backend import tensorflow_text, tf
from tf_nli.encoders import TextEncoder
from tf_nli.errors import UserError
from tf_nli.layers.base import Tensor


class _Root(tf.Module):
    # tf.Module has these as properties, which are not saved.
    variables = trainable_variables = None


def write_reusable(encoder: TextEncoder, folder: Path) -> None:
    if tensorflow_text() is None:  # The tokenizer would become a Python callback.
        raise UserError(
            "exporting needs tensorflow-text, which cannot be imported; install the version that "
            f"matches TensorFlow {tf.__version__} (on Windows, under WSL)"
        )
    tokenizer: Any = encoder.tokenizer

    # These encoders have no dropout. Taking `training` as a tensor stores one graph for both.
    @tf.function(
        input_signature=[tf.TensorSpec((None,), tf.string), tf.TensorSpec((), tf.bool)],
        autograph=False,
    )
    def encode(texts: Tensor, training: Tensor = False) -> Tensor:
        return encoder.embed(tokenizer.in_graph(texts))

    root: Any = _Root()
    root.__call__ = encode
    root.tokenizer = tokenizer.graph_tokenizer
    # Tracking Keras's wrappers beside TensorFlow's variables would store every weight twice.
    root.variables = [weight.value for weight in encoder.named_weights().values()]
    root.trainable_variables = list(root.variables)
    root.regularization_losses = []
    try:
        tf.saved_model.save(root, str(folder), signatures={})
    except tf.errors.OpError as error:
        reason = error.message.partition("\n")[0]
        raise UserError(f"cannot write the export ({reason}); check the disk's space") from error
