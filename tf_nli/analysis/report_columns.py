"""Finding the rating, date and group columns of a raw export, so that a report needs no flags."""

import logging
import re
from collections.abc import Collection, Iterator
from typing import Any, Literal, TypeAlias

from tf_nli.analysis.comparisons import SMALLEST_GROUP
from tf_nli.analysis.groups import By, Groups, group_months, group_rows
from tf_nli.analysis.ratings import RatingsLike, read_rating, read_ratings
from tf_nli.analysis.summarizing import Columns
from tf_nli.errors import UserError
from tf_nli.tables import Table, find_date_column
from tf_nli.tables.cells import cell_text, listing
from tf_nli.tables.names import words

log = logging.getLogger(__name__)

Off: TypeAlias = Literal[False]

SAMPLE = 500
READABLE = 0.8  # The least share of a rating column's filled cells that are ratings.

_RATING = re.compile(
    r"\b(stars?|stell[ae]|sterne|ratings?|voto|score|punteggio|valutazione|giudizio|bewertung|nps"
    r"|csat|overall|satisf\w+|soddisf\w+|recommend\w*|consiglier\w+|raccomand\w+)\b"
)
# A hotel's own stars, a count of ratings or another model's score is not the writer's verdict.
_NOT_RATING = re.compile(
    r"\b(count|number|num|numero|avg|average|mean|medi[ao]|helpful\w*|util\w+|sentiment|confidence"
    r"|effort|categor\w+|class\w*|id)\b|\b(hotel|albergo|struttura) (stars?|stelle)\b"
    r"|\bstelle (hotel|albergo|struttura)\b"
)
_WHOLE = frozenset(
    """overall total totale generale complessivo complessiva review reviewer recensione user utente
    your il tuo star stars stelle stella rating ratings voto score punteggio valutazione value nps
    csat giudizio satisfaction soddisfazione 0 1 5 10 out su""".split()  # noqa: SIM905
)
# Places and things only: a page that is forwarded should rank no person unasked.
_GROUP = re.compile(
    r"(?:(?:name|nome) )?(?:hotel|albergo|struttura|property|company|azienda|societ[aà]|brand"
    r"|marca|marchio|store|shop|negozio|punto vendita|branch|filiale|sede|location|restaurant"
    r"|ristorante|product|prodotto|app|course|corso|airline|compagnia|bank|banca|department"
    r"|reparto|channel|canale)(?: name)?"
)


def find_columns(
    table: Table,
    text: Collection[Any],
    by: By | Off = None,
    date: By | Off = None,
    rating: RatingsLike | Off | None = None,
    date_order: str | None = None,
) -> Columns:
    """Each is the one given, or the one found for None, or none for False."""
    if rating is None and (rating := find_rating_column(table, text)) is not None:
        log.info("Taking the ratings from %s; --rating chooses", listing([rating]))
    if by is None and (by := find_group_column(table, text)) is not None:
        log.info("Grouping by %s; --by chooses", listing([by]))
    groups = group_rows(table, None if by is False else by, date_order)
    if date is None:
        months = groups if groups.monthly else _found_months(table, date_order)
    else:
        months = None if date is False else group_months(table, date, date_order)
    ratings = None if rating is None or rating is False else read_ratings(table, rating)
    return Columns(groups if groups.columns else None, months, ratings, date_order)


def find_rating_column(table: Table, text: Collection[Any] = ()) -> Any:
    """The one column of ratings, or the overall one among several. None if that is unclear."""
    found = {}
    for label, name, cells in _samples(table, text):
        rated = [cell for cell in cells if 0 <= read_rating(cell)[0] <= 10]
        said = _RATING.search(name) or all(re.search("[★⭐]|st[ae]", cell) for cell in rated)
        scale = any(read_rating(cell)[0] > 1 for cell in rated)  # Ones and noughts are yes and no.
        if said and scale and len(rated) >= READABLE * len(cells) and not _NOT_RATING.search(name):
            found[label] = set(name.split())
    overall = [label for label in found if found[label] <= _WHOLE] or list(found)
    if len(overall) > 1:
        log.warning("%s all hold ratings, so none is used; --rating chooses", listing(overall))
    return overall[0] if len(overall) == 1 else None


def find_group_column(table: Table, text: Collection[Any] = ()) -> Any:
    """The first that names a hotel, shop, product or the like, and has groups worth comparing."""
    for label, name, _ in _samples(table, text):
        if _GROUP.fullmatch(name):
            sizes = table.frame[label].map(cell_text).str.strip().value_counts()
            sizes = sizes[sizes.index != ""]
            large = sizes[sizes >= min(SMALLEST_GROUP, max(len(table.frame) // 4, 5))]
            if len(large) > 1 and 2 * large.sum() >= len(table.frame):
                return label
    return None


def _found_months(table: Table, date_order: str | None) -> Groups | None:
    """Dates that nobody asked for do not stop a report."""
    if (label := find_date_column(table)) is None:
        return None
    try:
        return group_months(table, label, date_order)
    except UserError as error:
        log.warning("the report has no trends: %s", error)
        return None


def _samples(table: Table, text: Collection[Any]) -> Iterator[tuple[Any, str, list[str]]]:
    """Each visible column's label, the words of its name, and some of its filled cells."""
    rows = table.frame.iloc[:: len(table.frame) // SAMPLE + 1]
    for label, column in rows.loc[:, ~rows.columns.duplicated(keep=False)].items():
        if label not in text and label not in table.privacy.hidden_columns:
            name = " ".join(words(table.questions.get(str(label), str(label))))
            cells = (cell_text(value).strip().casefold() for value in column.tolist())
            yield label, name, [cell for cell in cells if cell]
