"""The range holds, and the share is near the truth, on simulated files."""

import numpy as np
import pytest

from tf_nli.analysis.drawing import Draw, Population
from tf_nli.analysis.estimation import Estimator
from tf_nli.analysis.logistic import Prior, posterior_draws, sigmoid

SIZE, TRIALS = 3000, 20


def population(logits, copies):
    p = np.repeat(sigmoid(logits), copies)
    keys = np.repeat(np.arange(SIZE, dtype=np.uint64), copies)
    return Population(keys, np.ones(len(p), bool), np.c_[p, 1 - p, 0 * p])


@pytest.mark.parametrize(
    ("level", "slope", "case"),
    [
        (-2, 1, "plain"),
        (-2, 0, "plain"),
        (-2, -1, "plain"),
        (-7, 1, "plain"),
        (-2, 1, "another model"),
        (-2, 1, "copies"),
        (-2, 1, "low scores skipped"),
    ],
)
def test_the_range_holds(level, slope, case):
    held, errors = 0, []
    for seed in range(TRIALS):
        random = np.random.default_rng(seed)
        logits = 2 * random.standard_normal(SIZE)
        gold = random.random(SIZE) < sigmoid(level + slope * logits)
        copies = np.minimum(random.zipf(2, SIZE), 400) if case == "copies" else np.ones(SIZE, int)
        drawn_from = now = population(logits - 2, copies)
        if case == "another model":
            now = population(2 * random.standard_normal(SIZE), copies)
        checks = drawn_from.order(str(seed))[:96]
        if case == "low scores skipped":
            checks = checks[(logits[checks] > 1) | (random.random(96) < 0.3)]
        verdicts = np.zeros(SIZE, int)
        verdicts[checks] = 2 * gold[checks] - 1
        draws = {text: Draw(0, 0, drawn_from.densities[text], 0) for text in checks}
        total = Estimator(now, verdicts, draws).total
        low, middle, high = np.quantile(total, [0.025, 0.5, 0.975])
        held += low <= gold @ copies <= high
        errors.append((middle - gold @ copies) / copies.sum())
    assert held >= 17
    assert abs(np.mean(errors)) < 0.025


def test_a_text_is_drawn_as_often_as_its_density_says():
    drawn_from = population(np.linspace(5, -5, SIZE), 1)
    drawn = np.concatenate([drawn_from.order(str(seed))[:48] for seed in range(100)])
    expected = drawn_from.densities.reshape(6, -1).sum(1) / SIZE
    np.testing.assert_allclose(np.bincount(drawn * 6 // SIZE) / len(drawn), expected, atol=0.015)


def test_the_posterior_is_that_of_a_fine_grid():
    priors = [Prior(0.8, np.array([0.0]), np.array([1.0])), Prior(0.2, *np.array([[-4.0], [2.0]]))]
    grid = np.linspace(-15, 8, 5000)
    density = sum(w * np.exp(-(((grid - m) / s) ** 2) / 2) / s for w, m, s in priors)
    density *= (1 - sigmoid(grid)) ** 6
    exact = grid[np.searchsorted(np.cumsum(density) / density.sum(), [0.1, 0.5, 0.9])]
    draws = posterior_draws(
        np.ones((1, 1)), np.zeros(1), np.array([6.0]), priors, 2000, np.random.default_rng(0)
    )
    np.testing.assert_allclose(np.quantile(draws, [0.1, 0.5, 0.9]), exact, atol=0.15)
