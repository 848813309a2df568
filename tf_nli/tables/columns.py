"""Which columns of a table hold the reviews, and where new columns go."""

import logging
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from tf_nli.errors import UserError
from tf_nli.tables.cells import listing
from tf_nli.tables.table import Table
from tf_nli.tables.text_column import Role as Role
from tf_nli.tables.text_column import find_text_columns

log = logging.getLogger(__name__)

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
    """Each text column's role. With none named, those that hold the reviews are found."""
    roles: dict[Any, Role] = {find_column(table, name): "text" for name in as_names(text)}
    declared: dict[Role, Names] = {"praise": praise, "complaint": complaint}
    for role, names in declared.items():
        for name in as_names(names):
            label = find_column(table, name)
            if roles.get(label, "text") not in ("text", role):
                message = f"column '{label}' is named as praise and as complaint; choose one"
                raise UserError(message, "two-roles", column=label)
            roles[label] = role
    if not roles:
        return _detect(table)
    for part in _parts(table) if len(table.origins) > 1 else ():
        if not has_text(part, roles):
            problem = f"has no text in {listing(roles)}; also name its column, one of"
            filled = [label for label in part.frame if has_text(part, [label])]
            raise part.error(problem, "no-text", filled, chosen=list(roles))
    return roles


def has_text(table: Table, labels: Iterable[Any]) -> bool:
    """Whether some cell has a letter, as no column of numbers or dates does."""
    cells = (cell for label in labels for cell in table.frame[label] if isinstance(cell, str))
    return any(character.isalpha() for cell in cells for character in cell)


def _parts(table: Table) -> Iterator[Table]:
    """The rows of each file or sheet, whose text columns may differ."""
    start = 0
    for origin in table.origins:
        if rows := len(origin.numbers):
            yield replace(table, frame=table.frame.iloc[start : start + rows], source=origin.name)
        start += rows


def _detect(table: Table) -> dict[Any, Role]:
    for label in table.frame.columns[table.frame.columns.duplicated()]:
        find_column(table, label)
    roles: dict[Any, Role] = {}
    unread: list[Any] = []
    for part in (len(table.origins) > 1 and list(_parts(table))) or [table]:
        found, prose = find_text_columns(part)
        roles |= {label: found[label] for label in found if roles.get(label, "text") == "text"}
        unread += prose
    read = [listing([label]) + f" as {role}" * (role != "text") for label, role in roles.items()]
    unread = [label for label in dict.fromkeys(unread) if label not in roles]
    others = f", and not from {listing(unread)}; --text-column chooses" if unread else ""
    log.info("Reading the text from %s%s", " and ".join(read), others)
    return roles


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
