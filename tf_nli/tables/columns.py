"""Which columns of a table hold the reviews, and where new columns go."""

import logging
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import Any, Literal

import pandas as pd

from tf_nli.errors import UserError
from tf_nli.tables.table import Table
from tf_nli.tables.text_column import find_text_column

log = logging.getLogger(__name__)

Role = Literal["text", "praise", "complaint"]
Names = Hashable | Iterable[Hashable] | None


def as_names(names: Names) -> list[Any]:
    if names is None:
        return []
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def find_column(table: Table, name: Hashable) -> Any:
    """A DataFrame's labels need be neither strings nor distinct, as a file's are."""
    label = name if name in table.frame.columns else table.column(str(name))
    if list(table.frame.columns).count(label) != 1:
        raise UserError(f"{table.source} has no single column '{name}'; rename its columns")
    return label


def choose_columns(
    table: Table, text: Names = None, praise: Names = None, complaint: Names = None
) -> dict[Any, Role]:
    """Each text column's role. With none named, the one that holds the reviews is found."""
    roles: dict[Any, Role] = {find_column(table, name): "text" for name in as_names(text)}
    declared: dict[Role, Names] = {"praise": praise, "complaint": complaint}
    for role, names in declared.items():
        for name in as_names(names):
            label = find_column(table, name)
            if roles.get(label, "text") not in ("text", role):
                raise UserError(f"column '{label}' is named as praise and as complaint; choose one")
            roles[label] = role
    return roles or {_detect(table): "text"}


def _detect(table: Table) -> Any:
    labels = {str(label): find_column(table, label) for label in table.frame.columns}
    frame = table.frame[list(labels.values())].set_axis(list(labels), axis=1)
    return labels[find_text_column(Table(frame, table.source))]


def add_columns(frame: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """`frame`, then `columns`. Namesakes, as in an output read again, give way with a warning."""
    if replaced := [name for name in columns if name in frame.columns]:
        shown = ", ".join(f"'{name}'" for name in replaced[:5])
        more = f" and {len(replaced) - 5} more" if len(replaced) > 5 else ""
        log.warning("the new answers replace the input's columns %s%s in the output", shown, more)
    # Aligning on the user's index would fail where it repeats.
    old = frame.drop(columns=replaced).reset_index(drop=True)
    new = pd.DataFrame(columns, copy=False)
    return pd.concat([old, new], axis=1).set_axis(frame.index)


def free_name(name: str, taken: Collection[Hashable]) -> str:
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name} ({number})"
    return candidate
