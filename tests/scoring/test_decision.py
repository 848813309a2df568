import numpy as np
import pytest

from tf_nli.scoring import decision, numpy_ops
from tf_nli.scoring.numpy_ops import Segments

YES, SILENT, NO = [0.9, 0.07, 0.03], [0.05, 0.9, 0.05], [0.01, 0.01, 0.98]


def decide(*reviews):
    passages = np.float32([passage for review in reviews for passage in review])
    return decision.answer(numpy_ops, [passages], Segments(np.int32(list(map(len, reviews)))))


def test_one_passage_keeps_its_probabilities_exactly():
    probabilities, _ = decide([YES], [SILENT], [NO])
    np.testing.assert_array_equal(probabilities, np.float32([YES, SILENT, NO]))


def test_entailment_outranks_a_surer_contradiction_which_outranks_silence():
    probabilities, passages = decide([NO, YES, SILENT], [SILENT, NO], [SILENT, [0.3, 0.7, 0]])
    assert probabilities.argmax(1).tolist() == [0, 2, 1]
    assert passages.tolist() == [1, 4, 6]


def test_the_first_of_equal_passages_decides():
    assert decide([SILENT, YES, YES], [YES, YES])[1].tolist() == [1, 3]


def test_near_misses_silence_a_weak_passage_but_never_a_clear_one():
    near, weak, clear = [0.3, 0.69, 0.01], [0.6, 0.39, 0.01], [0.975, 0.02, 0.005]
    for order, label in ((slice(None), 0), (slice(None, None, -1), 2)):
        reviews = [weak], [near] * 3 + [weak], [near] * 5000 + [clear]
        probabilities, _ = decide(*([p[order] for p in review] for review in reviews))
        assert probabilities.argmax(1).tolist() == [label, 1, label]


def test_other_subjects_and_further_agreement_silence_nothing():
    far, weak = [0.0002, 0.9996, 0.0002], [0.6, 0.39, 0.01]
    probabilities, _ = decide([far] * 200 + [weak], [weak] * 200)
    np.testing.assert_allclose(probabilities, [weak, weak], atol=0.01)


def test_the_discount_divides_the_odds():
    before = np.float32([[0.8, 0.2, 0], [0.3, 0.7, 0], [0.1, 0.9, 0]])
    after = decision.discounted(numpy_ops, before, Segments(np.int32([3])), None)
    odds = [p[:, 0] / (1 - p[:, 0]) for p in (before, after)]
    np.testing.assert_allclose(odds[0] / odds[1], [2.25, 1.25, 2], rtol=1e-5)


def test_a_calibrated_models_odds_are_divided_by_a_power_of_the_length():
    before = np.float32([[0.8, 0.2, 0]] * 60)
    after = decision.discounted(numpy_ops, before, Segments(np.int32([1, 11, 48])), 0.5)
    np.testing.assert_allclose(after[:, 0] / after[:, 1], [4] * 12 + [2] * 48, rtol=1e-5)


def test_silent_wordings_do_not_erase_what_one_finds():
    found = np.float32([[0.6, 0.39, 0.01], NO])
    others = [np.float32([[0.2, 0.79, 0.01], NO]), *[np.float32([SILENT, SILENT])] * 8]
    assert decision.weighted_mean(numpy_ops, [found, *others]).argmax(1).tolist() == [0, 1]


@pytest.mark.parametrize("length", [None, 0.3])
def test_the_discount_keeps_a_distribution(length):
    before = np.random.default_rng(0).dirichlet([1, 1, 1], 210).astype(np.float32)
    after = decision.discounted(numpy_ops, before, Segments(np.arange(1, 21)), length)
    assert after.dtype == np.float32 and after.min() >= 0
    np.testing.assert_allclose(after.sum(1), 1, atol=1e-6)


@pytest.mark.parametrize(
    ("ballots", "expected", "passage"),
    [
        ([NO, NO, NO, NO, YES], YES, 4),
        ([NO, SILENT, [0.01, 0.19, 0.8]], [0.01, 0.1, 0.89], 0),
        ([NO, SILENT, SILENT], SILENT, 1),
        ([NO, SILENT], SILENT, 1),
    ],
)
def test_the_vote(ballots, expected, passage):
    cast = [
        decision.Decision(np.float32([ballot]), np.int32([i])) for i, ballot in enumerate(ballots)
    ]
    probabilities, passages = decision.vote(numpy_ops, cast)
    np.testing.assert_allclose(probabilities, [expected], atol=1e-6)
    assert passages.tolist() == [passage]
