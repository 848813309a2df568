import numpy as np
import pytest

from tf_nli.errors import UserError
from tf_nli.training.sampling import choose_rows, features, sparseness
from tf_nli.training.vectors import VectorPairs

SAMPLINGS = ["random", "ball-tree"]


def crowd_and_outskirts(count=2000, labels=None):
    """The first tenth of the pairs lie far apart, and the rest close together."""
    rng = np.random.default_rng(0)
    spread = np.where(np.arange(count) < count // 10, 1, 0.05)[:, None]
    vectors = (rng.normal(size=(2, count, 20)) * spread).reshape(-1, 20).astype(np.float32)
    return VectorPairs(vectors, np.arange(count) % 3 if labels is None else labels)


def choose(pairs, limit, sampling, seed=0):
    return choose_rows(pairs, limit, sampling, np.random.default_rng(seed))


def test_features_are_the_product_then_the_difference():
    pairs = VectorPairs(np.float32([[0, 0], [2, 3], [0, 0], [5, -1]]), np.int32([0, 1]))
    assert features(pairs, np.array([1])).tolist() == [[10, -3, -3, 4]]
    pairs.vectors[1, 0] = np.nan
    with pytest.raises(UserError, match="not finite"):
        features(pairs, np.array([1]))


@pytest.mark.parametrize("sampling", SAMPLINGS)
@pytest.mark.parametrize(("limit", "count"), [(300, 300), (5000, 1800), (None, 1800)])
def test_rows_are_distinct_seeded_and_not_held_out(sampling, limit, count):
    pairs = crowd_and_outskirts()
    rows, held_out = choose(pairs, limit, sampling)
    assert (len(rows), len(held_out), len({*rows, *held_out})) == (count, 200, count + 200)
    assert np.array_equal(rows, choose(pairs, limit, sampling)[0])
    assert not np.array_equal(rows, choose(pairs, limit, sampling, seed=1)[0])


def test_the_ball_tree_favours_sparse_regions():
    even, weighted = (choose(crowd_and_outskirts(), 200, name) for name in SAMPLINGS)
    assert np.mean(even[0] < 200) < 0.2
    assert np.mean(weighted[0] < 200) > 0.5
    assert np.array_equal(even[1], weighted[1])


@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_a_class_of_one_pair_is_never_left_out(sampling):
    pairs = crowd_and_outskirts(200, np.int32([0] * 198 + [1, 2]))
    for seed in range(10):
        assert sorted(pairs.labels[choose(pairs, 3, sampling, seed)[0]]) == [0, 1, 2]


def test_identical_points_can_still_be_drawn():
    assert sparseness(np.zeros((100, 2))).min() > 0
    assert sparseness(np.repeat([[0.0], [1.0]], [99, 1], axis=0)).min() > 0
