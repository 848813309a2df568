"""A tokenizer and its network behind TF Hub's interface for reusable SavedModels."""

from pathlib import Path
from typing import Any

from tf_nli.backend import tf
from tf_nli.encoders.base import TextEncoder
from tf_nli.layers.base import Tensor
from tf_nli.serving.saving import new_root, save


def write_reusable(encoder: TextEncoder, folder: Path) -> None:
    root = new_root(encoder)
    tokenizer: Any = encoder.tokenizer

    # The export has no dropout. Taking `training` as a tensor stores one graph for both.
    @tf.function(
        input_signature=[tf.TensorSpec((None,), tf.string), tf.TensorSpec((), tf.bool)],
        autograph=False,
    )
    def encode(texts: Tensor, training: Tensor = False) -> Tensor:
        return encoder.embed(tokenizer.in_graph(texts))

    root.__call__ = encode
    root.trainable_variables = [w.value for w in encoder.named_weights().values() if w.trainable]
    root.regularization_losses = []
    save(root, folder, {})
