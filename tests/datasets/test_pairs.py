import numpy as np
import pandas as pd
import pytest

from tf_nli.datasets import Pairs
from tf_nli.errors import UserError


def numbered(n, **settings):
    return Pairs(
        [f"p{i}" for i in range(n)], [f"h{i}" for i in range(n)], np.arange(n) % 3, **settings
    )


def test_take_keeps_each_row_together():
    taken = numbered(4, groups=list("abcd"), name="mine").take([2, 0])
    assert (taken.premises, taken.hypotheses) == (["p2", "p0"], ["h2", "h0"])
    assert (taken.labels.tolist(), taken.groups, taken.name) == ([2, 0], ["c", "a"], "mine")


@pytest.mark.parametrize(
    ("indices", "premises"),
    [(slice(1, None), ["p1", "p2"]), ([True, False, True], ["p0", "p2"]), ([], [])],
)
def test_take_accepts_a_slice_a_mask_and_nothing(indices, premises):
    assert numbered(3).take(indices).premises == premises


def test_a_sample_depends_on_its_seed_alone_and_repeats_no_pair():
    pairs = numbered(50)
    assert pairs.sample(20, 1).premises == pairs.sample(20, 1).premises
    assert pairs.sample(20, 1).premises != pairs.sample(20, 2).premises
    assert len(set(pairs.sample(20, 1).premises)) == 20
    assert pairs.sample(99, 1).premises == pairs.premises


def test_concat_adds_up_and_is_two_way_if_any_part_is():
    whole = Pairs.concat(
        [numbered(1, name="a", dropped=2, groups=["x"]), numbered(2, name="b", two_way=True)]
    )
    assert (len(whole), whole.name, whole.dropped) == (3, "a + b", 2)
    assert (whole.groups, whole.two_way) == (["x", "", ""], True)


def test_a_filtered_series_is_read_by_position():
    texts = pd.Series(["a", "b", "c"])[1:]
    assert Pairs(texts, texts, [0, 1]).take([0]).premises == ["b"]


@pytest.mark.parametrize(
    "fields",
    [
        (["a"], ["b"], [3]),
        (["a"], ["b"], ["neutral"]),
        (["a", "b"], ["c"], [0, 1]),
        ("ab", "cd", [0, 1]),
        ([None], ["b"], [0]),
    ],
)
def test_malformed_pairs_are_refused(fields):
    with pytest.raises(UserError):
        Pairs(*fields)


def test_a_dataset_has_batches_of_text_and_either_kind_of_target():
    batches = list(numbered(3).to_dataset(2).as_numpy_iterator())
    assert [x["premise"].tolist() for x, _ in batches] == [[b"p0", b"p1"], [b"p2"]]
    assert [y.tolist() for _, y in batches] == [[0, 1], [2]]
    ((_, scores),) = numbered(3).to_dataset(targets="score").as_numpy_iterator()
    assert (scores.tolist(), scores.dtype) == ([1, 0, -1], np.float32)


def test_shuffling_is_seeded_new_each_epoch_and_keeps_rows_together():
    def epoch(dataset):
        ((x, y),) = dataset.as_numpy_iterator()
        rows = [int(text[1:]) for text in x["premise"]]
        assert [int(text[1:]) for text in x["hypothesis"]] == rows
        assert y.tolist() == [row % 3 for row in rows]
        return rows

    dataset = numbered(30).to_dataset(30, shuffle=True, seed=4)
    first, second = epoch(dataset), epoch(dataset)
    assert first != second
    assert sorted(first) == sorted(second) == list(range(30))
    assert epoch(numbered(30).to_dataset(30, shuffle=True, seed=4)) == first
    assert dataset.cardinality() == 1
