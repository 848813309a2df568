import numpy as np
import pytest

from tf_nli.evaluation import metrics


def test_figures_worked_out_by_hand():
    gold, scores = np.array([True, False, True, False]), np.array([3, 2, 1, 1])
    assert metrics.average_precision(gold, scores) == pytest.approx((1 + 2 / 4) / 2)
    assert metrics.f1(gold.reshape(2, 2), scores.reshape(2, 2) > 2) == pytest.approx(2 / 3)
    found = metrics.accuracy(gold, gold)
    assert found.interval == pytest.approx((4 / (4 + 1.96**2), 1), abs=1e-4)
    assert (found.accuracy, found.majority) == (1, 0.5)


def test_undefined_figures_are_none_and_stay_out_of_means():
    nothing = np.zeros(3, bool)
    assert metrics.average_precision(nothing, [1, 2, 3]) is None
    assert metrics.f1(nothing, nothing) is None
    assert metrics.mean([0.5, None, 1.0]) == 0.75
