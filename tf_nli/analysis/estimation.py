"""How many reviews truly agree, given the user's answers about some that were drawn at random.

The checks fit a curve from the unsharpened score to the chance of a yes, and the curve predicts
the reviews that were not checked. Sharpened scores have seen the answers, so they stay out of it.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tf_nli.analysis.drawing import Draw, Population
from tf_nli.analysis.logistic import Prior, log_likelihood, posterior_draws, sigmoid

DRAWS, FEWEST_DRAWS, MOST_NUMBERS = 2000, 200, 700_000
LARGEST_LOGIT = 9
KNOTS = np.linspace(-3, 3, 7)  # Of the bumps that let the curve bend, in normal scores of rank.
# Each prior's weight, then means and deviations for: the level, the slope on the log-odds, the
# slope on the normal score of rank, and each bump.
PRIORS = (
    (0.7, (-2.5, 0.5, 0.5, 0.0), (1.5, 0.25, 0.5, 0.5)),  # The model is worth half its word.
    (0.2, (-6.0, 0.5, 1.0, 0.0), (2.0, 0.25, 1.0, 0.5)),  # Hardly anyone agrees.
    (0.1, (-1.0, 0.0, 0.0, 0.0), (2.5, 0.5, 1.5, 1.0)),  # The model is useless, or backwards.
)
# How far groups may differ in log-odds among reviews of equal score, and how likely each is.
GROUP_DEVIATIONS = {0.3: 0.35, 0.7: 0.35, 1.5: 0.2, 3.0: 0.1}
GROUP_EFFECTS = np.linspace(-8, 8, 65, dtype=np.float32)
COVARIATE_DEVIATION = 1.0  # In log-odds, for one standard deviation of a rating.

Doubles = NDArray[np.float64]
Integers = NDArray[np.integer]


@dataclass(frozen=True)
class _Cells:
    """The reviews that share a band of scores and a group."""

    band: Integers
    group: Integers
    unknown: Doubles  # How many reviews the curve must predict.
    texts: Integers  # How many independent answers those amount to, since copies agree.
    yes: Doubles  # The weighted checks,
    total: Doubles  # each shared among its copies.


class Estimator:
    """Draws plausible true counts. The same answers always give the same draws.

    Args:
        verdicts: For each text, 1 where the user answered yes, -1 for no, and otherwise 0.
        checks: How each of the texts that count as checks was drawn.
    """

    def __init__(self, population: Population, verdicts: Integers, checks: dict[int, Draw]) -> None:
        self._population, self._verdicts = population, verdicts
        drawn, draws = list(checks), list(checks.values())
        self._weights = np.zeros(len(verdicts))
        self._weights[drawn] = _weights(
            np.array([draw.density for draw in draws]), population.densities[drawn]
        )
        # A text that she chose is taken as known only by the checks that were drawn without it.
        # The others already stand for it, and would count it twice.
        self._known = (verdicts != 0).astype(float)
        if own := np.count_nonzero(verdicts) - len(drawn):
            self._known *= np.mean([min(draw.answered / own, 1) for draw in draws])
        self._known[drawn] = 1
        self._band, self._features = _bands(population)

    @cached_property
    def total(self) -> Doubles:
        """(draws,) counts for the whole file."""
        everyone = np.zeros(len(self._population.text_of), np.intp)
        cells = self._cells(everyone)
        return self._counts(everyone, 1, cells, self._curves[cells.band])[0]

    def by_group(self, group_of: Integers, size: int) -> Doubles:
        """(groups, draws) counts. Each group has an effect that only its own checks reveal."""
        if size == 1:
            return self.total[None]
        cells = self._cells(group_of)
        work = max(len(cells.band), int(np.count_nonzero(cells.total)) * len(GROUP_EFFECTS) // 4)
        count = int(np.clip(MOST_NUMBERS // work, FEWEST_DRAWS, DRAWS))
        logits = self._curves[:, np.arange(count) * DRAWS // count].astype(np.float32)[cells.band]
        expected = cells.unknown @ sigmoid(logits)
        logits += _group_effects(cells, logits, size)[cells.group]
        return self._counts(group_of, size, cells, _levelled(logits, cells.unknown, expected))

    def by_level(self, level_of: Integers, levels: Doubles) -> Doubles:
        """(levels, draws) counts, where the odds may climb or fall with the level. NaN is none."""
        values, cells = levels[level_of], self._cells(level_of)
        scores = np.nan_to_num((levels - np.nanmean(values)) / (np.nanstd(values) or 1))
        features = np.c_[self._features[cells.band], scores[cells.group]]
        logits = features @ _fit(features, cells)
        return self._counts(level_of, len(levels), cells, logits)

    def right(self, counted: NDArray[np.bool_], shifts: Doubles) -> float:
        """How many of the counted reviews likely agree.

        `shifts` are what sharpening added to each text's log-odds. They tell which reviews of a
        band agree, but not how many.
        """
        population, band = self._population, self._band
        known, copies = self._verdicts != 0, population.copies
        unknown = copies * ~known
        sizes = np.maximum(np.bincount(band, unknown), 1)
        chances = np.clip(sigmoid(self._curves).mean(1), 1e-6, 1 - 1e-6)
        logits = np.log(chances / (1 - chances)) - np.bincount(band, unknown * shifts) / sizes
        confirmed = copies @ (self._verdicts > 0)
        rest = np.array([np.median(self.total) - confirmed])
        chances = sigmoid(_levelled((logits[band] + shifts)[:, None], unknown, rest))[:, 0]
        return float(confirmed + (unknown * counted[population.first]) @ chances)

    @cached_property
    def _curves(self) -> Doubles:
        """(bands, draws) log-odds of a yes."""
        cells = self._cells(np.zeros(len(self._population.text_of), np.intp))
        return self._features @ _fit(self._features[cells.band], cells)

    def _cells(self, group_of: Integers) -> _Cells:
        places, bands = self._population.places, len(self._features)
        text = self._population.text_of[places]
        names, cell = np.unique(group_of[places] * bands + self._band[text], return_inverse=True)
        _, clump, clumps = np.unique(
            text * len(names) + cell, return_inverse=True, return_counts=True
        )
        open_, weights = 1 - self._known[text], (self._weights / self._population.copies)[text]
        unknown, squares = np.bincount(cell, open_), np.bincount(cell, open_ * clumps[clump])
        texts = np.maximum(np.round(unknown**2 / np.maximum(squares, 1e-9)), 1).astype(int)
        yes, total = (
            np.bincount(cell, weights * (self._verdicts[text] > 0)),
            np.bincount(cell, weights),
        )
        return _Cells(
            names % bands,
            names // bands,
            unknown.astype(float),
            texts,
            yes.astype(float),
            total.astype(float),
        )

    def _counts(
        self, group_of: Integers, size: int, cells: _Cells, logits: NDArray[np.floating]
    ) -> Doubles:
        places = self._population.places
        text, group = self._population.text_of[places], group_of[places]
        yes, not_no = self._verdicts[text] > 0, self._verdicts[text] >= 0
        found = np.random.default_rng(1).binomial(cells.texts[:, None], sigmoid(logits))
        groups, starts = np.unique(cells.group, return_index=True)
        counts = np.zeros((size, logits.shape[1]))
        counts[groups] = np.add.reduceat(found * (cells.unknown / cells.texts)[:, None], starts)
        counts += np.bincount(group, yes * self._known[text], size)[:, None]
        least, most = (np.bincount(group, each, size)[:, None] for each in (yes, not_no))
        return np.clip(counts, least, most, out=counts)


def _weights(then: Doubles, now: Doubles) -> Doubles:
    """All 1, unless the checks were drawn under another model or wording.

    The curve allows for the part of a check's density that today's score explains, and the
    weights undo the rest. Uneven weights count for less in all.
    """
    then, now = (np.log(each) - np.log(each).mean() for each in (then, now))
    explained = np.clip(then @ now / (now @ now + 1e-9), 0, 1)
    ratios = np.exp(explained * now - then)
    return ratios * ratios.sum() / (ratios @ ratios)


def _bands(population: Population) -> tuple[Integers, Doubles]:
    """Each text's band of like scores, and the features of each band."""
    from scipy.special import ndtri

    logits = np.clip(population.logits, -LARGEST_LOGIT, LARGEST_LOGIT)
    logits -= np.average(logits, weights=population.copies) / 2  # A high average is half noise.
    normal = -ndtri(population.ranks)
    _, band = np.unique(np.round(5 * normal) + np.round(logits), return_inverse=True)
    logits, normal = (np.bincount(band, each) / np.bincount(band) for each in (logits, normal))
    bumps = np.exp(-((normal[:, None] - KNOTS) ** 2))
    bumps /= np.linalg.norm(bumps, axis=1, keepdims=True)
    return band, np.c_[np.ones(len(bumps)), logits, normal, bumps]


