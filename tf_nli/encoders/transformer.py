"""The BERT and XLM-R network, from token ids to a sentence vector."""

from tf_nli.backend import keras
from tf_nli.encoders.checkpoint import Architecture
from tf_nli.layers.base import Tensor
from tf_nli.layers.pooling import Pooling
from tf_nli.layers.rows import spread
from tf_nli.layers.token_embedding import TokenEmbedding
from tf_nli.layers.transformer_block import TransformerBlock
from tf_nli.layers.unpad import Unpad


def transformer(shape: Architecture, dtype: str | None = None) -> keras.Model:
    """(batch, length) ids, padded with -1, to float32 vectors. `dtype` is the blocks' policy."""
    ids = keras.Input((None,), dtype="int32", name="ids")
    places, rows = Unpad(name="unpad")(ids)
    states = TokenEmbedding(
        shape.vocabulary,
        shape.width,
        shape.max_positions,
        shape.position_offset,
        shape.epsilon,
        dtype=dtype,
        name="embedding",
    )(ids, places)
    for number in range(shape.depth):
        states = TransformerBlock(
            shape.heads, shape.inner_width, shape.epsilon, dtype=dtype, name=f"block_{number}"
        )(states, places, rows)
    pooled = [Pooling(mode, dtype="float32", name=mode)(states, rows) for mode in shape.pooling]
    vector = pooled[0] if len(pooled) == 1 else keras.ops.concatenate(pooled, axis=-1)
    if shape.normalize:
        vector = keras.layers.UnitNormalization(dtype="float32")(vector)
    return keras.Model(ids, vector, name="transformer")


def top_states(network: keras.Model, ids: Tensor) -> Tensor:
    """The (batch, length, width) float32 states that the network pools, with zeros for padding."""
    places, rows = network.get_layer("unpad")(ids)
    states = network.get_layer("embedding")(ids, places)
    for layer in network.layers:
        if isinstance(layer, TransformerBlock):
            states = layer(states, places, rows)
    return keras.ops.cast(spread(states, rows), "float32")


def unpadded_states(network: keras.Model, words: Tensor) -> Tensor:
    """The same, a row a token, from (batch, length, width) word vectors of texts of one length."""
    states = network.get_layer("embedding").unpadded(words)
    for layer in network.layers:
        if isinstance(layer, TransformerBlock):
            states = layer.rectangular(states, keras.ops.shape(words)[1])
    return states
