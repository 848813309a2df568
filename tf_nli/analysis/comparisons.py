"""Whether a group, or the course of the months, differs by more than chance."""

import numpy as np
from numpy.typing import NDArray

from tf_nli.analysis.summary import Standing, Trend

SMALLEST_GROUP = 20
GROUP_LEVEL = 0.05  # The chance of any false call among one query's groups.
TREND_Z = 2.576  # Two-sided, at 1%.
FEWEST_MONTHS, FEWEST_MATCHES = 3, 10
# The checks can veto a difference in the model's counts: this much of the posterior must side
# with it. They are too few to prove one alone.
BORNE_OUT = 0.8

Integers = NDArray[np.integer]
Doubles = NDArray[np.floating]


def standings(agree: Integers, reviews: Integers, draws: Doubles | None) -> list[Standing | None]:
    """Fisher's exact test of each group against the rest, with Bonferroni's correction.

    `draws` are (groups, draws) plausible true counts, if the query is checked.
    """
    found: list[Standing | None] = [None] * len(reviews)
    rest = reviews.sum() - reviews
    tested = np.flatnonzero(np.minimum(reviews, rest) >= SMALLEST_GROUP)
    if not len(tested):
        return found
    from scipy.stats import hypergeom  # Slow to import.

    chance = hypergeom(reviews.sum(), agree.sum(), reviews[tested])
    level = GROUP_LEVEL / (2 * len(tested))
    higher, lower = chance.sf(agree[tested] - 1) < level, chance.cdf(agree[tested]) < level
    if draws is not None:
        lead = draws[tested] / reviews[tested, None] - draws.sum(0) / reviews.sum()
        higher &= (lead > 0).mean(1) >= BORNE_OUT
        lower &= (lead < 0).mean(1) >= BORNE_OUT
    for group in tested[higher]:
        found[group] = "higher"
    for group in tested[lower]:
        found[group] = "lower"
    return found


def trend(
    months: Integers, agree: Integers, reviews: Integers, draws: Doubles | None
) -> Trend | None:
    """The Cochran-Armitage test for a slope. `months` count from any origin."""
    total, matches = reviews.sum(), agree.sum()
    if np.count_nonzero(reviews) < FEWEST_MONTHS or min(matches, total - matches) < FEWEST_MATCHES:
        return None
    time, share = months - months @ reviews / total, matches / total
    z = time @ agree / np.sqrt(share * (1 - share) * (time**2 @ reviews))
    if abs(z) < TREND_Z or (draws is not None and (z * (time @ draws) > 0).mean() < BORNE_OUT):
        return None
    return "rising" if z > 0 else "falling"
