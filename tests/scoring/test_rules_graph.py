import numpy as np
import pytest

from tf_nli.backend import tf
from tf_nli.scoring import rules, rules_graph
from tf_nli.scoring import sharpening as correction


@pytest.mark.parametrize("seed", range(5))
def test_the_graph_decides_as_numpy_does(seed):
    rng = np.random.default_rng(seed)
    counts, owners = rng.integers(1, 12, 60, np.int32), np.int32([0, 1, 1, 1, 2, 2])
    rows = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
    scores = rng.dirichlet([0.3, 2, 0.3], (len(rows), len(owners))).astype(np.float32)
    shifts = rng.normal(size=scores.shape[:2]).astype(np.float32)
    verdicts = rng.choice([-1, 0, 0, 0, 1], (len(counts), len(owners)))

    moved = rules_graph.shifted(tf.constant(scores), tf.constant(shifts))
    obeyed = rules_graph.obey(moved, rows, len(counts), verdicts)
    decided = rules_graph.decide(obeyed, rows, len(counts))
    voted = rules_graph.vote(*decided, owners, 3)

    ballots = [
        rules.decide(rules.obey(correction.shifted(p, shift), counts, verdict), counts)
        for p, shift, verdict in zip(scores.swapaxes(0, 1), shifts.T, verdicts.T, strict=True)
    ]
    votes = [rules.vote([ballots[i] for i in np.flatnonzero(owners == q)]) for q in range(3)]
    for found, expected in ((decided, ballots), (voted, votes)):
        np.testing.assert_allclose(found[0], np.stack([e[0] for e in expected], 1), atol=1e-5)
        np.testing.assert_array_equal(found[1], np.stack([e[1] for e in expected], 1))
