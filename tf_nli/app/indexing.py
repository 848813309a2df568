"""Indexing in the background, in growing random samples, so that answers come early."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tf_nli.app.problems import Json, as_problem, coded
from tf_nli.corpus import Corpus
from tf_nli.index.sources import Vectors
from tf_nli.index.vectors import Index
from tf_nli.interfaces import VectorModel
from tf_nli.tables import Table
from tf_nli.tables.columns import Role
from tf_nli.tables.reviews import Reviews

FIRST_ROWS, GROWTH = 600, 4


@dataclass(frozen=True)
class Sample:
    """The rows that `--sample` would take, by their position in the table."""

    corpus: Corpus
    rows: NDArray[np.intp]


class _StoppedError(Exception):
    pass


class _WatchedIndex(Index):
    on_add: Callable[[int], None]

    def add(self, texts: Sequence[str], clauses: bool = False) -> Vectors:
        self.on_add(len(texts))
        return super().add(texts, clauses)


class Indexing:
    """`sample` is the largest that is ready, and in the end the whole table.

    The index keeps every block of texts, so `start` goes on from where `stop` left off.
    """

    def __init__(
        self, model: VectorModel, table: Table, roles: dict[str, Role], index: str | Path | None
    ) -> None:
        self._model, self._table, self.total = model, table, len(table.frame)
        self._named = Reviews(table, roles, self.total).named()
        self._index = _WatchedIndex(model, index, self._committed)
        self._index.on_add = self._expect
        self._thread, self._stopping = threading.Thread(), threading.Event()
        self._changed = threading.Condition()
        self._target, self._texts, self._encoded = 0, 1, 0  # Of the sample in the making.
        self._done, self._began = 0.0, (0.0, 0.0)
        self._problem: Json | None = None
        self.sample: Sample | None = None
        self.running = False
        self.paused = threading.Lock()  # Whoever holds it has the processor to itself.

    @property
    def ready(self) -> int:
        return len(self.sample.rows) if self.sample else 0

    def progress(self) -> Json:
        """`done` is a share that never falls, and `seconds` a guess of the time left."""
        with self._changed:
            began, before = self._began
            spent, gained = time.monotonic() - began, self._done - before
            return {
                "rows": self.ready,
                "total": self.total,
                "running": self.running and not self._stopping.is_set(),
                "done": self._done,
                "seconds": spent * (1 - self._done) / gained if gained > 0 and spent > 5 else None,
                "problem": self._problem,
            }

    def start(self) -> None:
        with self._changed:
            self._stopping.clear()
            if not self.running and self.ready < self.total:
                self.running, self._problem = True, None
                self._began = time.monotonic(), self._done
                self._thread = threading.Thread(target=self._work, daemon=True)
                self._thread.start()

    def stop(self) -> None:
        self._stopping.set()

    def wait(self, rows: int, seconds: float) -> None:
        """Until that many rows are ready, or no more will be."""
        with self._changed:
            self._changed.wait_for(lambda: self.ready >= rows or not self.running, seconds)

    def _expect(self, texts: int) -> None:
        if threading.current_thread() is self._thread:
            known = self.sample.corpus.distinct if self.sample else 0
            self._texts = max(texts - known, self._target - self.ready) + self._encoded

    def _committed(self, texts: int) -> None:
        if threading.current_thread() is not self._thread:  # A question's own texts.
            return
        self._encoded += texts
        rows = self.ready + (self._target - self.ready) * min(self._encoded / self._texts, 1)
        self._done = max(self._done, rows / self.total)
        with self.paused:
            if self._stopping.is_set():
                raise _StoppedError

    def _work(self) -> None:
        order = np.random.default_rng(0).permutation(self.total)
        while True:
            sample, problem = self.sample, None
            try:
                sample = self._grown(order)
            except _StoppedError:
                pass
            except Exception as error:  # The page must say so, or it would wait for ever.
                problem = as_problem(error)
            with self._changed:
                self.sample, self._problem = sample, problem
                self._done = max(self._done, self.ready / self.total)
                self.running = not (problem or self._stopping.is_set() or self.ready == self.total)
                self._changed.notify_all()
                if not self.running:
                    return

    def _grown(self, order: NDArray[np.intp]) -> Sample:
        known = self.sample and not self.sample.corpus.encoded  # The index has met this file.
        size = max(FIRST_ROWS, self.ready * GROWTH ** (3 if known else 1))
        self._target, self._encoded = self.total if 1.5 * size > self.total else size, 0
        rows, table = np.sort(order[: self._target]), self._table
        if len(rows) < self.total:
            table = replace(table, frame=table.frame.iloc[rows], origins=())
        with coded("index-failed"):
            return Sample(Corpus(self._model, table, index=self._index, **self._named), rows)
