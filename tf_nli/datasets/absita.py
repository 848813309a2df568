"""ABSITA: Italian hotel sentences with a 0/1 column for each aspect and polarity."""

import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tf_nli.datasets.labels import label_key
from tf_nli.datasets.pair_tables import HYPOTHESIS, column_key
from tf_nli.errors import UserError
from tf_nli.tables import ReadOptions, Table, read_table

log = logging.getLogger(__name__)

HALVES = ("all", "development", "report")
COLUMNS = ("sentence_id", "sentence")
_FLAG = re.compile(r"(.+)(presence|positive|negative)")
_TRUTH = dict.fromkeys(("1", "true", "vero", "yes", "si"), True)
_TRUTH |= dict.fromkeys(("0", "false", "falso", "no"), False)
_DETECT = ReadOptions()


@dataclass(frozen=True, eq=False)
class Absita:
    """Sentences, their ids as written, and the gold flags by name, as `cleanliness_positive`.

    >>> absita = Absita(["Stanza pulita"], ["1"], {"cleanliness_positive": np.array([True])})
    >>> absita.flags("cleanliness_positive").tolist()
    [True]
    """

    texts: Sequence[str] = field(repr=False)
    ids: Sequence[str] = field(repr=False)
    gold: Mapping[str, NDArray[np.bool_]] = field(repr=False)
    name: str = "absita"
    dropped: int = 0

    def __len__(self) -> int:
        return len(self.texts)

    def flags(self, name: str) -> NDArray[np.bool_]:
        for column, flags in self.gold.items():
            if column_key(column) == column_key(name):
                return flags
        raise UserError(
            f"{self.name} has no gold column '{name}'; it has {', '.join(self.gold)}. "
            "Name each query after the column that answers it"
        )

    def take(self, rows: NDArray[np.intp]) -> "Absita":
        return Absita(
            [self.texts[row] for row in rows],
            [self.ids[row] for row in rows],
            {column: flags[rows] for column, flags in self.gold.items()},
            self.name,
            self.dropped,
        )

    def half(self, half: str) -> "Absita":
        """Even ids are for development and odd ids for reporting, so that choices do not leak."""
        if half not in HALVES:
            raise UserError(f"half must be one of {', '.join(HALVES)}, not {half!r}")
        if half == "all":
            return self
        odd = []
        for written in self.ids:
            if not (number := re.fullmatch(r"\d*(\d)(?:[.,]0{1,2})?", written)):
                raise UserError(
                    f"{self.name} has the sentence_id {written[:40]!r}, which is neither even nor "
                    "odd; restore the ids as plain whole numbers, or leave out --half"
                )
            odd.append(int(number[1]) % 2 == 1)
        rows = np.flatnonzero(np.array(odd) == (half == "report"))
        if not len(rows):
            raise UserError(f"{self.name} has no row in the {half} half; leave out --half")
        return self.take(rows)


def is_absita(table: Table) -> bool:
    keys = {column_key(column) for column in table.frame}
    if keys & set(map(column_key, HYPOTHESIS)):
        return False
    return bool(keys & set(map(column_key, COLUMNS))) and any(map(_FLAG.fullmatch, keys))


def _flags(table: Table, column: str, rows: NDArray[np.intp]) -> NDArray[np.bool_]:
    values = table.texts(column)
    meanings = {value: _TRUTH.get(label_key(value)) for value in set(values)}
    for row in rows.tolist():
        if meanings[values[row]] is None:
            raise UserError(f"{table.where(row)}: {column} is {values[row][:40]!r}; make it 0 or 1")
    return np.array([meanings[values[row]] for row in rows], bool)


def table_absita(table: Table) -> Absita:
    columns = {column_key(column): str(column) for column in table.frame}
    gold = {f"{m[1]}_{m[2]}": columns[m[0]] for m in map(_FLAG.fullmatch, columns) if m}
    if "sentence" not in columns or not gold:
        raise UserError(
            f"{table.source} is not laid out like ABSITA; it needs a column 'sentence' and "
            "0/1 columns such as cleanliness_positive"
        )
    texts = table.texts(columns["sentence"])
    ids = table.texts(columns["sentenceid"]) if "sentenceid" in columns else [""] * len(texts)
    written = np.array([bool(text.strip()) for text in texts], bool)
    flagged = np.any([[bool(v.strip()) for v in table.texts(c)] for c in gold.values()], axis=0)
    rows, lost = np.flatnonzero(written), np.flatnonzero(flagged & ~written)
    if not len(rows):
        raise UserError(f"{table.source} has no sentence to score; check the file")
    if len(lost):
        first = table.where(int(lost[0]))
        log.warning("rows dropped for an empty sentence: %d (first: %s)", len(lost), first)
    return Absita(
        texts=[texts[row] for row in rows],
        ids=[ids[row].strip() for row in rows],
        gold={name: _flags(table, column, rows) for name, column in gold.items()},
        name=table.source,
        dropped=len(lost),
    )


def load_absita(path: str | Path, options: ReadOptions = _DETECT) -> Absita:
    """Reads the published CSV, or any table with a `sentence` column and such flags.

    >>> load_absita("absita_2018_test.csv").flags("cleanliness_positive")  # doctest: +SKIP
    """
    return table_absita(read_table(path, options, COLUMNS))
