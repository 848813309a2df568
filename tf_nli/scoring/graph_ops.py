"""The `ops` of scoring, for an exported graph. `numpy_ops` says what each does."""

from tf_nli.backend import tf
from tf_nli.layers.base import Tensor

argmax, concatenate, einsum, exp = tf.argmax, tf.concat, tf.einsum, tf.exp
maximum, minimum, reshape, searchsorted = tf.maximum, tf.minimum, tf.reshape, tf.searchsorted
sort, stack, take, where, zeros_like = tf.sort, tf.stack, tf.gather, tf.where, tf.zeros_like


def pick(values: Tensor, columns: Tensor) -> Tensor:
    return tf.gather(values, columns, batch_dims=1)


def floats(values: Tensor) -> Tensor:
    return tf.cast(values, tf.float32)


def integers(values: Tensor) -> Tensor:
    return tf.cast(values, tf.int64)


class Segments:
    def __init__(self, sizes: Tensor) -> None:
        self.sizes, self._count = integers(sizes), tf.size(sizes, out_type=tf.int64)
        self._owners = tf.repeat(self.numbers(), self.sizes)

    def sum(self, values: Tensor) -> Tensor:
        return tf.math.unsorted_segment_sum(values, self._owners, self._count)

    def max(self, values: Tensor) -> Tensor:
        return tf.math.unsorted_segment_max(values, self._owners, self._count)

    def spread(self, values: Tensor) -> Tensor:
        return tf.gather(values, self._owners)

    def numbers(self) -> Tensor:
        return tf.range(self._count)

    def positions(self) -> Tensor:
        return tf.range(tf.size(self._owners, out_type=tf.int64))

    def argmax(self, values: Tensor) -> Tensor:
        best = tf.where(values == self.spread(self.max(values)), self.positions(), tf.int64.max)
        return tf.math.unsorted_segment_min(best, self._owners, self._count)
