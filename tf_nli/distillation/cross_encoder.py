"""A Hugging Face NLI cross-encoder as a teacher. It needs the `torch` extra."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tf_nli.classes import CLASSES
from tf_nli.datasets.unlabelled import TextPairs
from tf_nli.errors import UserError
from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats
from tf_nli.tables.cells import listing

MAX_TOKENS = 256
PAIRS_AT_ONCE = 16


def class_columns(labels: Mapping[int, str], name: str) -> list[int]:
    """Where a model keeps each of our classes. Every model has an order of its own."""
    found = [
        [int(i) for i, label in labels.items() if label.lower().startswith(wanted[:6])]
        for wanted in CLASSES
    ]
    if len(labels) != len(CLASSES) or any(len(columns) != 1 for columns in found):
        raise UserError(
            f"the teacher {name} has the labels {listing(labels.values(), 5)}; choose one that "
            f"names {', '.join(CLASSES)}"
        )
    return [columns[0] for columns in found]


class CrossEncoder:
    """To an `Index` it is an encoder from a pair, in JSON, to three probabilities.

    So its scores are saved every few seconds, and a pair is never scored twice.
    """

    dimension = len(CLASSES)
    columns = staticmethod(class_columns)

    def __init__(self, name: str) -> None:
        # Or transformers may download compiled code for its layers, and run it.
        os.environ.setdefault("USE_HUB_KERNELS", "0")
        try:
            import torch
            import transformers
        except ImportError:
            raise UserError(
                f"the teacher {name} needs PyTorch; install tf-nli with its extra, torch"
            ) from None
        location = str(Path(name).expanduser()) if name.startswith("~") else name
        safely = {"trust_remote_code": False}
        try:
            config = transformers.AutoConfig.from_pretrained(location, **safely)
            self._columns = self.columns(config.id2label, name)
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(location, **safely)
            network = transformers.AutoModelForSequenceClassification.from_pretrained(
                location, use_safetensors=True, **safely
            ).float()
        except UserError:
            raise
        except (OSError, ValueError) as error:
            reason = str(error).partition("\n")[0]
            raise UserError(f"cannot load the teacher {name} ({reason}); check it") from error
        self._limit = min(MAX_TOKENS, self._tokenizer.model_max_length)
        facts = [self._limit, self._columns, sorted(self._tokenizer.get_vocab().items())]
        digest = hashlib.sha256(json.dumps(facts).encode())
        for weight in network.parameters():
            digest.update(weight.detach().contiguous().numpy())
        self.fingerprint = digest.hexdigest()
        self._network = network.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def scores(self, pairs: TextPairs, index: str | Path | None = None) -> Floats:
        return Index(self, index).add([json.dumps(pair, ensure_ascii=False) for pair in pairs])[:]

    def encode(self, texts: Sequence[str]) -> Floats:
        import torch

        logits = []
        for start in range(0, len(texts), PAIRS_AT_ONCE):
            pairs = [json.loads(text) for text in texts[start : start + PAIRS_AT_ONCE]]
            inputs = self._tokenizer(
                *map(list, zip(*pairs, strict=True)),
                padding=True,
                truncation=True,
                max_length=self._limit,
                return_tensors="pt",
            )
            with torch.inference_mode():
                logits.append(self._network(**inputs.to(self._network.device)).logits)
        return torch.cat(logits).float().softmax(1).cpu().numpy()[:, self._columns]

    def too_long(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        lengths = (len(self._tokenizer(*json.loads(text))["input_ids"]) for text in texts)
        return np.fromiter(lengths, int) > self._limit
