"""A saved model that starts TensorFlow only for work that repays the seconds it takes."""

import os
import sys
import threading
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.classes import CONTRADICTION, ENTAILMENT
from tf_nli.encoders.light import LightEncoder
from tf_nli.encoders.pretrained import WORDS, Pretrained, identity
from tf_nli.encoders.source import fingerprint
from tf_nli.formulas import numpy_ops
from tf_nli.inference.folding import folding
from tf_nli.interfaces import Floats
from tf_nli.models.changes import changed
from tf_nli.models.saved import Saved, misfits_explained
from tf_nli.settings import require

if TYPE_CHECKING:
    from tf_nli.models.runtime import Runtime

LIGHT_TEXTS = 200  # NumPy encodes about this many in the time that TensorFlow takes to start.
ROWS_AT_ONCE = 4096
PRECISIONS = ("float32", "mixed_float16", "mixed_bfloat16")
_GPU_DRIVERS = ("/dev/nvidiactl", "/dev/dxg", "/dev/kfd")  # NVIDIA's, WSL's and AMD's.


def precision() -> str:
    """A Transformer's: TF_NLI_PRECISION, or else mixed on a GPU."""
    if chosen := os.environ.get("TF_NLI_PRECISION"):
        require(chosen in PRECISIONS, "TF_NLI_PRECISION", " or ".join(PRECISIONS), chosen)
        return chosen
    if not any(Path(driver).exists() for driver in _GPU_DRIVERS):
        return "float32"
    from tf_nli.backend import tf

    return "mixed_float16" if tf.config.list_physical_devices("GPU") else "float32"


class InferenceRuntime:
    """Does what `Runtime` does, and leaves to one whatever NumPy cannot do or does slowly."""

    def __init__(self, saved: Saved) -> None:
        self._saved, self._lock = saved, threading.Lock()
        self._built: dict[str, Runtime] = {}
        self._spent, self.reading = 0, saved.reading
        transformer = saved.source.kind == "sentence-bert"
        self._precision = precision() if transformer else "float32"
        self._pretrained = Pretrained(saved.source) if transformer else None
        with misfits_explained(saved.folder):
            self._light = self._lighten()
            head = saved.manifest.head
            fold = folding(head["kind"], dict(head["options"]), saved.head)
            # A corpus asks the same hypothesis of one chunk after another.
            self._fold = fold and lru_cache(1)(lambda v: fold(np.frombuffer(v, np.float32)))
            probe = self.encode([""])  # So that a damaged model is refused now.
            self.dimension = probe.shape[1]
            self.compare(probe, probe[0])

    def _lighten(self) -> LightEncoder | None:
        found, changes = self._pretrained, self._saved.changes
        if not found or self._precision != "float32" or any(k.startswith(WORDS) for k in changes):
            return None
        weights = dict(found.weights(words=False))
        weights |= changed(changes, weights.__getitem__)
        return LightEncoder(found.architecture, weights, found.words)

    def _runtime(self, dtype: str) -> "Runtime":
        from tf_nli.encoders.sentence_bert import SentenceBert
        from tf_nli.models.runtime import Runtime
        from tf_nli.models.storage import restore

        with self._lock:
            if dtype not in self._built:
                encoder = SentenceBert.of(self._pretrained, dtype) if self._pretrained else None
                runner, head = restore(self._saved, encoder)
                if encoder:
                    runner.use_lanes()
                self._built[dtype] = Runtime(runner, head, self.reading)
            return self._built[dtype]

    @property
    def plain(self) -> "Runtime":
        """The Keras model in float32, which is what gets exported or copied."""
        return self._runtime("float32")

    @property
    def _keras(self) -> "Runtime":
        return self._runtime(self._precision)

    @cached_property
    def fingerprint(self) -> str:
        if not (found := self._pretrained):
            return self._keras.fingerprint
        facts = identity(found.source, found.architecture, found.tokenizer)
        return fingerprint(facts, self._precision, self._saved.changes_digest)

    @property
    def thresholds(self) -> tuple[float, float] | None:
        return self._keras.thresholds if "thresholds/cuts" in self._saved.head else None

    def too_long(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        reader: Any = self._pretrained.tokenizer if self._pretrained else self._keras
        return reader.too_long(texts)

    def encode(self, texts: Sequence[str]) -> Floats:
        self._spent += len(texts)
        few = self._spent <= LIGHT_TEXTS and "tensorflow" not in sys.modules
        # A lone text is always NumPy's, so that a question has one vector in every process.
        if self._light and self._pretrained and len(texts) and (few or len(texts) == 1):
            return np.stack([self._light(ids) for ids in self._pretrained.tokenizer(texts)])
        return self._keras.encode(texts)

    def encode_clauses(self, passages: Sequence[Sequence[str]]) -> Floats:
        """For each passage its vector and then, if it has several clauses, one for each."""
        return self._keras.encode_clauses(passages)

    def compare(self, premises: Floats, hypotheses: Floats) -> Floats:
        found = self._folded(premises, hypotheses)
        return found[0] if found else self._keras.compare(premises, hypotheses)

    def score(self, premises: Floats, hypotheses: Floats) -> Floats:
        found = self._folded(premises, hypotheses)
        return found[1] if found else self._keras.score(premises, hypotheses)

    def _folded(self, premises: Floats, hypothesis: Floats) -> tuple[Floats, Floats] | None:
        """Probabilities and scores, if there is one hypothesis and the head can fold it."""
        u, v = np.asarray(premises, np.float32), np.asarray(hypothesis, np.float32)
        if not self._fold or not u.shape[1:] == v.shape == (self.dimension,):
            return None
        asked = self._fold(v.tobytes())
        probabilities, scores = np.empty((len(u), 3), np.float32), np.empty(len(u), np.float32)
        for start in range(0, len(u), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            logits, score = asked(u[rows])
            probabilities[rows] = p = numpy_ops.softmax(logits)
            scores[rows] = p[:, ENTAILMENT] - p[:, CONTRADICTION] if score is None else score
        return probabilities, scores
