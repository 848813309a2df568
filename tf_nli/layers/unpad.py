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
        present = tf.reshape(ids >= 0, (-1,))
        if ids.shape.is_fully_defined():
            places = rows = tf.range(tf.size(ids))
        else:
            places = tf.cast(tf.where(present)[:, 0], tf.int32)
            places = tf.pad(places, [(0, -tf.size(places) % ROW_MULTIPLE)])
            rows = tf.cumsum(tf.cast(present, tf.int32), exclusive=True)
        return places, tf.reshape(tf.where(present, rows, -1), tf.shape(ids))

    def compute_output_spec(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        return keras.KerasTensor((None,), "int32"), keras.KerasTensor(ids.shape, "int32")
