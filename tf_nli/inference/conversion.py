"""The Keras Transformer as a LiteRT model.

Run as a program, it reads `convert`'s pickled arguments and writes the model to the path given.
"""

import logging
import pickle
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from tf_nli.backend import tf
from tf_nli.encoders.checkpoint import Architecture
from tf_nli.encoders.transformer import transformer, unpadded_states
from tf_nli.interfaces import Floats
from tf_nli.layers.naming import named_weights
from tf_nli.native_logs import native_logs_held


def convert(shape: Architecture, weights: Mapping[str, Floats], int8: bool) -> bytes:
    """From (batch, length, width) word vectors to the last states. `weights` lacks the word table.

    With `int8`, matrices are rounded with a scale for each column. Their inputs are rounded as they
    come, with a scale for each token, so no calibration data is needed.
    """
    network = transformer(replace(shape, vocabulary=1), "float32")
    variables = named_weights(network)
    for name, value in weights.items():
        variables[name].assign(value)
    function = tf.function(lambda words: unpadded_states(network, words), autograph=False)
    graph = function.get_concrete_function(tf.TensorSpec((None, None, shape.width)))
    logger = logging.getLogger("absl")  # It advises a detour through a SavedModel.
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with native_logs_held():
            converter = tf.lite.TFLiteConverter.from_concrete_functions([graph])
            converter.optimizations = [tf.lite.Optimize.DEFAULT] if int8 else []
            return bytes(converter.convert())
    finally:
        logger.setLevel(level)


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(convert(*pickle.load(sys.stdin.buffer)))