def _fit(features: Doubles, cells: _Cells) -> Doubles:
    """Features beyond those of `_bands` are covariates."""
    repeats = [1, 1, 1, len(KNOTS), features.shape[1] - 3 - len(KNOTS)]
    priors = [
        Prior(
            weight,
            np.repeat([*means, 0], repeats),
            np.repeat([*spread, COVARIATE_DEVIATION], repeats),
        )
        for weight, means, spread in PRIORS
    ]
    return posterior_draws(
        features, cells.yes, cells.total, priors, DRAWS, np.random.default_rng(0)
    )


def _group_effects(cells: _Cells, logits: NDArray[np.floating], size: int) -> Doubles:
    """(groups, draws): for each curve, first how much groups differ, and then how each does."""
    random, count = np.random.default_rng(2), logits.shape[1]
    deviations, chances = np.array(list(GROUP_DEVIATIONS.items())).T
    priors = np.exp(-((GROUP_EFFECTS / deviations[:, None]) ** 2) / 2)
    priors /= priors.sum(1, keepdims=True)
    seen = np.flatnonzero(cells.total)
    groups, starts = np.unique(cells.group[seen], return_index=True)
    yes, total = (each[seen, None, None].astype(np.float32) for each in (cells.yes, cells.total))
    fits = np.add.reduceat(
        log_likelihood(logits[seen, :, None] + GROUP_EFFECTS, yes, total), starts
    )
    likelihoods = np.exp(fits - fits.max(2, keepdims=True)).astype(np.float64)
    evidence = np.log(likelihoods @ priors.T + 1e-300).sum(0) + np.log(chances)
    chosen = (evidence + random.gumbel(size=evidence.shape)).argmax(1)
    effects = random.standard_normal((size, count)) * deviations[chosen]
    cumulative = np.cumsum(likelihoods * priors[chosen], 2)
    points = random.random((len(groups), count, 1)) * cumulative[..., -1:]
    effects[groups] = GROUP_EFFECTS[(cumulative < points).sum(2)]
    return effects


def _levelled(
    logits: NDArray[np.floating], reviews: NDArray[np.number], expected: NDArray[np.floating]
) -> NDArray[np.floating]:
    """Each column of `logits`, moved up or down until it predicts the `expected` count."""
    for _ in range(12):
        chances = sigmoid(logits)
        step = (expected - reviews @ chances) / (reviews @ (chances * (1 - chances)) + 1e-9)
        logits += np.clip(step, -1, 1)
        if np.abs(step).max() < 0.02:
            break
    return logits
