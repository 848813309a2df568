import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn.metrics import average_precision_score, f1_score

from tf_nli.evaluation import metrics


@pytest.mark.parametrize(("correct", "rows"), [(0, 1), (5, 5), (7, 20), (7600, 9824)])
def test_the_interval_is_wilsons(correct, rows):
    expected = binomtest(correct, rows).proportion_ci(method="wilson")
    assert metrics.wilson_interval(correct, rows) == pytest.approx(tuple(expected))


@settings(derandomize=True, deadline=None, max_examples=40, database=None)
@given(st.lists(st.tuples(st.booleans(), st.integers(0, 5)), max_size=30))
def test_average_precision_and_f1_agree_with_scikit_learn_under_ties(rows):
    gold, scores = map(np.array, zip((True, 2), *rows, strict=True))
    expected = average_precision_score(gold, scores)
    assert metrics.average_precision(gold, scores) == pytest.approx(expected)
    assert metrics.f1(gold, scores > 2) == pytest.approx(f1_score(gold, scores > 2))


def test_undefined_figures_are_none_and_stay_out_of_means():
    nothing = np.zeros(3, bool)
    assert metrics.average_precision(nothing, [1, 2, 3]) is None
    assert metrics.f1(nothing, nothing) is None
    assert metrics.mean([0.5, None, 1.0]) == 0.75
