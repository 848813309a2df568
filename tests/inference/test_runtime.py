"""What NumPy answers must be what the Keras model answers."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

import tf_nli
from tests.checkpoints import SENTENCES, write_checkpoint
from tests.encoders.test_sentence_bert import TEXTS, with_modules
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.heads import Head
from tf_nli.inference import runtime
from tf_nli.layers.naming import named_weights
from tf_nli.models.runtime import Runtime
from tf_nli.models.storage import load_model, save_model

EVERY = ["u", "v", "p", "d", "abs_d", "dot"]
SCALED = {"normalize": True, "standardize": True}


def saved(checkpoint, folder, kind="dot", options=None, change=None, **encoder_options):
    rng = np.random.default_rng(0)
    encoder = load_encoder(find_source(checkpoint, encoder_options))
    head = Head(kind, encoder.dimension, options)
    changed = [encoder.named_weights()[change]] if change else []
    for weight in [*named_weights(head).values(), *changed]:
        weight.assign_add(rng.normal(0, 0.1, weight.shape))
    save_model(encoder, head, folder, step=0.25)
    return tf_nli.load(folder), Runtime(*load_model(folder))


@pytest.mark.parametrize(
    ("kind", "options", "folds"),
    [
        ("dot", {}, True),
        ("cosine", {}, True),
        ("bilinear", {}, True),
        ("bilinear", {"features": ["v", "d", "dot"], **SCALED}, True),
        ("bilinear", {"features": EVERY}, False),
        ("dense", {"units": [8, 4]}, True),
        ("dense", {"units": [], "features": EVERY}, True),
        ("dense", {"units": [8], "features": EVERY, "activation": "relu", **SCALED}, True),
        ("dense", {"units": [8], "activation": "tanh", "dropout": 0.5}, True),
        ("dense", {"units": [8], "activation": "selu"}, False),
        ("conv", {"units": [4], "channels": [2]}, False),
    ],
)
def test_a_folded_head_equals_the_plain_one(tiny_checkpoint, tmp_path, kind, options, folds):
    model, plain = saved(tiny_checkpoint, tmp_path / "m", kind, options)
    u = np.random.default_rng(1).normal(size=(runtime.ROWS_AT_ONCE + 5, 16)).astype(np.float32)
    u[0] = 0
    for v in u[:3]:
        np.testing.assert_allclose(model.compare(u, v), plain.compare(u, v), atol=1e-4)
        np.testing.assert_allclose(model.score(u, v), plain.score(u, v), atol=1e-4, rtol=1e-4)
    assert model.compare(u[:0], u[1]).shape == (0, 3)
    assert bool(model._runtime._built) != folds


@pytest.mark.parametrize("change", [None, "block_1/expand/kernel", "embedding/words"])
@pytest.mark.parametrize("body", ["bert", "xlm-roberta"])
def test_a_lone_text_gets_the_keras_encoder_s_vector(tmp_path, body, change):
    checkpoint = write_checkpoint(tmp_path / "e", body)
    if body == "bert":
        with_modules(checkpoint, {"pooling_mode": ["cls", "max", "mean_sqrt_len"]}, "Normalize")
    model, plain = saved(checkpoint, tmp_path / "m", change=change)
    alone = np.concatenate([model.encode(text) for text in TEXTS])
    np.testing.assert_allclose(alone, plain.encode(TEXTS), atol=1e-5)
    assert model.fingerprint == plain.fingerprint


def test_chosen_layers_are_those_of_the_checkpoint(tiny_checkpoint, tmp_path):
    whole = load_encoder(find_source(tiny_checkpoint))
    top, plain = saved(tiny_checkpoint, tmp_path / "m", layers="1")
    weights = plain.runner.encoder.named_weights()
    np.testing.assert_array_equal(
        weights["block_0/mix/kernel"], whole.named_weights()["block_1/mix/kernel"]
    )
    assert "block_1/mix/kernel" not in weights
    np.testing.assert_allclose(top.encode(TEXTS[0]), plain.encode(TEXTS[:1]), atol=1e-5)
    bottom = Runner(load_encoder(find_source(tiny_checkpoint, {"layers": [0]})))
    assert len({top.fingerprint, bottom.fingerprint, Runner(whole).fingerprint}) == 3
    for wrong in ("2", "-1", ""):
        with pytest.raises(tf_nli.UserError, match="layers must be some of 0 to 1"):
            load_encoder(find_source(tiny_checkpoint, {"layers": wrong}))


def test_a_loaded_model_outlives_its_folder(tiny_model, tmp_path):
    model = tf_nli.load(shutil.copytree(tiny_model, tmp_path / "m"))
    shutil.rmtree(tmp_path / "m")
    expected = tf_nli.load(tiny_model).predict(SENTENCES, SENTENCES[::-1])
    np.testing.assert_array_equal(model.predict(SENTENCES, SENTENCES[::-1]), expected)


def test_tensorflow_starts_only_for_many_new_texts(tiny_model, tmp_path):
    rows = [f"la camera {number} è bella" for number in range(runtime.LIGHT_TEXTS + 1)]

    def started(count, query):
        (tmp_path / "r.csv").write_text("\n".join(["text", *rows[:count]]), "utf-8")
        arguments = ["query", f"{tmp_path}/r.csv", "-q", query, "--model", str(tiny_model)]
        program = f"""
import sys
from tf_nli.cli import main
assert not main({[*arguments, "--index", f"{tmp_path}/{count}"]})
print("tensorflow" in sys.modules)
"""
        done = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
        return json.loads(done.stdout.split()[-1].lower())

    assert not started(5, "bella")
    assert started(len(rows), "bella")
    assert not started(len(rows), "brutta")


def test_mixed_precision_has_its_own_index_and_stays_out_of_copies(tiny_model, monkeypatch):
    exact = tf_nli.load(tiny_model)
    monkeypatch.setattr(runtime, "_GPU_DRIVERS", (sys.executable,))
    monkeypatch.setattr("tensorflow.config.list_physical_devices", lambda kind: [kind])
    mixed = tf_nli.load(tiny_model)
    assert mixed.fingerprint != exact.fingerprint
    assert 0 < np.abs(mixed.encode(SENTENCES) - exact.encode(SENTENCES)).max() < 0.02
    assert mixed._runtime.plain.fingerprint == exact.fingerprint
    monkeypatch.setenv("TF_NLI_PRECISION", "float32")
    assert tf_nli.load(tiny_model).fingerprint == exact.fingerprint
    monkeypatch.setenv("TF_NLI_PRECISION", "half")
    with pytest.raises(tf_nli.UserError, match="TF_NLI_PRECISION must be float32 or"):
        tf_nli.load(tiny_model)
