"""A large index without the wait, for timing what comes after it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tf_nli.interfaces import Floats


class StandIn:
    """The real model, head and hypotheses, with random vectors for the passages."""

    fingerprint = "0" * 64

    def __init__(self, model: Any) -> None:
        self._model, self._random = model, np.random.default_rng(0)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def encode(self, texts: Sequence[str]) -> Floats:
        return self._model.encode(texts) if len(texts) == 1 else self._vectors(len(texts))

    def encode_clauses(self, passages: Sequence[Sequence[str]]) -> Floats:
        return self._vectors(sum(len(clauses) + (len(clauses) > 1) for clauses in passages))

    def _vectors(self, count: int) -> Floats:
        return self._random.standard_normal((count, self.dimension), np.float32)
