"""A user's yes or no answers, in the one form that the package uses: {query: {text: match}}."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from tf_nli.errors import UserError
from tf_nli.questions.queries import tidy
from tf_nli.tables import Table, match_key, read_table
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
SHEET_COLUMNS = [*COLUMNS, "evidence", "draw"]
TICKS = 3
MATCHES = {
    **dict.fromkeys(("yes", "y", "sì", "sí", "si", "si'", "s", "1", "1.0", "true", "vero"), True),
    **dict.fromkeys(("no", "n", "0", "0.0", "false", "falso"), False),
}


class Answered(dict[str, bool]):
    """One query's answers by text. `draws` holds the `draw` cell of those drawn at random."""

    def __init__(self, answers: Mapping[str, bool], draws: Mapping[str, str]) -> None:
        super().__init__(answers)
        self.draws = draws


class Row(NamedTuple):
    query: str
    text: str
    match: bool | None
    draw: str


def draws_of(answered: Mapping[str, Any]) -> Mapping[str, str]:
    return answered.draws if isinstance(answered, Answered) else {}


def as_labels(sources: LabelsLike, names: Collection[str]) -> Labels:
    """The answers for the queries in `names`. Of two answers for one text, the later counts."""
    found: dict[str, dict[str, Row]] = defaultdict(dict)
    blank: dict[str, set[str]] = defaultdict(set)
    changed = 0
    for source in label_sources(sources):
        table = as_table(source)
        rows = list(read_rows(table, names))
        if all(row.match is None for row in rows) and not isinstance(source, Mapping):
            if rows:
                message = f"{table.source} has no answers; put yes or no under 'match', and save it"
                raise UserError(message, "no-answers", file=table.source)
            if not isinstance(source, pd.DataFrame):
                log.warning("%s has no answers", table.source)
        for row in rows:
            key = match_key(row.text)
            if row.match is not None:
                earlier = found[row.query].get(key, row)
                changed += earlier.match != row.match
                found[row.query][key] = row._replace(draw=row.draw or earlier.draw)
            elif row.draw:
                blank[row.query].add(key)
    if changed:
        log.warning("texts answered both yes and no: %d; the later answer counts", changed)
    if strange := [name for name in found if name not in names]:
        if len(strange) == len(found):
            raise UserError(
                f"the labels are for {listing(strange, 5)}, but the queries are "
                f"{listing(names, 5)}; make the column 'query' match a query's name"
            )
        log.warning("labels for %s are not used, as no query has that name", listing(strange, 5))
    return {
        name: _answered(name, rows.values(), len(blank[name] - rows.keys()))
        for name, rows in found.items()
        if name in names
    }


def _answered(name: str, rows: Collection[Row], skipped: int) -> Answered:
    drawn = [row for row in rows if row.draw]
    # People tick the matches and leave the rest blank. As checks, those would say that all agree.
    if len(drawn) >= TICKS and skipped >= TICKS and all(row.match for row in drawn):
        raise UserError(
            f"{listing([name])} has only yeses and blanks, and a blank is not a no; put no where "
            "the review does not agree, or delete the rows that you skipped",
            "only-yeses",
            query=name,
        )
    return Answered({row.text: bool(row.match) for row in rows}, {r.text: r.draw for r in drawn})


def label_sources(sources: LabelsLike) -> Iterable[Any]:
    return () if sources is None else sources if isinstance(sources, list | tuple) else [sources]


def as_table(source: Any) -> Table:
    if isinstance(source, str | Path):
        return read_table(source, expect=list(COLUMNS))
    if isinstance(source, Mapping) and all(isinstance(v, Mapping) for v in source.values()):
        rows = [
            (name, text, match, draws_of(answered).get(text))
            for name, answered in source.items()
            for text, match in answered.items()
        ]
        source = pd.DataFrame(rows, columns=[*COLUMNS, "draw"], dtype=object)
    if not isinstance(source, pd.DataFrame):
        raise UserError(
            "labels must be a file's path, a DataFrame or {query: {text: True or False}}, "
            f"not this {type(source).__name__}"
        )
    return Table(source, "the labels")


def read_rows(table: Table, names: Collection[str]) -> Iterator[Row]:
    """With one query asked, a row need not name it."""
    only = next(iter(names)) if len(names) == 1 else ""
    optional = {"draw", "query"} if only else {"draw"}
    columns = (cells(table, role, role in optional) for role in (*COLUMNS, "draw"))
    for row, (name, text, match, draw) in enumerate(zip(*columns, strict=True)):
        name = tidy(name if name in names else _unguarded(name)) or only
        if not match.strip():
            if text.strip():
                yield Row(name, _unguarded(text), None, draw.strip())
            continue
        if not name or not text.strip():
            lacking = "text" if name else "query"
            raise UserError(f"{table.where(row)} has an answer but no {lacking}; fill it in")
        if name_key(match) not in MATCHES:
            raise UserError(
                f"{table.where(row)}: {listing([match])} is no answer; write yes, no or nothing"
            )
        yield Row(name, _unguarded(text), MATCHES[name_key(match)], draw.strip())


def cells(table: Table, role: str, optional: bool) -> list[str]:
    for name in COLUMNS.get(role, (role,)):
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
