"""An encoder and a head as graph functions that take a request of any size."""

from collections.abc import Callable
from dataclasses import astuple
from typing import NamedTuple

from tf_nli.backend import tf
from tf_nli.classes import NEUTRAL
from tf_nli.encoders.tokenizers import PADDING
from tf_nli.layers.base import Tensor
from tf_nli.models.reading import NgramTable
from tf_nli.models.runtime import PAIRS_AT_ONCE, Runtime
from tf_nli.passages.graph import read_in_graph
from tf_nli.scoring import graph_ops
from tf_nli.scoring.decision import CERTAIN
from tf_nli.scoring.overlap import Ngrams, ngrams, pair_cosines, with_overlap

TOKENS_AT_ONCE = 768
PARTS_AT_ONCE = 8  # The server runs this many parts of a request side by side.


class Encoded(NamedTuple):
    """Texts, with a row in each tensor but `counts` for each of their vectors."""

    counts: Tensor  # Each text's number of vectors.
    vectors: Tensor
    silent: Tensor
    written: Tensor
    ngrams: Ngrams | None


class Network:
    """`encode` and `compare` are each traced once, so all signatures share one copy of them."""

    def __init__(self, model: Runtime) -> None:
        self.model = model
        self.reading = reading = model.reading
        self._table = reading.ngrams and NgramTable(*map(tf.constant, astuple(reading.ngrams)))
        texts, places = tf.TensorSpec((None,), tf.string), tf.TensorSpec((None,), tf.int32)
        vectors = tf.TensorSpec((None, model.dimension))
        self.encode = tf.function(self._encode, input_signature=[texts], autograph=False)
        self._clauses = tf.function(self._encode_clauses, input_signature=[texts], autograph=False)
        self.compare = tf.function(
            self._compare, input_signature=[vectors, vectors, places, places], autograph=False
        )

    def read(self, texts: Tensor, premises: bool) -> Encoded:
        """Only premises have clauses."""
        clauses = premises and self.reading.clauses
        read = read_in_graph(texts, clauses)
        grams = self.ngrams(_vector_texts(read.texts) if clauses else read.texts)
        vectors = (self._clauses if clauses else self.encode)(read.texts)
        return Encoded(
            read.counts, vectors, tf.repeat(read.silent, read.counts), read.written, grams
        )

    def ngrams(self, texts: Tensor) -> Ngrams | None:
        if not self._table:
            return None
        points = tf.strings.unicode_decode(" " + texts + " ", "UTF-8")
        return ngrams(graph_ops, self._table, points.values, points.row_lengths())

    def scores(
        self, premises: Encoded, vectors: Tensor, grams: Ngrams | None, partners: Tensor
    ) -> Tensor:
        """Each premise vector against the hypothesis that `partners` numbers, for each or all."""
        own = tf.range(tf.size(premises.silent))
        partners = tf.cast(partners, tf.int32) + tf.zeros_like(own)
        scores = self.compare(premises.vectors, vectors, own, partners)
        if premises.ngrams and grams:
            cosines = pair_cosines(graph_ops, premises.ngrams, grams, partners)
            scores = with_overlap(graph_ops, scores, cosines, self.reading.overlap)
        return tf.where(premises.silent[:, None], CERTAIN[NEUTRAL], scores)

    def _encode_clauses(self, passages: Tensor) -> Tensor:
        """As `_encode`, for passages with a line break between clauses."""
        encoder = self.model.runner.encoder
        distinct, places = tf.unique(passages)
        count = tf.size(distinct)
        lengths, order = tf.math.top_k(2 + tf.strings.length(distinct) // 4, count)
        clauses = tf.strings.split(tf.gather(distinct, order), "\n")
        vectors = in_parts(
            count,
            lambda start: TOKENS_AT_ONCE // lengths[start],
            lambda start, stop: encoder.encode_clauses(clauses[start:stop]),
            encoder.dimension,
        )
        sizes = clauses.row_lengths() + tf.cast(clauses.row_lengths() > 1, tf.int64)
        by_passage = tf.RaggedTensor.from_row_lengths(vectors, sizes, validate=False)
        return tf.gather(by_passage, tf.gather(tf.math.invert_permutation(order), places)).values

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
        vectors = in_parts(count, lambda start: budget // lengths[start], embed, encoder.dimension)
        return tf.gather(vectors, tf.gather(tf.math.invert_permutation(order), places))

    def _compare(self, u: Tensor, v: Tensor, left: Tensor, right: Tensor) -> Tensor:
        """The probabilities of the pairs u[left], v[right]."""

        def judge(start: Tensor, stop: Tensor) -> Tensor:
            pair = [tf.gather(u, left[start:stop]), tf.gather(v, right[start:stop])]
            return self.model.head(pair, training=False)["probabilities"]

        return in_parts(tf.size(left), lambda _: PAIRS_AT_ONCE, judge, 3)


def _vector_texts(passages: Tensor) -> Tensor:
    """`vector_texts`, in a graph."""
    whole = tf.strings.regex_replace(passages, "\n", " ")
    lines = tf.where(whole == passages, whole, whole + "\n" + passages)
    return tf.strings.split(lines, "\n").values


def as_utf8(texts: Tensor) -> Tensor:
    """Invalid bytes become U+FFFD, as they do in Python."""
    return tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8", errors="replace")


def in_parts(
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
