"""Which sheets of a workbook hold the rows, as against a summary, notes or a filtered copy."""

import logging
from collections.abc import Sequence

from tf_nli.errors import UserError
from tf_nli.tables.cells import listing
from tf_nli.tables.names import is_text_name, name_key
from tf_nli.tables.table import Table
from tf_nli.tables.text_column import text_columns

log = logging.getLogger(__name__)

# A workbook of our answers has its reviews on the first of these sheets, and quotes on the second.
_ANSWER_SHEETS = (("Reviews", "Passages"), ("Recensioni", "Passaggi"))
_NOTES_ROWS = 10  # A sheet of another shape with more rows of prose is no mere note.


def choose_sheets(sheets: dict[str, Table], name: str, expect: Sequence[str]) -> dict[str, Table]:
    if len(sheets) == 1:
        return sheets
    own = [pair[0] for pair in _ANSWER_SHEETS if set(pair) <= set(sheets)]
    chosen = own or _without_copies(sheets, _with_rows(sheets, name, expect))
    others = [title for title in sheets if title not in chosen]
    log.info("%s: reading %s%s", name, listing(chosen), f", not {listing(others)}" * bool(others))
    return {title: table for title, table in sheets.items() if title in chosen}


def _with_rows(sheets: dict[str, Table], name: str, expect: Sequence[str]) -> list[str]:
    keys = {title: set(map(name_key, table.frame)) for title, table in sheets.items()}
    texts = {title: text_columns(table) for title, table in sheets.items()}
    expected = {title: len(keys[title] & set(map(name_key, expect))) for title in sheets}
    named = {t: any(is_text_name(c) or r != "text" for c, r in texts[t].items()) for t in sheets}
    rows = {title: len(table.frame) for title, table in sheets.items()}
    best = max(sheets, key=lambda t: (expected[t], named[t], bool(texts[t]), rows[t]))

    def alike(title: str) -> bool:
        shared = 2 * len(keys[title] & keys[best]) >= len(keys[title] | keys[best])
        if expected[best]:
            return bool(expected[title] or (shared and texts[title]))
        return keys[title] == keys[best] or named[title] or (shared and bool(texts[title]))

    chosen = [title for title in sheets if alike(title)]
    unclear = [t for t in sheets if t not in chosen and texts[t] and not expected[best]]
    if unclear := [
        t for t in unclear if rows[t] > _NOTES_ROWS or (not named[best] and len(keys[t]) > 1)
    ]:
        raise UserError(
            f"{name} may have reviews on {listing(chosen + unclear)}; name each with --sheet",
            "several-sheets",
            **{"file": name, "sheets": chosen + unclear},
        )
    return chosen


def _without_copies(sheets: dict[str, Table], titles: list[str]) -> list[str]:
    def rows(table: Table, columns: Sequence[str]) -> set[tuple[str, ...]]:
        return set(zip(*map(table.texts, columns), strict=True))

    def holds(whole: Table, part: Table) -> bool:
        shared = [column for column in part.frame if column in whole.frame]
        same_texts = set(text_columns(part)) <= set(shared)
        return bool(shared) and same_texts and rows(part, shared) <= rows(whole, shared)

    kept: list[str] = []
    for title in sorted(titles, key=lambda title: -len(sheets[title].frame)):
        if not any(holds(sheets[other], sheets[title]) for other in kept):
            kept.append(title)
    return [title for title in titles if title in kept]
