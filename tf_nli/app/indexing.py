"""Indexing in the background, in growing random samples, so that answers come early."""

import logging
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tf_nli.corpus import Corpus
from tf_nli.errors import UserError
from tf_nli.index.vectors import Index
from tf_nli.interfaces import VectorModel

log = logging.getLogger(__name__)

FIRST_ROWS, GROWTH = 150, 3


class _StoppedError(Exception):
    pass


class Indexing:
    """`corpus` is the largest sample that is ready, and in the end the whole table.

    The index keeps every block of texts, so `start` goes on from where `stop` left off.
    """

    def __init__(
        self, model: VectorModel, frame: pd.DataFrame, columns: list[str], index: str | Path | None
    ) -> None:
        self._model, self._frame, self.columns = model, frame, columns
        self._index, self._counted_at = Index(model, index, self._count), 0.0
        self._order = np.random.default_rng(0).permutation(len(frame))
        self._thread, self._stopping = threading.Thread(), threading.Event()
        self._encoded, self._rate = 0, 0.0  # Texts since the last sample, and texts a second.
        self.corpus: Corpus | None = None
        self.error: str | None = None

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    @property
    def ready(self) -> int:
        return len(self.corpus or ())

    @property
    def complete(self) -> bool:
        return self.ready == len(self._frame)

    def progress(self) -> tuple[float, float | None]:
        """The share of the rows that is done, and the seconds left once those can be guessed."""
        corpus = self.corpus
        if corpus is None:
            return 0.0, None
        texts_a_row = max(corpus.distinct, 1) / len(corpus)
        rows = min(len(corpus) + self._encoded / texts_a_row, len(self._frame))
        left = (len(self._frame) - rows) * texts_a_row / self._rate if self._rate else None
        return rows / len(self._frame), left

    def start(self) -> None:
        self._stopping.clear()
        if not self.running:
            self.error, self._thread = None, threading.Thread(target=self._work, daemon=True)
            self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def wait(self, seconds: float | None = None) -> None:
        if self.running:
            self._thread.join(seconds)

    def _count(self, texts: int) -> None:
        if threading.current_thread() is not self._thread:  # A question's own texts.
            return
        now = time.monotonic()
        rate, self._counted_at = texts / max(now - self._counted_at, 1e-6), now
        self._rate += (rate - self._rate) * (0.1 if self._rate else 1)
        self._encoded += texts
        if self._stopping.is_set():
            raise _StoppedError

    def _work(self) -> None:
        try:
            while not self.complete and not self._stopping.is_set():
                rows = np.sort(self._order[: max(FIRST_ROWS, GROWTH * self.ready)])
                sample = self._frame.iloc[rows]
                self._counted_at = time.monotonic()
                corpus = Corpus(self._model, sample, text=self.columns, index=self._index)
                self.corpus, self._encoded = corpus, 0
        except _StoppedError:
            pass
        except Exception as error:  # The page must say so, or it would wait for ever.
            log.error("indexing failed: %s", error, exc_info=not isinstance(error, UserError))
            self.error = "index_failed"
