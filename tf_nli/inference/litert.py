"""A Sentence-BERT encoder on LiteRT.

A batch holds texts of one exact length. Nothing is padded or masked, and no operation mixes two
texts, so a text's vector is the same to the last bit whatever is encoded beside it.
"""

from collections.abc import Callable, Iterator, Sequence
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.encoders.checkpoint import Architecture
from tf_nli.encoders.tokenizers import Ids, Spans
from tf_nli.formulas import numpy_ops
from tf_nli.formulas.pooling import pool
from tf_nli.interfaces import Floats
from tf_nli.native_logs import native_logs_held
from tf_nli.parallel import on_every_core

TOKENS_AT_ONCE = 384  # Enough to repay reading the weights, and few enough to stay in the cache.
Batch = NDArray[np.intp]


def available() -> bool:
    try:
        import ai_edge_litert.interpreter  # noqa: F401
    except (ImportError, OSError):
        return False
    return True


def equal_lengths(lengths: Sequence[int]) -> Iterator[Batch]:
    """Positions in batches of one length, longest first, so that the cores finish together."""
    found = np.asarray(lengths, int)
    for length in np.unique(found)[::-1]:
        same = np.flatnonzero(found == length)
        yield from np.array_split(same, -(-len(same) // max(1, TOKENS_AT_ONCE // length)))


class LiteRtEncoder:
    """`model` is from `convert`, and `words` gives rows of the word table. Threads may share it."""

    def __init__(self, model: bytes, shape: Architecture, words: Callable[[Ids], Floats]) -> None:
        self._model, self._shape, self._words = model, shape, words
        self._idle: SimpleQueue[Any] = SimpleQueue()
        with native_logs_held():  # The first one announces itself.
            self._idle.put(self._interpreter())

    def embed(self, rows: Sequence[Ids]) -> Floats:
        """A vector for each text's ids."""
        modes = self._shape.pooling
        vectors = np.empty((len(rows), self._shape.width * len(modes)), np.float32)

        def keep(batch: Batch, states: Floats) -> None:
            vectors[batch] = np.hstack([_pooled(mode, states) for mode in modes])

        self._run(rows, keep)
        return numpy_ops.normalize(vectors) if self._shape.normalize else vectors

    def embed_spans(self, rows: Sequence[Ids], spans: Spans) -> Floats:
        """The mean state in each span, from what `Tokenizer.join_clauses` gives."""
        vectors = np.empty((len(spans), self._shape.width), np.float32)
        bounds = np.searchsorted(spans[:, 0], np.arange(len(rows) + 1)).tolist()
        tokens = spans[:, 1:].tolist()

        def keep(batch: Batch, states: Floats) -> None:
            for text, own in zip(batch.tolist(), states, strict=True):
                for span in range(bounds[text], bounds[text + 1]):
                    own[slice(*tokens[span])].sum(0, out=vectors[span])

        self._run(rows, keep)
        vectors /= np.diff(spans[:, 1:]).astype(np.float32)
        return numpy_ops.normalize(vectors) if self._shape.normalize else vectors

    def _run(self, rows: Sequence[Ids], keep: Callable[[Batch, Floats], None]) -> None:
        def run(batch: Batch) -> None:
            keep(batch, self._states(self._words(np.stack([rows[i] for i in batch]))))

        on_every_core(run, list(equal_lengths([len(row) for row in rows])))

    def _states(self, words: Floats) -> Floats:
        try:
            interpreter, given, found = ready = self._idle.get_nowait()
        except Empty:
            interpreter, given, found = ready = self._interpreter()
        interpreter.resize_tensor_input(given, words.shape)
        interpreter.allocate_tensors()
        interpreter.set_tensor(given, words)
        interpreter.invoke()
        states = interpreter.get_tensor(found).reshape(words.shape)
        self._idle.put(ready)
        return states

    def _interpreter(self) -> tuple[Any, int, int]:
        """One of a single thread, and the numbers of its input and its output."""
        from ai_edge_litert.interpreter import Interpreter

        interpreter = Interpreter(model_content=self._model, num_threads=1)
        interpreter.allocate_tensors()
        (given,), (found,) = interpreter.get_input_details(), interpreter.get_output_details()
        return interpreter, given["index"], found["index"]


def _pooled(mode: str, states: Floats) -> Floats:
    return pool(numpy_ops, mode, states, np.ones(states.shape[:2], bool))
