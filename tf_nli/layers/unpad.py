from tf_nli.backend import keras, tf
from tf_nli.layers.base import Layer, Tensor, serializable

# Rounding the number of rows up lets matrix kernels that are prepared per shape be used again.
ROW_MULTIPLE = 16


@serializable
class Unpad(Layer):
    """Lays a batch's tokens out one to a row, so that dense layers do no work on padding.

    From (batch, length) ids, padded with -1, it gives `places`, each row's position in the
    flattened ids, and `rows`, (batch, length), each position's row or -1. A static shape is taken
    to mean XLA, which cannot have sizes that depend on data: padding then keeps its rows.
    """

    def call(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        ops = keras.ops
        present = ops.reshape(ids >= 0, (-1,))
        if None not in tuple(ids.shape):
            places = rows = ops.arange(present.shape[0], dtype="int32")
        else:
            places = tf.cast(tf.where(present)[:, 0], tf.int32)
            places = tf.pad(places, [(0, -tf.size(places) % ROW_MULTIPLE)])
            rows = tf.cumsum(tf.cast(present, tf.int32), exclusive=True)
        return places, ops.reshape(ops.where(present, rows, -1), ops.shape(ids))

    def compute_output_spec(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        return keras.KerasTensor((None,), "int32"), keras.KerasTensor(ids.shape, "int32")
