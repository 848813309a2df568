import numpy as np
import pytest

from tf_nli.backend import tf
from tf_nli.scoring import graph_ops, numpy_ops
from tf_nli.scoring.decision import answer


@pytest.mark.parametrize("length", [None, 0.4])
@pytest.mark.parametrize("combine", ["mean", "vote"])
def test_the_graph_decides_as_numpy_does(combine, length):
    rng = np.random.default_rng(0)
    counts = rng.integers(1, 12, 200)
    scores = rng.dirichlet([0.3, 2, 0.3], (3, counts.sum())).astype(np.float32)
    shifts = rng.normal(size=counts.sum()).astype(np.float32)
    verdicts = rng.choice([-1, 0, 0, 0, 1], len(counts))

    def answered(ops, array):
        given = array(shifts), array(verdicts)
        return answer(ops, map(array, scores), ops.Segments(counts), combine, length, *given)

    found = tf.function(lambda: answered(graph_ops, tf.constant), autograph=False)()
    expected = answered(numpy_ops, np.asarray)
    np.testing.assert_allclose(found.probabilities, expected.probabilities, atol=1e-5)
    np.testing.assert_array_equal(found.position, expected.position)
