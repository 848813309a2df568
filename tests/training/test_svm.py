import itertools
import json
import logging
import tracemalloc

import numpy as np
import pytest
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import SGDClassifier
from sklearn.metrics import log_loss
from sklearn.svm import SVC, LinearSVC

import tf_nli
from tf_nli.backend import keras, tf
from tf_nli.encoders import find_source, load_encoder
from tf_nli.errors import UserError
from tf_nli.layers.rbf_expansion import RbfExpansion
from tf_nli.layers.verdict import Verdict
from tf_nli.models.storage import load_model, save_model
from tf_nli.training import svm_exact, svm_nystroem
from tf_nli.training.sampling import choose_rows, features
from tf_nli.training.svm import fit_svm
from tf_nli.training.vectors import VectorPairs

KINDS = ["svm", "nystroem", "nystroem-sgd"]


def noisy_pairs(count, seed=0, dimension=4, noise=0.7):
    rng = np.random.default_rng(seed)
    u, v = rng.normal(size=(2, count, dimension)).astype(np.float32)
    scores = np.stack([u[:, 0] * v[:, 0], u[:, 1] - v[:, 1], abs(u[:, 2] - v[:, 2]) - 1], axis=1)
    labels = (scores + noise * rng.normal(size=scores.shape)).argmax(axis=1)
    return VectorPairs(np.concatenate([u, v]), labels.astype(np.int32))


TRAIN, TEST = noisy_pairs(500), noisy_pairs(2000, seed=1)
ROWS, HELD_OUT = choose_rows(TRAIN, None, "random", np.random.default_rng(0))
X, Y = features(TRAIN, ROWS).astype(float), TRAIN.labels[ROWS]
X_TEST = features(TEST, np.arange(len(TEST)))


def probabilities(head, pairs=TEST):
    return head(np.split(pairs.vectors, 2))["probabilities"].numpy()


def decisions(head):
    return head.get_layer("rbf")(X_TEST).numpy()


def test_the_expansion_is_its_formula():
    rng = np.random.default_rng(0)
    x, centers, weights, bias = (rng.normal(size=s) for s in [(5, 4), (7, 4), (7, 3), (3,)])
    layer = RbfExpansion.from_config(RbfExpansion(7).get_config())
    layer.build((None, 4))
    layer.assign(centers, 0.3, weights, bias)
    expected = np.exp(-0.3 * ((x[:, None] - centers) ** 2).sum(axis=-1)) @ weights + bias
    np.testing.assert_allclose(layer(x), expected, atol=1e-5)


@pytest.mark.parametrize("pairwise", [False, True])
def test_the_verdict_is_its_formula_even_among_equals(pairwise):
    values = np.float32(list(itertools.product([-2, -1e-9, 0, 1e-9, 1], repeat=3)))
    margins, votes = values, values
    if pairwise:
        margins, votes = np.full(values.shape, np.inf), np.zeros(values.shape)
        for value, (i, j) in zip(values.T, [(0, 1), (0, 2), (1, 2)], strict=True):
            votes[np.arange(len(values)), np.where(value > 0, i, j)] += 1
            margins[:, [i, j]] = np.minimum(margins[:, [i, j]], np.stack([value, -value], 1))
    labels = votes.argmax(axis=1)
    layer = Verdict.from_config(Verdict(pairwise).get_config())
    layer.build((None, 3))
    layer.sharpness.assign(3)
    expected = 3 * np.minimum(margins - np.take_along_axis(margins, labels[:, None], 1), 0)
    np.testing.assert_allclose(layer(values), expected, atol=2e-4)
    assert np.array_equal(keras.ops.softmax(layer(values)).numpy().argmax(axis=1), labels)


@pytest.mark.parametrize("options", [{}, {"gamma": "scale"}, {"gamma": 0.1, "kernel_gb": 0}])
def test_svm_gives_the_labels_of_svc(options, monkeypatch, caplog):
    monkeypatch.setattr(svm_exact, "_BLOCK", 128)
    head = fit_svm("svm", options, TRAIN)
    svc = SVC(C=50, gamma=options.get("gamma", 0.002), decision_function_shape="ovo").fit(X, Y)
    expected = svc.decision_function(X_TEST)
    wins = expected > 0
    assert ((wins[:, 0] == wins[:, 2]) & (wins[:, 0] != wins[:, 1])).any()  # Some votes tie.
    np.testing.assert_allclose(decisions(head), expected, atol=0.01)
    clear = abs(expected).min(axis=1) > 0.003  # libsvm's tolerance decides the others.
    assert clear.mean() > 0.98
    assert np.array_equal(probabilities(head).argmax(axis=1)[clear], svc.predict(X_TEST)[clear])
    assert ("raise kernel_gb" in caplog.text) == ("kernel_gb" in options)


@pytest.mark.parametrize("gamma", [0.0003, 0.05])
@pytest.mark.parametrize("repeats", [1, 5])
def test_nystroem_is_the_machine_of_scikit_learns_own_pipeline(gamma, repeats):
    some = np.arange(500) // repeats
    pairs = VectorPairs(np.concatenate(TRAIN.take(some)), TRAIN.labels[some])
    rows, _ = choose_rows(pairs, None, "random", np.random.default_rng(0))
    x = features(pairs, rows).astype(float)
    head = fit_svm("nystroem", {"gamma": gamma, "components": 60}, pairs)
    nystroem = Nystroem(gamma=gamma, n_components=60, random_state=0).fit(x[:60])
    mean = nystroem.transform(x).mean(axis=0)
    svm = LinearSVC(tol=1e-8).fit(nystroem.transform(x) - mean, pairs.labels[rows])
    expected = svm.decision_function(nystroem.transform(X_TEST.astype(float)) - mean)
    np.testing.assert_allclose(decisions(head), expected, atol=0.01)


