"""A user's yes or no answers, in the one form that the package uses: {query: {text: match}}."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from tf_nli.errors import UserError
from tf_nli.questions.queries import tidy
from tf_nli.tables import Table, check_output, match_key, read_table
from tf_nli.tables.cells import cell_text, listing, looks_like_formula
from tf_nli.tables.names import name_key

log = logging.getLogger(__name__)

Labels = dict[str, dict[str, bool]]
Source: TypeAlias = str | Path | pd.DataFrame | Mapping[str, Mapping[str, Any]]
LabelsLike: TypeAlias = Source | Sequence[Source] | None

COLUMNS = {
    "query": ("query", "domanda"),
    "text": ("text", "testo", "review", "recensione"),
    "match": ("match", "risposta"),
}
_MATCHES = {
    **dict.fromkeys(("yes", "y", "sì", "sí", "si", "si'", "s", "1", "1.0", "true", "vero"), True),
    **dict.fromkeys(("no", "n", "0", "0.0", "false", "falso"), False),
}


def as_labels(sources: LabelsLike, names: Collection[str]) -> Labels:
    """The answers for the queries in `names`. Of two answers for one text, the later counts."""
    found: dict[str, dict[str, tuple[str, bool]]] = {}
    changed = 0
    for source in _several(sources):
        for name, text, match in _answers(_as_table(source), names):
            earlier, key = found.setdefault(name, {}), match_key(text)
            changed += key in earlier and earlier[key][1] != match
            earlier[key] = text, match
    if changed:
        log.warning("texts answered both yes and no: %d; the later answer counts", changed)
    if strange := [name for name in found if name not in names]:
        if len(strange) == len(found):
            raise UserError(
                f"the labels are for {listing(strange, 5)}, but the queries are "
                f"{listing(names, 5)}; make the column 'query' match a query's name"
            )
        log.warning("labels for %s are not used, as no query has that name", listing(strange, 5))
    return {name: dict(found[name].values()) for name in found if name in names}


def check_replaceable(path: str | Path, kept: Labels) -> None:
    """A person's answers cannot be computed again, so a file may lose none that `kept` lacks."""
    check_output(path)
    file = Path(path).expanduser()
    if str(path) == "-" or not file.exists() or not file.stat().st_size:
        return
    safe = {(name, match_key(text), kept[name][text]) for name in kept for text in kept[name]}
    with suppress(UserError):
        if all((n, match_key(text), m) in safe for n, text, m in _answers(_as_table(file), ())):
            return
    raise UserError(f"{path} may hold answers that would be lost; write to a new file")


def _several(sources: LabelsLike) -> Iterable[Any]:
    return () if sources is None else sources if isinstance(sources, list | tuple) else [sources]


def _as_table(source: Any) -> Table:
    if isinstance(source, str | Path):
        return read_table(source, expect=list(COLUMNS))
    if isinstance(source, Mapping) and all(isinstance(v, Mapping) for v in source.values()):
        rows = [(name, *answer) for name in source for answer in source[name].items()]
        source = pd.DataFrame(rows, columns=list(COLUMNS), dtype=object)
    if not isinstance(source, pd.DataFrame):
        raise UserError(
            "labels must be a file's path, a DataFrame or {query: {text: True or False}}, "
            f"not this {type(source).__name__}"
        )
    return Table(source, "the labels")


def _answers(table: Table, names: Collection[str]) -> Iterator[tuple[str, str, bool]]:
    """With one query asked, a row need not name it."""
    only = next(iter(names)) if len(names) == 1 else ""
    cells = (_cells(table, role, optional=role == "query" and bool(only)) for role in COLUMNS)
    for row, (name, text, match) in enumerate(zip(*cells, strict=True)):
        if not match.strip():
            continue
        name = tidy(name if name in names else _unguarded(name)) or only
        if not name or not match_key(text):
            lacking = "text" if name else "query"
            raise UserError(f"{table.where(row)} has an answer but no {lacking}; fill it in")
        if name_key(match) not in _MATCHES:
            raise UserError(
                f"{table.where(row)}: {listing([match])} is no answer; write yes, no or nothing"
            )
        yield name, _unguarded(text), _MATCHES[name_key(match)]


def _cells(table: Table, role: str, optional: bool) -> list[str]:
    for name in COLUMNS[role]:
        for position, column in enumerate(table.frame.columns):
            if name_key(str(column)) == name:
                return [cell_text(value) for value in table.frame.iloc[:, position].tolist()]
    if optional:
        return [""] * len(table.frame)
    raise UserError(
        f"{table.source} has no column '{role}'; labels need query, text and match (yes or no)"
    )


def _unguarded(cell: str) -> str:
    """Without the apostrophe that kept Excel from reading it as a formula."""
    return cell[1:] if cell.startswith("'") and looks_like_formula(cell[1:]) else cell
