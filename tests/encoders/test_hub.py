"""The tiny checkpoint, exported for TF Hub and served on loopback."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import tf_nli
from tests.checkpoints import SENTENCES, toy_pairs
from tests.hub_server import serve
from tf_nli.backend import keras, tf
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.files import cache_dir
from tf_nli.serving.hub import export_hub

pytest.importorskip("tensorflow_text")

PAIRS = toy_pairs(32)
INPUTS = {"premise": PAIRS.premises, "hypothesis": PAIRS.hypotheses}


def tensors():
    return {name: tf.constant(list(texts)) for name, texts in INPUTS.items()}


def fit(network):
    """The losses, and the names of the encoder's weights that moved."""
    weights = network.get_layer("encoder").named_weights()
    before = {name: weight.numpy() for name, weight in weights.items()}
    network.compile(keras.optimizers.Adam(3e-3), "sparse_categorical_crossentropy")
    history = network.fit(tensors(), np.array(PAIRS.labels), batch_size=32, epochs=8, verbose=0)
    moved = {name for name in weights if not np.array_equal(before[name], weights[name].numpy())}
    return history.history["loss"], moved


@pytest.fixture(scope="module")
def hosted(tiny_checkpoint, tmp_path_factory):
    """A network whose encoder was downloaded from a server that has since gone."""
    archive = export_hub(tmp_path_factory.mktemp("hub") / "tiny.tar.gz", encoder=tiny_checkpoint)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("TFHUB_CACHE_DIR", raising=False)
        patch.setenv("no_proxy", "127.0.0.1")
        with serve({"tiny/1": archive.read_bytes()}) as server:
            url = f"{server.url}/tiny/1"
            keras.utils.set_random_seed(0)
            network = tf_nli.build_model(encoder=url, head_options={"units": [8]})
        vectors = Runner(network.get_layer("encoder")).encode([*SENTENCES, "", "Why? " * 99])
        yield SimpleNamespace(url=url, network=network, vectors=vectors, requests=server.requests)


@pytest.fixture(scope="module")
def trained(hosted, tmp_path_factory):
    """Trained frozen, then fine-tuned, then saved both ways."""
    network, folder = hosted.network, tmp_path_factory.mktemp("trained")
    frozen = fit(network)
    tf_nli.save(network, folder / "frozen")
    network.get_layer("encoder").trainable = True
    tuned = fit(network)
    tf_nli.save(network, folder / "tuned")
    network.save(folder / "tuned.keras")
    expected = network(tensors()).numpy()
    return SimpleNamespace(folder=folder, frozen=frozen, tuned=tuned, expected=expected)


@pytest.fixture(scope="module")
def fresh(hosted, trained):
    """What a new process with two devices finds, offline."""
    script = Path(__file__).with_name("test_hub_process.py")
    arguments = [hosted.url, str(trained.folder / "tuned.keras"), json.dumps(INPUTS, default=list)]
    done = subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return SimpleNamespace(stderr=done.stderr, **json.loads(done.stdout))


def test_the_download_follows_hubs_protocol_into_our_cache(hosted):
    assert hosted.requests == ["/tiny/1?tf-hub-format=compressed", "/tiny/1.tar.gz"]
    assert list(cache_dir().glob("hub/*/saved_model.pb"))
    assert "TFHUB_CACHE_DIR" not in os.environ
    assert socket.getdefaulttimeout() is None


def test_it_is_the_encoder_that_was_exported(hosted, tiny_checkpoint):
    original, encoder = load_encoder(find_source(tiny_checkpoint)), hosted.network.layers[2]
    expected = Runner(original).encode([*SENTENCES, "", "Why? " * 99])
    np.testing.assert_allclose(hosted.vectors, expected, rtol=0, atol=1e-5)
    assert list(encoder.named_weights()) == list(original.named_weights())
    assert encoder.blocks() == original.blocks()


def test_frozen_training_moves_only_the_head(trained):
    losses, moved = trained.frozen
    assert losses[-1] < losses[0]
    assert not moved
    assert sorted(path.name for path in (trained.folder / "frozen").iterdir()) == [
        "head.npz",
        "model.json",
    ]


def test_fine_tuning_moves_the_encoder(trained):
    losses, moved = trained.tuned
    assert losses[-1] < losses[0]
    assert {"embedding/words", "block_0/query/kernel", "block_1/contract/bias"} <= moved


def test_a_fine_tuned_model_loads_offline(hosted, trained):
    model = tf_nli.load(trained.folder / "tuned")
    np.testing.assert_allclose(model.predict(*INPUTS.values()), trained.expected, atol=1e-5)
    assert np.abs(model.encode(SENTENCES) - hosted.vectors[:-2]).max() > 1e-3


def test_keras_loads_it_in_a_fresh_process(fresh, trained):
    np.testing.assert_allclose(fresh.probabilities, trained.expected, atol=1e-5)
    assert fresh.still_trainable


def test_loading_is_quiet_and_leaves_no_trace(fresh):
    assert (fresh.stderr, fresh.traces) == ("", [])


def test_missing_tensorflow_text_gets_one_line(fresh):
    assert "needs tensorflow-text" in fresh.without_text
    assert "\n" not in fresh.without_text


def test_two_replicas_train_as_one_device_does(fresh):
    assert fresh.replicas == 2
    assert fresh.same_names
    assert fresh.gradient_error < 1e-4
    assert fresh.step_size > 1e-2
    assert fresh.error_after_step < 1e-4
    assert fresh.error_after_assignment < 1e-5
