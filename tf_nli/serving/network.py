"""An encoder and a head as graph functions that take a request of any size."""

from collections.abc import Callable

from tf_nli.backend import tf
from tf_nli.encoders.tokenizers import PADDING
from tf_nli.layers.base import Tensor
from tf_nli.models.runtime import PAIRS_AT_ONCE, Runtime

TOKENS_AT_ONCE = 768
PARTS_AT_ONCE = 8  # The server runs this many parts of a request side by side.


class Network:
    """`encode` and `compare` are each traced once, so all signatures share one copy of them."""

    def __init__(self, model: Runtime) -> None:
        self.model = model
        texts, places = tf.TensorSpec((None,), tf.string), tf.TensorSpec((None,), tf.int32)
        vectors = tf.TensorSpec((None, model.dimension))
        self.encode = tf.function(self._encode, input_signature=[texts], autograph=False)
        self.compare = tf.function(
            self._compare, input_signature=[vectors, vectors, places, places], autograph=False
        )

    def cross(self, u: Tensor, v: Tensor) -> Tensor:
        """(n, q, 3) probabilities, of every premise with every hypothesis."""
        n, q = tf.shape(u)[0], tf.shape(v)[0]
        left, right = tf.range(n * q) // tf.maximum(q, 1), tf.tile(tf.range(q), [n])
        return tf.reshape(self.compare(u, v, left, right), (n, q, 3))

    def _encode(self, texts: Tensor) -> Tensor:
        """Each distinct text once, longest first, in parts that are padded only to their own."""
        encoder = self.model.runner.encoder
        distinct, places = tf.unique(as_utf8(texts))
        count = tf.size(distinct)
        if encoder.tokenizer:
            inputs = encoder.tokenizer.in_graph(distinct)
            lengths = tf.reduce_sum(tf.cast(inputs != PADDING, tf.int32), 1)
        else:
            inputs, lengths = distinct, 2 + tf.strings.length(distinct) // 4
        lengths, order = tf.math.top_k(lengths, count)

        def embed(start: Tensor, stop: Tensor) -> Tensor:
            part = tf.gather(inputs, order[start:stop])
            return encoder.embed(part[:, : lengths[start]] if encoder.tokenizer else part)

        budget = TOKENS_AT_ONCE * encoder.batch_scale
        vectors = _in_parts(count, lambda start: budget // lengths[start], embed, encoder.dimension)
        return tf.gather(vectors, tf.gather(tf.math.invert_permutation(order), places))

    def _compare(self, u: Tensor, v: Tensor, left: Tensor, right: Tensor) -> Tensor:
        """The probabilities of the pairs u[left], v[right]."""

        def judge(start: Tensor, stop: Tensor) -> Tensor:
            pair = [tf.gather(u, left[start:stop]), tf.gather(v, right[start:stop])]
            return self.model.head(pair, training=False)["probabilities"]

        return _in_parts(tf.size(left), lambda _: PAIRS_AT_ONCE, judge, 3)


def as_utf8(texts: Tensor) -> Tensor:
    """Invalid bytes become U+FFFD, as they do in Python."""
    return tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="replace")


def _in_parts(
    count: Tensor,
    size_at: Callable[[Tensor], Tensor],
    compute: Callable[[Tensor, Tensor], Tensor],
    width: int,
) -> Tensor:
    """`compute(start, stop)` over `count` rows, joined. This bounds a large request's memory."""

    def turn(start: Tensor, number: Tensor, parts: tf.TensorArray) -> tuple[Tensor, ...]:
        stop = tf.minimum(start + tf.maximum(size_at(start), 1), count)
        return stop, number + 1, parts.write(number, compute(start, stop))

    parts = tf.TensorArray(
        tf.float32, 1, dynamic_size=True, infer_shape=False, element_shape=(None, width)
    )
    first = 0, 1, parts.write(0, tf.zeros((0, width)))  # With no part there is nothing to join.
    *_, parts = tf.while_loop(
        lambda start, *_: start < count, turn, first, parallel_iterations=PARTS_AT_ONCE
    )
    return tf.ensure_shape(parts.concat(), (None, width))
