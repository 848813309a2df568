"""Every head goes through fit, save, load and query."""

import numpy as np
import pytest

import tf_nli
from tests.checkpoints import toy_pairs
from tf_nli.backend import keras
from tf_nli.heads import HEADS, Head
from tf_nli.training.run import train
from tf_nli.training.settings import Settings

PAIRS = toy_pairs()
SMALL = {
    "dense": {"units": [32], "standardize": True},
    "conv": {"units": [32], "channels": [8, 2], "standardize": True},
    "generalized-conv": {"units": [32], "channels": [8, 2], "standardize": True},
    "bilinear": {"standardize": True},
    "svm": {"gamma": "scale"},
    "nystroem": {"gamma": "scale", "components": 100},
    "nystroem-sgd": {"gamma": "scale", "components": 100},
}


@pytest.mark.parametrize("kind", HEADS)
def test_fit_save_load_query(kind, tiny_checkpoint, tmp_path):
    settings = Settings(
        encoder=str(tiny_checkpoint),
        head=kind,
        head_options=SMALL.get(kind, {}),
        epochs=20,
        learning_rate=1e-2,
    )
    seen = {}

    def observe(stage, trained):
        seen[stage] = trained.compare(*map(trained.encode, (PAIRS.premises, PAIRS.hypotheses)))

    train(PAIRS, tmp_path, settings, observe=observe)
    model = tf_nli.load(tmp_path)
    probabilities = model.predict(PAIRS.premises, PAIRS.hypotheses)
    np.testing.assert_allclose(probabilities, seen["after"], atol=2e-3)
    np.testing.assert_allclose(probabilities.sum(1), 1, atol=1e-5)
    assert np.mean(probabilities.argmax(1) == PAIRS.labels) > np.bincount(PAIRS.labels).max() / len(
        PAIRS
    )
    if model.thresholds:
        low, high = model.thresholds
        score = model.score(model.encode(PAIRS.premises), model.encode(PAIRS.hypotheses))
        assert (probabilities.argmax(1) == np.select([score > high, score < low], [0, 2], 1)).all()
    reviews, question = list(PAIRS.premises[:20]), PAIRS.hypotheses[0]
    answers = model.index(reviews).query(question)
    np.testing.assert_allclose(answers.probabilities(), model.predict(reviews, question), atol=2e-3)


@pytest.mark.parametrize(
    ("kind", "widths"),
    [
        ("dense", [1024, 512, 256, 128, 64, 3]),
        ("conv", [256, 1, 512, 128, 64, 3]),
        ("generalized-conv", [16, 16, 8, 4, 2, 1, 512, 128, 64, 3]),
        ("bilinear", [20]),
    ],
)
def test_the_defaults_are_the_thesis_s(kind, widths):
    kernels = [weight for weight in Head(kind, 10).weights if weight.name == "kernel"]
    assert [kernel.shape[-1] for kernel in kernels] == widths


@pytest.mark.parametrize(
    ("kind", "fine_tune", "output"), [("dense", False, "probabilities"), ("cosine", True, "score")]
)
def test_plain_keras(kind, fine_tune, output, tiny_checkpoint, tmp_path):
    keras.utils.set_random_seed(0)
    network = tf_nli.build_model(tiny_checkpoint, kind, fine_tune=fine_tune, output=output)
    before = network.get_layer("encoder").get_weights()
    root = output == "score"
    data = PAIRS.to_dataset(targets="score" if root else "class")
    network.compile(
        keras.optimizers.Adam(tf_nli.Warmup(3e-3, 40)),
        tf_nli.RootLoss() if root else "sparse_categorical_crossentropy",
    )
    losses = network.fit(data, epochs=4, shuffle=False, verbose=0).history["loss"]
    assert losses[-1] < losses[0]
    after = network.get_layer("encoder").get_weights()
    assert all(map(np.array_equal, before, after)) != fine_tune

    expected = network.predict(data, verbose=0)
    network.save(tmp_path / "model.keras")
    again = keras.saving.load_model(tmp_path / "model.keras", tf_nli.custom_objects())
    assert len(again.trainable_weights) == len(network.trainable_weights)
    np.testing.assert_allclose(again.predict(data, verbose=0), expected, atol=1e-5)
    tf_nli.save(again, tmp_path / "folder")
    model = tf_nli.load(tmp_path / "folder")
    vectors = model.encode(PAIRS.premises), model.encode(PAIRS.hypotheses)
    np.testing.assert_allclose(
        (model.score if root else model.compare)(*vectors), expected, atol=1e-4
    )


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("deep", {}, "no head 'deep'; choose from dot"),
        ("dense", {"unit": 3}, "no option 'unit'; it has"),
        ("dense", {"units": "many"}, "each item a whole number, not 'many'"),
        ("dense", {"dropout": 1}, "dropout must be"),
        ("dense", {"activation": "soft"}, "a Keras activation"),
        ("conv", {"features": "dot"}, "must be some of u, v"),
        ("dot", {"low": 1}, "low <= high"),
    ],
)
def test_bad_options_are_named(kind, options, message):
    with pytest.raises(tf_nli.UserError, match=message):
        Head(kind, 4, options)
