"""A column of ratings, and how the ratings of those who agree differ from the rest."""

import logging
import re
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tf_nli.analysis.groups import chosen_columns
from tf_nli.analysis.summary import Estimate, RatingEffect
from tf_nli.errors import UserError
from tf_nli.tables import Table
from tf_nli.tables.cells import cell_text, listing

log = logging.getLogger(__name__)

FEWEST = 3  # Rated reviews on each side of a gap.
STRAYS = 0.05  # With no more than this share above 5, the scale ends at 5.

_NUMBER = r"\d{1,3}(?:[.,]\d+)?"
_UNIT = r"(?:stell[ae]|stars?|sterne?|étoiles?|estrellas?|punt[oi]|points?|[★⭐*])"
_RATING = re.compile(
    rf"(?:(?:voto|punteggio|valutazione|rated|rating|score):? ?)?(?P<value>{_NUMBER}) ?{_UNIT}?"
    rf"(?: ?(?:/|su|out of|of|von|sur|de) ?(?P<top>5|10)(?:[.,]0)? ?{_UNIT}?)?"
    r"(?: [-–=] [^\d]+| \([^\d]+\))?"  # A survey's "5 - Very satisfied".
)
_STARS = re.compile(r"(?P<full>[★⭐🌟*]+)(?P<half>½?)☆*")

Doubles = NDArray[np.float64]


@dataclass(frozen=True)
class Ratings:
    column: str
    top: int
    values: Doubles  # For each row, with NaN for none.
    unread: NDArray[np.bool_]  # The rows whose cell is neither a rating nor blank.


RatingsLike: TypeAlias = str | pd.Series | Ratings


def read_ratings(reviews: pd.DataFrame | Table, column: RatingsLike) -> Ratings:
    """Ratings out of 5 or 10. Where cells name both scales, all are put on the commoner one."""
    if isinstance(column, Ratings):
        return column
    frame = chosen_columns(reviews, column)
    name = str(frame.columns[0])
    codes, cells = pd.factorize(np.array([cell_text(v).strip() for v in frame.iloc[:, 0]], object))
    values, tops = np.array([read_rating(cell) for cell in cells]).reshape(-1, 2)[codes].T
    named, plain = tops[tops > 0], values[(tops == 0) & (values <= 10)]
    top = 10 if (named == 10).sum() > len(named) / 2 else 5
    if (plain > 5).sum() > STRAYS * len(plain):
        top = 10
    # On a scale of 1 to 5, exports write 0 for no rating.
    stray = (tops == 0) & (top == 5) & (values == 0)
    values = np.where(tops > 0, values * top / np.maximum(tops, 1), values)
    values[stray | (values > top)] = np.nan
    unread = np.isnan(values) & (cells != "")[codes]
    others = cells[np.unique(codes[unread])]
    if np.isfinite(values).sum() < max(len(others), 1):
        holds = f"cells such as {listing(others[:2])}" if len(others) else "nothing"
        raise UserError(
            f"column '{name}' holds {holds}, not ratings; name a column of 1 to 5 or 0 to 10"
        )
    if len(others):
        log.warning(
            "'%s' is not a rating in %s of the rows, such as %s; they count as unrated",
            *(name, f"{unread.sum():,}", listing(others[:1])),
        )
    return Ratings(name, top, values, unread)


def read_rating(cell: str) -> tuple[float, int]:
    """The rating or NaN, and the top of its scale if the cell gives it, or 0."""
    cell = " ".join(cell[:100].casefold().replace("\ufe0f", "").split())
    if match := _RATING.fullmatch(cell):
        return float(match["value"].replace(",", ".")), int(match["top"] or 0)
    if match := _STARS.fullmatch(cell.replace(" ", "")):
        return len(match["full"]) + len(match["half"]) / 2, 0
    return np.nan, 0


def rating_effect(
    levels: Doubles, reviews: NDArray[np.integer], agree: NDArray[np.floating], top: int
) -> RatingEffect | None:
    """The ranges hold both the doubt over who agrees and the chance in what they rated.

    Args:
        levels, reviews: Each distinct rating, and how many reviews gave it.
        agree: (levels, draws) plausible counts of those who agree. Unchecked, one draw: the count.
    """
    total = reviews.sum()
    agree = np.broadcast_to(agree, (len(levels), max(agree.shape[1], 1000)))
    if not FEWEST <= np.median(agree.sum(0)) <= total - FEWEST:
        return None
    agree = agree[:, (agree.sum(0) >= 1) & (agree.sum(0) <= total - 1)]
    overall = levels @ reviews / total
    spread = (levels - overall) ** 2 @ reviews / total
    random, sides = np.random.default_rng(0), []
    for counts in (agree, reviews[:, None] - agree):
        size = counts.sum(0)
        mean = levels @ counts / size
        # One imagined review with the file's variance keeps equal ratings from looking certain.
        variance = (np.maximum(levels**2 @ counts - size * mean**2, 0) + spread) / size
        sides.append((mean, random.standard_t(size) * np.sqrt(variance / size)))
    (mean, noise), (rest, rest_noise) = sides
    gap, gap_noise, share = mean - rest, noise - rest_noise, agree.sum(0) / total

    def estimate(exact: Doubles, chance: Doubles, least: float) -> Estimate:
        low, high = np.clip(np.quantile(exact + chance, [0.025, 0.975]), least, top)
        return Estimate(float(np.median(exact)), float(low), float(high))

    return RatingEffect(
        estimate(mean, noise, min(levels.min(), top == 5)),
        estimate(gap, gap_noise, -top),
        estimate(share * gap, share * gap_noise, -top),
    )
