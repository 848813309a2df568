"""The lexical signal: the TF-IDF cosine of two texts' character 4- and 5-grams, within words.

It is evidence of the subject and not of the direction, so it lowers neutral alone. Repeats of an
n-gram add to the dot product but count apart in the norm, which makes both a plain sum over words.
"""

from collections.abc import Sequence
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tf_nli.classes import NEUTRAL
from tf_nli.interfaces import Floats
from tf_nli.models.reading import NgramTable
from tf_nli.scoring import numpy_ops
from tf_nli.scoring.decision import Array, rescaled

_BASE, _PRIME = 1_000_003, 2_147_483_647
_SMOOTHING = 2000.0  # A few words' worth of norm, so that a very short clause is not overrated.
_TEXTS_AT_ONCE = 200_000


class Ngrams(NamedTuple):
    """At each character of some texts: the 4-gram and the 5-gram that start there."""

    buckets: Array  # (characters, 2). Bucket 0 stands for none, and weighs nothing.
    weights: Array  # Their squared IDF.
    texts: Any  # The `Segments` of each text's characters.

    def squared_norms(self) -> Array:
        return self.texts.sum(self.weights[:, 0] + self.weights[:, 1])


def ngrams(ops: ModuleType, table: NgramTable, code_points: Array, sizes: Array) -> Ngrams:
    """Of texts laid end to end, each of which begins and ends with a space."""
    last = table.letters.shape[0] - 1
    letters = ops.integers(ops.take(table.letters, ops.minimum(code_points, last)))
    padded = ops.concatenate([letters, np.zeros(4, np.int64)], 0)
    second, third, fourth, fifth = padded[1:-3], padded[2:-2], padded[3:-1], padded[4:]
    four = ((letters * _BASE + second) % _PRIME * _BASE + third) % _PRIME * _BASE + fourth
    five = (four % _PRIME + 1) * _BASE + fifth
    inside = (second > 0) & (third > 0)
    hashes = ops.stack([four, five], 1) % _PRIME * _BASE % _PRIME
    present = ops.integers(ops.stack([inside, inside & (fourth > 0)], 1))
    buckets = present * (1 + hashes % (table.idf.shape[0] - 1))
    return Ngrams(
        buckets, (ops.floats(ops.take(table.idf, buckets)) / 16) ** 2, ops.Segments(sizes)
    )


def dots(ops: ModuleType, premises: Ngrams, hypotheses: Ngrams, partners: Array) -> Array:
    """Each premise's dot product with the hypothesis that `partners` numbers for it."""

    def keys(grams: Ngrams, numbers: Array) -> Array:
        owners = grams.texts.spread(ops.integers(numbers))[:, None]
        return ops.reshape(owners * 2**32 + grams.buckets, [-1])

    known, wanted = ops.sort(keys(hypotheses, hypotheses.texts.numbers())), keys(premises, partners)
    counts = ops.searchsorted(known, wanted, "right") - ops.searchsorted(known, wanted, "left")
    products = premises.weights * ops.reshape(ops.floats(counts), [-1, 2])
    return premises.texts.sum(products[:, 0] + products[:, 1])


def cosines(ops: ModuleType, dot: Array, left: Array, right: Array) -> Array:
    """From dot products and the squared norms of the premises and the hypotheses."""
    return ops.minimum(dot / ((left + _SMOOTHING) * right + 1) ** 0.5, 1.0)


def pair_cosines(ops: ModuleType, premises: Ngrams, hypotheses: Ngrams, partners: Array) -> Array:
    dot, right = dots(ops, premises, hypotheses, partners), hypotheses.squared_norms()
    return cosines(ops, dot, premises.squared_norms(), ops.take(right, partners))


def with_overlap(ops: ModuleType, scores: Array, cosine: Array, weight: float) -> Array:
    return rescaled(ops, scores, NEUTRAL, -weight * cosine)


def text_ngrams(table: NgramTable, texts: Sequence[str]) -> Ngrams:
    joined = "".join(f" {text} " for text in texts).encode("utf-32-le", "replace")
    sizes = np.fromiter(map(len, texts), np.int64, len(texts)) + 2
    return ngrams(numpy_ops, table, np.frombuffer(joined, "<u4"), sizes)


class WordCounts:
    """Passages with their clause breaks, ready for each vector's cosine with any question.

    Each distinct word is hashed once, and a passage's sums are those of its clauses.
    """

    def __init__(self, table: NgramTable, passages: Sequence[str]) -> None:
        starts = range(0, len(passages), _TEXTS_AT_ONCE)
        self._table = table
        self._blocks = [_Block(table, passages[i : i + _TEXTS_AT_ONCE]) for i in starts]

    def cosines(self, question: str) -> Floats:
        asked = text_ngrams(self._table, [question])
        return np.concatenate([np.zeros(0, np.float32), *(b.cosines(asked) for b in self._blocks)])


class _Block:
    def __init__(self, table: NgramTable, passages: Sequence[str]) -> None:
        texts = pa.array([text.encode(errors="replace") for text in passages], pa.large_string())
        clauses = pc.split_pattern(texts, "\n")
        words = pc.ascii_split_whitespace(clauses.flatten())
        coded, sizes = words.flatten().dictionary_encode(), clauses.value_lengths().to_numpy()
        self._grams = text_ngrams(table, coded.dictionary.to_pylist())
        self._words = coded.indices.to_numpy()
        self._clauses = numpy_ops.Segments(words.value_lengths().to_numpy())
        self._passages, several = numpy_ops.Segments(sizes), sizes > 1
        self._divided = np.flatnonzero(np.repeat(several, sizes))
        self._is_clause = np.ones(len(sizes) + len(self._divided), bool)
        self._is_clause[np.arange(len(sizes)) + np.cumsum(sizes * several) - sizes * several] = 0
        self._norms = self._by_vector(self._grams.squared_norms())

    def _by_vector(self, by_word: Floats) -> Floats:
        by_clause = self._clauses.sum(by_word.take(self._words))
        sums = np.empty(len(self._is_clause), np.float32)
        sums[self._is_clause] = by_clause[self._divided]
        sums[~self._is_clause] = self._passages.sum(by_clause)
        return sums

    def cosines(self, asked: Ngrams) -> Floats:
        grams = self._grams
        counts = np.bincount(asked.buckets.ravel(), minlength=grams.buckets.max() + 1)
        products = grams.weights * counts.astype(np.float32).take(grams.buckets)
        dot = self._by_vector(grams.texts.sum(products[:, 0] + products[:, 1]))
        return cosines(numpy_ops, dot, self._norms, asked.squared_norms())
