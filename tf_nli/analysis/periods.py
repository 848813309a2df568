"""A query's months, pooled into longer periods."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from statistics import median

from tf_nli.analysis.comparisons import SMALLEST_GROUP
from tf_nli.analysis.summary import Estimate, Group

LENGTHS = (1, 3, 12)  # A month, a quarter and a year.
FEWEST_PERIODS, MOST_PERIODS = 3, 40


@dataclass(frozen=True)
class Period:
    first: int  # Months are counted from January of the year 0.
    last: int
    reviews: int
    share: Estimate


def month_number(key: str) -> int:
    return 12 * int(key[:4]) + int(key[5:]) - 1


def halves(months: Sequence[Group]) -> tuple[Period, Period]:
    """The earlier and the later of two or more months, as equal in reviews as can be."""
    months = [month for month in months if month.counts.reviews]
    *so_far, total = accumulate(month.counts.reviews for month in months)
    cut = 1 + min(range(len(so_far)), key=lambda i: abs(2 * so_far[i] - total))
    return _pooled(months[:cut]), _pooled(months[cut:])


def course(months: Sequence[Group]) -> tuple[int, list[Period]]:
    """The shortest length of period that gives a readable line, and the periods of that length.

    Thin periods at either end are left out, so that a stray date does not stretch the line.
    """
    length, periods = 1, _periods(months, 1)
    for longer in LENGTHS[1:]:
        fewer = _periods(months, longer)
        if len(fewer) < FEWEST_PERIODS or _readable(periods):
            break
        length, periods = longer, fewer
    return length, periods


def _readable(periods: list[Period]) -> bool:
    return len(periods) <= MOST_PERIODS and median(p.reviews for p in periods) >= SMALLEST_GROUP


def _periods(months: Sequence[Group], length: int) -> list[Period]:
    filled = (month for month in months if month.counts.reviews)
    runs = groupby(filled, lambda month: month_number(month.key[0]) // length)
    periods = [_pooled(list(run)) for _, run in runs]
    large = [i for i, period in enumerate(periods) if period.reviews >= SMALLEST_GROUP]
    kept = periods[large[0] : large[-1] + 1] if len(large) > 1 else periods
    most = sum(p.reviews for p in kept) >= 0.9 * sum(p.reviews for p in periods)
    return kept if most else periods


def _pooled(months: Sequence[Group]) -> Period:
    """The ends of the range are pooled like the share, which errs on the wide side."""
    counts = [month.counts for month in months]
    reviews = sum(each.reviews for each in counts)
    parts = ("value",) if counts[0].share.low is None else ("value", "low", "high")
    share = (sum(getattr(c.share, part) * c.reviews for c in counts) / reviews for part in parts)
    first, last = (month_number(month.key[0]) for month in (months[0], months[-1]))
    return Period(first, last, reviews, Estimate(*share))
