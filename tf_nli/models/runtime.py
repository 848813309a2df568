"""A Keras encoder and head, run as functions on NumPy arrays."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import tf
from tf_nli.encoders.runner import Runner
from tf_nli.errors import UserError
from tf_nli.heads import Head
from tf_nli.interfaces import Floats
from tf_nli.layers.base import Tensor
from tf_nli.models.reading import Reading
from tf_nli.parallel import on_every_core

PAIRS_AT_ONCE = 512  # The convolution head has 100,000 activations a pair.


class Runtime:
    """The `VectorModel` that corpora and benchmarks use."""

    def __init__(self, runner: Runner, head: Head, reading: Reading | None = None) -> None:
        self.reading = reading or Reading()
        self.runner, self.head, self.dimension = runner, head, runner.dimension

    @property
    def plain(self) -> "Runtime":
        """As `InferenceRuntime` has it."""
        return self

    @property
    def fingerprint(self) -> str:
        return self.runner.fingerprint

    @property
    def thresholds(self) -> tuple[float, float] | None:
        if self.head.thresholds is None:
            return None
        low, high = sorted(self.head.thresholds.cuts.numpy().tolist())
        return low, high

    def encode(self, texts: Sequence[str]) -> Floats:
        return self.runner.encode(texts)

    def encode_clauses(self, passages: Sequence[Sequence[str]]) -> Floats:
        return self.runner.encode_clauses(passages)

    def too_long(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        return self.runner.too_long(texts)

    def compare(self, premises: Floats, hypotheses: Floats) -> Floats:
        return self._apply(premises, hypotheses, "probabilities")

    def score(self, premises: Floats, hypotheses: Floats) -> Floats:
        return self._apply(premises, hypotheses, "score")

    @cached_property
    def _head(self) -> Any:
        def head(u: Tensor, v: Tensor) -> Tensor:
            return self.head([u, tf.broadcast_to(v, tf.shape(u))], training=False)

        vectors = tf.TensorSpec((None, self.dimension))
        return tf.function(head, autograph=False).get_concrete_function(vectors, vectors)

    def _apply(self, premises: Floats, hypotheses: Floats, output: str) -> Floats:
        u, v = np.asarray(premises, np.float32), np.asarray(hypotheses, np.float32)
        if u.shape[1:] != (self.dimension,) or v.shape not in (u.shape, u.shape[1:]):
            raise UserError(
                f"cannot compare vectors of shapes {u.shape} and {v.shape}; pass (n, "
                f"{self.dimension}) premises, and as many hypotheses or just one"
            )
        head = self._head

        def run(start: int) -> Floats:
            rows = slice(start, start + PAIRS_AT_ONCE)
            others = v[None] if v.ndim == 1 else v[rows]
            return head(tf.constant(u[rows]), tf.constant(others))[output].numpy()

        return np.concatenate(on_every_core(run, range(0, max(len(u), 1), PAIRS_AT_ONCE)))
