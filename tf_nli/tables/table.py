"""A table that remembers where its rows came from, and what its file kept from view."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import pyarrow as pa

from tf_nli.errors import UserError
from tf_nli.tables.cells import cell_text, is_missing, listing
from tf_nli.tables.names import name_key

# Arrow keeps a million texts in one buffer, not in a million Python objects.
TEXT = pd.StringDtype("pyarrow")


@dataclass(frozen=True)
class Origin:
    """A run of rows from one file or sheet."""

    name: str
    unit: str  # What `numbers` count: line, row or record.
    numbers: Sequence[int]


@dataclass(frozen=True)
class Privacy:
    """What an input keeps from view, and so its outputs must too."""

    private: bool = False  # Not everyone may read the file.
    hidden_rows: frozenset[Hashable] = field(default=frozenset(), repr=False)  # Index labels.
    hidden_columns: frozenset[Hashable] = frozenset()


PUBLIC = Privacy()


@dataclass(frozen=True)
class Table:
    """Text formats give exact strings, "" where empty. The others keep their values' types."""

    frame: pd.DataFrame
    source: str
    origins: tuple[Origin, ...] = field(default=(), repr=False)
    privacy: Privacy = PUBLIC
    questions: Mapping[str, str] = field(default_factory=dict)  # A survey's, by column.

    def where(self, row: int) -> str:
        """The place in the user's file of a row counted from 0, such as "pairs.csv, line 12"."""
        rest = row
        for origin in self.origins:
            if rest < len(origin.numbers):
                return f"{origin.name}, {origin.unit} {origin.numbers[rest]}"
            rest -= len(origin.numbers)
        return f"{self.source}, row {row + 1}"

    def texts(self, column: str) -> list[str]:
        return [cell_text(value) for value in self.frame[self.column(column)].tolist()]

    def column(self, name: str) -> str:
        """The column that a user means by `name`, whatever its case and padding."""
        if name in self.frame.columns:
            return name
        key = name_key(name)
        found = [column for column in self.frame.columns if name_key(str(column)) == key]
        found = found or [c for c, question in self.questions.items() if name_key(question) == key]
        if len(found) == 1:
            return found[0]
        problem = f"has {'no single' if found else 'no'} column {listing([name])}; choose among"
        raise self.error(problem, "no-column", found or self.frame.columns, column=name)

    def error(self, problem: str, code: str, columns: Any, **values: object) -> UserError:
        """An error that ends with the columns to choose from."""
        message = f"{self.source} {problem} {listing(columns)}"
        return UserError(message, code, file=self.source, columns=list(columns), **values)


def text_series(texts: pa.Array | pa.ChunkedArray) -> pd.Series:
    return pd.Series(pd.arrays.ArrowStringArray(texts.cast(pa.large_string())), copy=False)


def typed_series(values: Sequence[Any]) -> pd.Series:
    """pandas's own inference would turn long ids into floats as soon as one is missing."""
    types = set(map(type, values))
    if types <= {str, type(None)}:
        return text_series(pa.array(values, pa.large_string()))
    if types in ({float}, {bool}) or (types == {int} and max(map(abs, values)) < 2**63):
        return pd.Series(values)
    return pd.Series(values, dtype=object)


def stack(parts: Sequence[pd.Series]) -> pd.Series:
    """For parts of several types, `pd.concat` would find a common one and round long ids."""
    if len({part.dtype for part in parts}) == 1:
        return pd.concat(parts, ignore_index=True)
    values = (value for part in parts for value in part.tolist())
    return typed_series([None if is_missing(value) else value for value in values])
