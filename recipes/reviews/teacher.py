"""A larger sentence encoder, whose cosines anchor the student and sort crossed pairs.

It needs the `torch` extra.
"""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats

NAME = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
TEXTS_AT_ONCE = 64


class Teacher:
    dimension = 768

    def __init__(self, cache: Path, bfloat16: bool) -> None:
        self.fingerprint = hashlib.sha256(NAME.encode()).hexdigest()
        self._index, self._bfloat16 = Index(self, cache / "index"), bfloat16

    def vectors(self, texts: Sequence[str]) -> dict[str, Floats]:
        """Of unit length. Each text is encoded once, whatever the run."""
        distinct = list(dict.fromkeys(texts))
        return dict(zip(distinct, self._index.add(distinct)[:], strict=True))

    @cached_property
    def _network(self) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModel, AutoTokenizer

        dtype = torch.bfloat16 if self._bfloat16 else torch.float32
        network = AutoModel.from_pretrained(NAME, dtype=dtype, use_kernels=False)
        return AutoTokenizer.from_pretrained(NAME), network

    def encode(self, texts: Sequence[str]) -> Floats:
        import torch

        (tokenizer, network), parts = self._network, []
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            batch = list(texts[start : start + TEXTS_AT_ONCE])
            inputs = tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            with torch.inference_mode():
                states = network(**inputs).last_hidden_state.float()
            parts.append((states * inputs["attention_mask"][..., None]).sum(1))
        return torch.nn.functional.normalize(torch.cat(parts)).numpy()

    def too_long(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        return np.zeros(len(texts), bool)
