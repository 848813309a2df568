import itertools

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tf_nli.training.thresholds import best_sharpness, best_thresholds


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 2)), min_size=1, max_size=25))
def test_no_thresholds_do_better(rows):
    scores, labels = np.array(rows).T

    def accuracy(low, high):
        return np.mean(np.select([scores > high, scores < low], [0, 2], 1) == labels)

    low, high, claimed = best_thresholds(scores, labels)
    every = itertools.combinations_with_replacement(np.arange(-0.5, 7), 2)
    assert low <= high
    assert claimed == accuracy(low, high) == max(accuracy(*pair) for pair in every)


def test_sharpness_is_recovered():
    rng = np.random.default_rng(0)
    s = rng.normal(size=5000)
    logits = 3 * np.stack([s - 0.5, 0 * s, -0.5 - s], 1)
    labels = (logits + rng.gumbel(size=logits.shape)).argmax(1)
    assert 2.6 < best_sharpness(s, labels, -0.5, 0.5) < 3.4
