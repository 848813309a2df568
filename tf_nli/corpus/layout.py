"""A table's reviews as passages: which row each belongs to, and what is encoded for it."""

from array import array
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tf_nli.index.spans import pieces
from tf_nli.passages.framing import Role, framed
from tf_nli.passages.sentences import split
from tf_nli.tables import match_key
from tf_nli.texts import as_texts

SILENT = -1  # The vector of a passage such as "niente", which is neutral to everything.


class Layout:
    """Every passage, in row order.

    Attributes:
        passages: As the writer put them.
        distinct: The texts to encode.
        vector_of: Each passage's position in `distinct`, or SILENT.
        rows: The rows that have text.
        counts: How many passages each of those has.
    """

    def __init__(self, frame: pd.DataFrame, roles: Mapping[Any, Role], folder: Path) -> None:
        """`folder` keeps the passages' places between runs."""
        self._columns = [as_texts(frame[label], f"column '{label}'") for label in roles]
        self._roles = list(roles.values())
        passages: list[str] = []
        distinct: dict[str, int] = {}
        vector_of, counts = array("i"), array("i")
        plain = self._roles == ["text"]  # The usual case needs no framing, and is much faster.
        for cells in zip(*(pieces(column, folder) for column in self._columns), strict=True):
            if plain:
                kept = texts = cells[0]
            else:
                kept, texts = _kept(cells, self._roles)
            passages += kept
            for text in texts:
                vector_of.append(distinct.setdefault(text, len(distinct)) if text else SILENT)
            counts.append(len(kept))
        self.passages, self.distinct = np.array(passages, object), list(distinct)
        self.vector_of = np.array(vector_of, np.int32)
        self.rows = np.flatnonzero(counts)
        self.counts = np.array(counts, np.int32)[self.rows]

    def text(self, row: int) -> str:
        """A row as one text that is read the same with no columns: praise and blame are framed."""
        parts: list[str | None] = []
        for column, role in zip(self._columns, self._roles, strict=True):
            cell = column[row]
            parts += [cell] if role == "text" else [framed(cell[a:b], role) for a, b in split(cell)]
        return "\n".join(part for part in parts if part and part.strip())

    def verdicts(self, answered: Mapping[str, bool]) -> NDArray[np.int8]:
        """For each row with text: 1 where it was answered yes, -1 for no, and otherwise 0."""
        verdicts = np.zeros(len(self.rows), np.int8)
        for match, verdict in ((True, 1), (False, -1)):
            keys = [hash(match_key(text)) for text in answered if answered[text] == match]
            if keys:
                verdicts[np.isin(self._keys, keys).any(0)] = verdict
        return verdicts

    @cached_property
    def _keys(self) -> NDArray[np.int64]:
        """A row is known by its `text`, and if that is framed by its bare cells too."""
        rows = self.rows.tolist()
        forms = [("\n".join([column[row] for column in self._columns]) for row in rows)]
        if set(self._roles) != {"text"}:
            forms.append(self.text(row) for row in rows)
        return np.array([[hash(match_key(text)) for text in form] for form in forms], np.int64)


def _kept(cells: Sequence[list[str]], roles: Sequence[Role]) -> tuple[list[str], list[str]]:
    """A row's passages, and for each the text to encode, which is empty for a SILENT one."""
    read = [
        (piece, framed(piece, role) or "")
        for cell, role in zip(cells, roles, strict=True)
        for piece in cell
    ]
    # A "niente" stays only to be the evidence of a row that has nothing else.
    kept = [pair for pair in read if pair[1]] or read[:1]
    return [piece for piece, _ in kept], [text for _, text in kept]