@pytest.mark.parametrize(
    ("kind", "solver"), [("nystroem", LinearSVC), ("nystroem-sgd", SGDClassifier)]
)
@pytest.mark.parametrize("gamma", [0.0003, 0.05])
def test_the_folded_weights_give_the_solvers_labels(kind, solver, gamma, monkeypatch):
    made = []
    monkeypatch.setattr(
        svm_nystroem, solver.__name__, lambda **kw: made.append(solver(**kw)) or made[0]
    )
    head = fit_svm(kind, {"gamma": gamma, "components": 60}, TRAIN)
    nystroem = svm_nystroem.NystroemMap(TRAIN, ROWS, gamma, 60)
    scale = 1 if solver is LinearSVC else svm_nystroem._LENGTH / nystroem.length
    expected = made[0].predict(scale * nystroem(X_TEST))
    assert np.array_equal(probabilities(head).argmax(axis=1), expected)


@pytest.mark.parametrize("gamma", [0.0003, "scale"])
def test_sgd_comes_close_to_the_linear_svm(gamma):
    pairs, options = noisy_pairs(10_000), {"gamma": gamma, "components": 40}
    exact, streamed = (probabilities(fit_svm(kind, options, pairs)) for kind in KINDS[1:])
    assert np.mean(exact.argmax(axis=1) == streamed.argmax(axis=1)) > 0.95


def test_sgd_never_holds_every_pairs_features():
    pairs = noisy_pairs(80_000)
    tracemalloc.start()
    try:
        fit_svm("nystroem-sgd", {"gamma": "scale", "components": 100, "passes": 1}, pairs)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 80_000 * 100 * 4 / 2


@pytest.mark.parametrize("kind", KINDS)
def test_the_temperature_suits_unseen_pairs(kind):
    options = {"gamma": "scale", "max_pairs": 400, "sampling": "ball-tree"}
    head = fit_svm(kind, options, noisy_pairs(5000))
    sharpness, losses = head.get_layer("verdict").sharpness, []
    for value in sharpness.numpy() * np.array([1, 0.5, 2]):
        sharpness.assign(value)
        losses.append(log_loss(TEST.labels, probabilities(head)))
    assert losses[0] == min(losses) < 0.95


@pytest.mark.parametrize("kind", KINDS)
def test_a_head_survives_saving_and_needs_only_core_ops(kind, tiny_checkpoint, tmp_path):
    pairs = noisy_pairs(60, dimension=16)
    head = fit_svm(kind, {"gamma": "scale"}, pairs)
    expected = probabilities(head, pairs)
    save_model(load_encoder(find_source(tiny_checkpoint, None)), head, tmp_path / "model")
    head.save(tmp_path / "head.keras")
    config = json.loads(json.dumps(keras.saving.serialize_keras_object(head)))
    rebuilt = keras.saving.deserialize_keras_object(config)
    rebuilt.set_weights(head.get_weights())
    loaded = load_model(tmp_path / "model")[1], keras.saving.load_model(tmp_path / "head.keras")
    for copy in (*loaded, rebuilt):
        assert copy.options == head.options
        assert np.array_equal(probabilities(copy, pairs), expected)
    spec = tf.TensorSpec((None, 16))
    function = tf.function(lambda u, v: head([u, v])).get_concrete_function(spec, spec)
    assert not any("PyFunc" in op.type for op in function.graph.get_operations())
    assert function(tf.zeros((0, 16)), tf.zeros((0, 16)))["probabilities"].shape == (0, 3)


@pytest.mark.parametrize("kind", KINDS)
def test_the_seed_decides_the_fit_and_the_log_counts_the_pairs(kind, caplog):
    with caplog.at_level(logging.INFO, "tf_nli"):
        a, b, c = (decisions(fit_svm(kind, {"max-pairs": "99"}, TRAIN, s)) for s in (1, 1, 2))
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)
    assert "on 99 of 500 pairs" in caplog.text


@pytest.mark.parametrize("kind", KINDS)
def test_three_pairs_are_enough(kind):
    pairs = VectorPairs(noisy_pairs(3).vectors, np.int32([2, 0, 1]))
    head = fit_svm(kind, {"gamma": "scale"}, pairs)
    assert probabilities(head, pairs).argmax(axis=1).tolist() == [2, 0, 1]


@pytest.mark.parametrize(
    ("kind", "options", "pairs", "message"),
    [
        ("svm", {}, VectorPairs(TRAIN.vectors, TRAIN.labels % 2), "no contradiction pairs"),
        ("nystroem", {}, VectorPairs(TRAIN.vectors * 0, TRAIN.labels), "the same vectors"),
        ("nystroem", {"gamma": 1e-60}, TRAIN, "try gamma=scale"),
        ("dense", {}, TRAIN, "must be an SVM"),
        ("svm", {"gamma": "auto"}, TRAIN, "a number or scale"),
        ("svm", {"gamma": 0}, TRAIN, "gamma must be positive"),
        ("svm", {"C": -1}, TRAIN, "C must be positive"),
        ("svm", {"max_pairs": 2}, TRAIN, "3 or more"),
        ("svm", {"sampling": "tree"}, TRAIN, "random or ball-tree"),
        ("nystroem", {"components": 0}, TRAIN, "components must be positive"),
        ("nystroem-sgd", {"passes": 0}, TRAIN, "passes must be positive"),
    ],
)
def test_mistakes_are_named(kind, options, pairs, message):
    with pytest.raises(UserError, match=message):
        fit_svm(kind, options, pairs)


def test_an_unfitted_head_says_how_to_fit_one(tiny_checkpoint):
    with pytest.raises(UserError, match="tf-nli train"):
        tf_nli.build_model(tiny_checkpoint, head="svm")
