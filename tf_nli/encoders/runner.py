"""Encoding many texts quickly: length-sorted batches under a token budget, on every core."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import tf
from tf_nli.encoders.base import TextEncoder
from tf_nli.encoders.source import fingerprint
from tf_nli.encoders.tokenizers import pad
from tf_nli.interfaces import Floats
from tf_nli.parallel import on_every_core

# A CPU is fastest when a batch's activations stay in its cache; a GPU wants to be filled.
CPU_TOKENS, GPU_TOKENS = 768, 16_384


def batches(lengths: Sequence[int], budget: int) -> Iterator[NDArray[np.intp]]:
    """Positions, longest texts first, in groups that hold at most `budget` tokens when padded."""
    order = np.argsort(lengths, kind="stable")[::-1]
    start = 0
    while start < len(order):
        size = max(1, budget // lengths[order[start]])
        yield order[start : start + size]
        start += size


class Runner:
    """Calls an encoder on lists of strings.

    `changes` is a digest of what training has changed in the pretrained weights, if anything.
    """

    def __init__(self, encoder: TextEncoder, changes: str = "") -> None:
        self.encoder, self.changes, self.dimension = encoder, changes, encoder.dimension
        self._gpu = bool(tf.config.list_logical_devices("GPU"))
        self.budget = (GPU_TOKENS if self._gpu else CPU_TOKENS) * encoder.batch_scale

    def adapt(self, texts: Iterable[str]) -> None:
        """Shows the encoder the training texts. Only a new one of our own takes notice."""
        self.encoder.adapt(texts)
        vars(self).pop("fingerprint", None)

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.encoder.identity(), self.encoder.dtype_policy.name, self.changes)

    def too_long(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        return self.encoder.too_long(texts)

    @cached_property
    def _embed(self) -> Any:
        ids, strings = tf.TensorSpec((None, None), tf.int32), tf.TensorSpec((None,), tf.string)
        function = tf.function(lambda inputs: self.encoder.embed(inputs), autograph=False)
        return function.get_concrete_function(ids if self.encoder.tokenizer else strings)

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = np.empty((len(texts), self.encoder.dimension), np.float32)
        tokenizer, embed = self.encoder.tokenizer, self._embed
        rows: list[Any] = (
            tokenizer(texts) if tokenizer else [text.encode(errors="replace") for text in texts]
        )
        lengths = [len(row) if tokenizer else 2 + len(row) // 4 for row in rows]

        def run(batch: NDArray[np.intp]) -> None:
            chosen = [rows[i] for i in batch]
            inputs: Any = pad(chosen) if tokenizer else chosen
            vectors[batch] = embed(tf.constant(inputs)).numpy()

        on_every_core(run, list(batches(lengths, self.budget)))
        return vectors

    @cached_property
    def _embed_spans(self) -> Any:
        function = tf.function(lambda *inputs: self.encoder.embed_spans(*inputs), autograph=False)
        ids, spans = tf.TensorSpec((None, None), tf.int32), tf.TensorSpec((None, 3), tf.int32)
        return function.get_concrete_function(ids, spans)

    def encode_clauses(self, passages: Sequence[Sequence[str]]) -> Floats:
        """For each passage its vector and then, if it has several clauses, one for each."""
        embed = self._embed_spans  # Which refuses an encoder that has no such vectors.
        assert self.encoder.tokenizer
        rows, spans = self.encoder.tokenizer.join_clauses(passages)
        vectors = np.empty((len(spans), self.dimension), np.float32)
        bounds = np.searchsorted(spans[:, 0], np.arange(len(rows) + 1))

        def run(batch: NDArray[np.intp]) -> None:
            chosen = np.concatenate([np.arange(bounds[i], bounds[i + 1]) for i in batch])
            local = spans[chosen]
            local[:, 0] = np.repeat(np.arange(len(batch)), bounds[batch + 1] - bounds[batch])
            ids = pad([rows[i] for i in batch])
            vectors[chosen] = embed(tf.constant(ids), tf.constant(local)).numpy()

        on_every_core(run, list(batches([len(row) for row in rows], self.budget)))
        return vectors
