"""A saved model, each part of it on the fastest runtime that can serve it."""

import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.classes import CONTRADICTION, ENTAILMENT
from tf_nli.encoders.pretrained import WORDS, Pretrained, identity
from tf_nli.encoders.source import fingerprint, no_clauses
from tf_nli.encoders.tokenizers import Ids
from tf_nli.formulas import numpy_ops
from tf_nli.inference.cache import converted
from tf_nli.inference.head import numpy_head
from tf_nli.inference.litert import LiteRtEncoder
from tf_nli.inference.precision import choose_precision
from tf_nli.interfaces import Floats
from tf_nli.models.changes import changed
from tf_nli.models.saved import Saved, misfits_explained

if TYPE_CHECKING:
    from tf_nli.models.runtime import Runtime

ROWS_AT_ONCE = 4096


class InferenceRuntime:
    """Does what `Runtime` does, with a Sentence-BERT encoder on LiteRT and the head in NumPy.

    TensorFlow starts only for the rest. `precision` applies to a Sentence-BERT encoder.
    """

    def __init__(self, saved: Saved, precision: str | None = None) -> None:
        self._saved, self.reading, self._lock = saved, saved.reading, threading.Lock()
        self._built: dict[str, Runtime] = {}
        self._litert: LiteRtEncoder | None = None
        self.precision, self._on_litert, self._pretrained = "float32", False, None
        with misfits_explained(saved.folder):
            if saved.source.kind == "sentence-bert":
                self.precision, self._on_litert = choose_precision(precision)
                self._pretrained = Pretrained(saved.source)
                shape = self._pretrained.architecture
                self.dimension = shape.width * len(shape.pooling)
                self._pretrained.tokenizer  # noqa: B018  Read now, while its files are there.
            else:
                self.dimension = self._keras.dimension
            head = saved.manifest.head
            self._head = numpy_head(head["kind"], dict(head["options"]), saved.head)
            probe = np.ones((1, self.dimension), np.float32)
            self.compare(probe, probe[0])  # So that a damaged head is refused now.

    def _encoder(self, found: Pretrained) -> LiteRtEncoder:
        def arguments() -> tuple[Any, ...]:
            weights = dict(found.weights(words=False))
            changes = {k: v for k, v in self._saved.changes().items() if not k.startswith(WORDS)}
            for name, value in changed(changes, weights.__getitem__).items():
                weights[name] = value.reshape(weights[name].shape)
            return found.architecture, weights, self.precision == "int8"

        with self._lock, misfits_explained(self._saved.folder):
            if not self._litert:
                model = converted(self.fingerprint, arguments)
                self._litert = LiteRtEncoder(model, found.architecture, self._words(found))
            return self._litert

    def _words(self, found: Pretrained) -> Callable[[Ids], Floats]:
        if not any(name.startswith(WORDS) for name in self._saved.changed_names()):
            return found.words
        changes = {k: v for k, v in self._saved.changes().items() if k.startswith(WORDS)}
        return changed(changes, lambda name: dict(found.weights())[name])[WORDS].__getitem__

    def _runtime(self, dtype: str) -> "Runtime":
        from tf_nli.encoders.sentence_bert import SentenceBert
        from tf_nli.models.runtime import Runtime
        from tf_nli.models.storage import restore

        with self._lock:
            if dtype not in self._built:
                encoder = SentenceBert.of(self._pretrained, dtype) if self._pretrained else None
                self._built[dtype] = Runtime(*restore(self._saved, encoder), self.reading)
            return self._built[dtype]

    @property
    def plain(self) -> "Runtime":
        """The Keras model in float32, which is what gets exported or copied."""
        return self._runtime("float32")

    @property
    def _keras(self) -> "Runtime":
        return self._runtime("float32" if self._on_litert else self.precision)

    @cached_property
    def fingerprint(self) -> str:
        if not (found := self._pretrained):
            return self._keras.fingerprint
        facts = identity(found.source, found.architecture, found.tokenizer)
        return fingerprint(facts, self.precision, self._saved.changes_digest)

    @property
    def thresholds(self) -> tuple[float, float] | None:
        if "thresholds/cuts" not in self._saved.head:
            return None
        low, high = sorted(self._saved.head["thresholds/cuts"].tolist())
        return low, high

    def too_long(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        reader: Any = self._pretrained.tokenizer if self._pretrained else self._keras
        return reader.too_long(texts)

    def encode(self, texts: Sequence[str]) -> Floats:
        if not (self._on_litert and (found := self._pretrained)):
            return self._keras.encode(texts)
        return self._encoder(found).embed(found.tokenizer(texts))

    def encode_clauses(self, passages: Sequence[Sequence[str]]) -> Floats:
        """For each passage its vector and then, if it has several clauses, one for each."""
        if not (self._on_litert and (found := self._pretrained)):
            return self._keras.encode_clauses(passages)
        if found.architecture.pooling != ("mean",):
            raise no_clauses(found.source)
        return self._encoder(found).embed_spans(*found.tokenizer.join_clauses(passages))

    def compare(self, premises: Floats, hypotheses: Floats) -> Floats:
        found = self._in_numpy(premises, hypotheses)
        return found[0] if found else self._keras.compare(premises, hypotheses)

    def score(self, premises: Floats, hypotheses: Floats) -> Floats:
        found = self._in_numpy(premises, hypotheses)
        return found[1] if found else self._keras.score(premises, hypotheses)

    def _in_numpy(self, premises: Floats, hypotheses: Floats) -> tuple[Floats, Floats] | None:
        """Probabilities and scores, if NumPy can run the head."""
        u, v = np.asarray(premises, np.float32), np.asarray(hypotheses, np.float32)
        fit = u.shape[1:] == (self.dimension,) and v.shape in (u.shape, u.shape[1:])
        if not (self._head and fit):  # Keras's runtime says what is wrong with the shapes.
            return None
        probabilities, scores = np.empty((len(u), 3), np.float32), np.empty(len(u), np.float32)
        for start in range(0, len(u), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            logits, score = self._head(u[rows], v if v.ndim == 1 else v[rows])
            probabilities[rows] = p = numpy_ops.softmax(logits)
            scores[rows] = p[:, ENTAILMENT] - p[:, CONTRADICTION] if score is None else score
        return probabilities, scores
