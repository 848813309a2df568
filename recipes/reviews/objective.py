"""The loss. A passage entails a claim if its own vector or any clause's does, as in `query`."""

from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

import numpy as np

from recipes.reviews.batches import Mixture
from recipes.reviews.joining import clauses_of, conjunction
from tf_nli.backend import tf
from tf_nli.encoders.tokenizers import Tokenizer, pad
from tf_nli.interfaces import Floats
from tf_nli.layers.base import Tensor
from tf_nli.passages.clauses import vector_counts, vector_positions, with_clause_breaks
from tf_nli.passages.spelling import respelled
from tf_nli.training.feed import Batches
from tf_nli.training.step import Step

ANCHOR_WEIGHT, ALONE_WEIGHT = 1.0, 0.8
HEAD_DECAY = 1e-3  # Without it the head keeps its random start, which is noise in a new domain.
# The shares of passages that must do with their clauses' vectors alone, and with their own alone.
CLAUSES_ONLY, WHOLE_ONLY = 0.3, 0.2


class Batch(NamedTuple):
    premises: Any  # Token ids.
    spans: Any  # Of the tokens that make each vector.
    claims: Any
    pairs: Any  # (vector, claim, row) for each score of the head.
    targets: Any  # Each row's probabilities, times its weight.
    anchored_vectors: Any
    anchored_claims: Any
    cosines: Any  # The teacher's, between those two.
    alone: Any  # (a clause's vector, that of the same text read alone).


class Feed(Batches):
    def __init__(
        self,
        mix: Mixture,
        tokenizer: Tokenizer,
        teacher: Mapping[str, Floats],
        steps: int,
        lowered: float,
    ) -> None:
        self._mix, self._tokenizer, self._teacher = mix, tokenizer, teacher
        self.steps_an_epoch, self._lowered = steps, lowered

    def _retyped(self, text: str, rng: Random) -> str:
        """As another person might type it."""
        text = respelled(text)
        if rng.random() < 0.15:
            text = (text.rstrip(".") or text) if text.endswith(".") else text + "."
        return text.lower() if rng.random() < self._lowered else text

    def _clauses(self, premise: str, rng: Random) -> list[str]:
        parts = [self._retyped(part, rng) for part in premise.split("\n")]
        return clauses_of(parts, rng) if parts[1:] else with_clause_breaks(parts[0]).split("\n")

    def batch(self, step: int, device: int, devices: int, fixed: bool = False) -> Batch:
        return self.with_texts(step)[0]

    def with_texts(self, step: int) -> tuple[Batch, list[list[str]], list[str]]:
        """Also each premise's clauses, and the claims."""
        rng = Random(step)
        *sides, targets, weights = zip(*self._mix.rows(step), strict=True)
        (premises, left), (claims, right) = (
            np.unique(np.array(texts, object), return_inverse=True) for texts in sides
        )
        clauses = [self._clauses(text, rng) for text in premises]
        passages, twofold = list(map("\n".join, clauses)), np.array(["\n" in c for c in claims])
        worded = (("\n" in c and conjunction(c.split("\n"))) or c for c in claims)
        typed = [self._retyped(claim, rng) for claim in worded]
        ids, spans = self._tokenizer.join_clauses(clauses)
        counts = vector_counts(passages)
        own, vectors = np.cumsum(counts) - counts, vector_positions(counts, left)
        rows = np.repeat(np.arange(len(left)), counts[left])
        draws = np.array([rng.random() if count > 1 else 0.5 for count in counts])[left[rows]]
        used = np.where(np.isin(vectors, own), draws > CLAUSES_ONLY, draws < 1 - WHOLE_ONLY)
        used |= twofold[right[rows]]  # No one clause may hold both halves.
        known = [np.flatnonzero([t in self._teacher for t in side]) for side in (premises, claims)]
        width = len(next(iter(self._teacher.values())))
        u, v = (
            np.reshape([self._teacher[text] for text in side[chosen]], (-1, width))
            for side, chosen in zip((premises, claims), known, strict=True)
        )
        first = dict(zip(premises, own, strict=True))
        alone = [
            (first[text] + number, first[part])
            for text in premises
            for number, part in enumerate(text.split("\n"), 1)
            if part != text and part in first
        ]
        batch = Batch(
            pad(ids),
            spans,
            pad(self._tokenizer(typed)),
            np.c_[vectors, right[rows], rows][used],
            np.array(targets) * (np.array(weights) / sum(weights))[:, None],
            own[known[0]],
            known[1],
            u @ v.T,
            np.array(alone, np.int32).reshape(-1, 2),
        )
        return batch, clauses, typed

    def signature(self, devices: int, fixed: bool = False) -> Batch:
        grid, row = tf.TensorSpec((None, None), tf.int32), tf.TensorSpec((None,), tf.int32)
        three = tf.TensorSpec((None, 3), tf.int32)
        return Batch(
            grid,
            three,
            grid,
            three,
            tf.TensorSpec((None, 3)),
            row,
            row,
            tf.TensorSpec((None, None)),
            tf.TensorSpec((None, 2), tf.int32),
        )


def _mean(values: Tensor) -> Tensor:
    """Zero for none, as when a kind of data is left out."""
    return tf.reduce_sum(values) / tf.cast(tf.maximum(tf.size(values), 1), values.dtype)


class ReviewStep(Step):
    figures: tuple[str, ...] = ("loss", "labels", "anchor", "clauses")
    anchor_weight = ANCHOR_WEIGHT

    def _measure(self, batch: Batch) -> list[Tensor]:
        return self._losses(batch, *self._vectors(batch))

    def _vectors(self, batch: Batch) -> tuple[Tensor, Tensor]:
        u = self._encoder.embed_spans(batch.premises, batch.spans, training=True)
        return u, self._encoder.embed(batch.claims, training=True)

    def _losses(self, batch: Batch, u: Tensor, v: Tensor) -> list[Tensor]:
        vectors, claims, rows = tf.unstack(batch.pairs, axis=1)
        logits = self._head([tf.gather(u, vectors), tf.gather(v, claims)], training=True)["logits"]
        # Cross-entropy in two stages, which is the usual one for a passage with one vector.
        entails = logits[:, 0] - tf.reduce_logsumexp(logits[:, 1:], 1)
        odds = tf.stack([entails, logits[:, 2] - logits[:, 1]], 1)
        best = tf.math.unsorted_segment_max(odds, rows, tf.shape(batch.targets)[0])
        yes, silent, no = tf.unstack(batch.targets, axis=1)
        softplus = tf.nn.softplus
        labels = tf.reduce_sum(
            yes * softplus(-best[:, 0])
            + (silent + no) * softplus(best[:, 0])
            + no * softplus(-best[:, 1])
            + silent * softplus(best[:, 1])
        )
        u, v = tf.math.l2_normalize(u, 1), tf.math.l2_normalize(v, 1)
        within, alone = tf.unstack(tf.gather(u, batch.alone), num=2, axis=1)
        clauses = _mean(1 - tf.reduce_sum(within * tf.stop_gradient(alone), 1))
        u, v = tf.gather(u, batch.anchored_vectors), tf.gather(v, batch.anchored_claims)
        cosines = tf.matmul(u, v, transpose_b=True)
        anchor = _mean(tf.square(cosines - batch.cosines))
        kernel = self._head.get_layer("dense_0").kernel[:-1]  # All but the cosine's weights.
        penalty = HEAD_DECAY * tf.reduce_sum(tf.square(kernel))
        total = labels + self.anchor_weight * anchor + ALONE_WEIGHT * clauses + penalty
        return [total, labels, anchor, clauses]
