"""What NumPy answers must be what the Keras model answers."""

import numpy as np
import pytest

from tests.inference.saved import saved
from tf_nli.inference import runtime

EVERY = ["u", "v", "p", "d", "abs_d", "dot"]
SCALED = {"normalize": True, "standardize": True}


@pytest.mark.parametrize(
    ("kind", "options", "folds"),
    [
        ("dot", {}, True),
        ("cosine", {}, True),
        ("bilinear", {}, True),
        ("bilinear", {"features": ["v", "d", "dot"], **SCALED}, True),
        ("bilinear", {"features": EVERY}, True),
        ("dense", {"units": [8, 4]}, True),
        ("dense", {"units": [], "features": EVERY}, True),
        ("dense", {"units": [8], "features": EVERY, "activation": "relu", **SCALED}, True),
        ("dense", {"units": [8], "activation": "tanh", "dropout": 0.5}, True),
        ("dense", {"units": [8], "activation": "selu"}, False),
        ("conv", {"units": [4], "channels": [2]}, False),
    ],
)
def test_a_head_in_numpy_equals_the_keras_one(tiny_checkpoint, tmp_path, kind, options, folds):
    model, plain = saved(tiny_checkpoint, tmp_path / "m", kind, options)
    u = np.random.default_rng(1).normal(size=(runtime.ROWS_AT_ONCE + 5, 16)).astype(np.float32)
    u[0] = 0
    for v in (*u[:3], u[::-1]):
        np.testing.assert_allclose(model.compare(u, v), plain.compare(u, v), atol=1e-4)
        np.testing.assert_allclose(model.score(u, v), plain.score(u, v), atol=1e-4, rtol=1e-4)
    assert model.compare(u[:0], u[1]).shape == (0, 3)
    assert bool(model._runtime._built) != folds
