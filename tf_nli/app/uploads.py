"""The files that visitors have open. All of it is a cache, which a page can fill again."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from tf_nli.app.choices import TABLE_CHOICES, Setup, digest, recall, set_up, visible_columns
from tf_nli.app.indexing import Indexing
from tf_nli.app.problems import Json, refusal
from tf_nli.app.sources import SAMPLES, Source, sent_file
from tf_nli.errors import UserError
from tf_nli.interfaces import VectorModel
from tf_nli.tables import Table
from tf_nli.tables.cells import listing

MOST_FILES, MOST_EACH, MOST_BYTES = 30, 4, 2 << 30
_WORKING_SIZE = 8  # Passages, scores and answers take about this many times a table's bytes.

Value = TypeVar("Value")


class Recent(Generic[Value]):
    """The values last asked for. Its owner holds a lock."""

    def __init__(self, most: int) -> None:
        self._most = most
        self.values: dict[Hashable, Value] = {}

    def get(self, key: Hashable, make: Callable[[], Value]) -> Value:
        value = self.values.pop(key) if key in self.values else make()
        self.values = dict([*self.values.items(), (key, value)][-self._most :])
        return value


class Upload:
    """One visitor's file. Each request says how to read it, so her tabs cannot mix that up."""

    def __init__(self, source: Source, model: VectorModel, index: str | Path | None) -> None:
        self.source, self._model, self._index = source, model, index
        self.lock, self.size = threading.RLock(), source.size
        self._tables, self._setups = Recent[Table](2), Recent[Setup](3)
        self._indexings = Recent[Indexing](2)
        self.results, self.answers = Recent[Json](200), Recent[object](3)
        self.searches = Recent[object](2)

    def open(self, choices: Json | None, earlier: list[Json]) -> Json:
        """What the page shows of the file. With no `choices`, those for a like file are taken."""
        with self.lock:
            shape = None
            if choices is None:
                choices, shape = recall(self.setup, earlier)
            setup = self.setup(choices)
            table, codes = setup.table, {problem["code"] for problem in setup.problems}
            sheets = self._sheets if table or codes & {"several-sheets", "no-sheet"} else []
            read = [origin.name for origin in table.origins] if table else []
            return setup.describe() | {
                "name": self.source.name,
                "choices": choices,
                "sheets": [[s, any(n.endswith(listing([s])) for n in read)] for s in sheets],
                "shape": shape or digest(table and sorted(visible_columns(table))),
                "reading": self.reading(choices),
                "progress": self.indexing(choices).progress() if setup.roles else None,
            }

    def setup(self, choices: Json) -> Setup:
        with self.lock:
            key = digest(sorted(choices.items()))
            return self._setups.get(key, lambda: set_up(self._table, choices))

    def reading(self, choices: Json) -> str:
        """Equal for choices that give the same reviews."""
        roles = list(self.setup(choices).roles.items())
        return digest(self.source.digest, [choices.get(key) for key in TABLE_CHOICES], roles)

    def indexing(self, choices: Json) -> Indexing:
        """A new one starts by itself, and stops any other of this file."""
        setup = self.setup(choices)

        def started() -> Indexing:
            if setup.table is None or not setup.roles:
                raise refusal("no-text-column", file=self.source.name)
            self.stop()
            self.answers.values.clear()
            indexing = Indexing(self._model, setup.table, setup.roles, self._index)
            indexing.start()
            return indexing

        with self.lock:
            return self._indexings.get(self.reading(choices), started)

    def stop(self) -> None:
        for indexing in self._indexings.values.values():
            indexing.stop()

    @cached_property
    def _sheets(self) -> list[str]:
        return self.source.sheets()

    def _table(self, choices: Json) -> Table:
        given = {key: choices[key] for key in TABLE_CHOICES if choices.get(key) is not None}
        if (skipped := given.pop("skip_sheets", None)) is not None:
            if "_sheets" not in vars(self):
                self._check_limits()
            if self._sheets:
                given["sheet"] = tuple(title for title in self._sheets if title not in skipped)
                if not given["sheet"]:
                    raise refusal("no-sheet", file=self.source.name)
        options = replace(self.source.options, **given)
        table = self._tables.get(repr(options), lambda: self.source.read(options))
        held = _WORKING_SIZE * int(table.frame.memory_usage(deep=True).sum())
        self.size = max(self.size, self.source.size + held)
        return table

    def _check_limits(self) -> None:
        try:
            self._table({})
        except UserError as error:
            if error.code not in ("several-sheets", "header-unclear", "no-header", "no-rows"):
                raise


class Uploads:
    """A visitor is a random token. Past the limits, the file longest unused is forgotten."""

    def __init__(self, model: VectorModel, index: str | Path | None, start: Source | None) -> None:
        self._model, self._index, self._lock = model, index, threading.Lock()
        self._common = {k: sent_file(path.name, path.read_bytes()) for k, path in SAMPLES.items()}
        self._common |= {"start": start} if start else {}
        self._open: dict[tuple[str, str], Upload] = {}
        self.start = start

    def add(self, visitor: str, source: Source) -> str:
        self._find(visitor, source.digest, source)
        return source.digest

    def find(self, visitor: str, key: str) -> Upload:
        return self._find(visitor, key, self._common.get(key))

    def forget(self, visitor: str) -> None:
        with self._lock:
            for key in [key for key in self._open if key[0] == visitor]:
                self._open.pop(key).stop()

    def close(self) -> None:
        for visitor, _ in list(self._open):
            self.forget(visitor)

    def _find(self, visitor: str, key: str, source: Source | None) -> Upload:
        with self._lock:
            if (upload := self._open.pop((visitor, key), None)) is None:
                if source is None:
                    raise refusal("file-gone")
                upload = Upload(source, self._model, self._index)
            self._open[visitor, key] = upload
            for own in [each for each in self._open if each[0] == visitor][:-MOST_EACH]:
                self._open.pop(own).stop()
            while len(self._open) > MOST_FILES or (
                len(self._open) > 1 and sum(u.size for u in self._open.values()) > MOST_BYTES
            ):
                self._open.pop(next(iter(self._open))).stop()
            return upload
