"""What LiteRT answers must be what the Keras model answers."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import tf_nli
from tests.checkpoints import SENTENCES, write_checkpoint
from tests.encoders.test_clauses import PASSAGES
from tests.encoders.test_sentence_bert import TEXTS, with_modules
from tests.inference.saved import saved
from tf_nli.cli import main
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.formulas.numpy_ops import normalize
from tf_nli.inference import cache, litert, precision
from tf_nli.models.runtime import Runtime
from tf_nli.models.storage import load_model


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    """Wide enough that the converter rounds its matrices, which it spares under 1,024 numbers."""
    folder = tmp_path_factory.mktemp("wide")
    return saved(write_checkpoint(folder / "e", width=48), folder / "m")


@pytest.mark.parametrize("change", [None, "block_1/expand/kernel", "embedding/words"])
@pytest.mark.parametrize("body", ["bert", "xlm-roberta"])
def test_a_text_gets_the_keras_encoder_s_vector(tmp_path, body, change, monkeypatch):
    monkeypatch.setenv("TF_NLI_PRECISION", "float32")
    checkpoint = write_checkpoint(tmp_path / "e", body)
    if body == "bert":
        with_modules(checkpoint, {"pooling_mode": ["cls", "max", "mean_sqrt_len"]}, "Normalize")
    model, plain = saved(checkpoint, tmp_path / "m", change=change)
    np.testing.assert_allclose(model.encode(TEXTS), plain.encode(TEXTS), atol=1e-5)
    assert model.fingerprint == plain.fingerprint
    assert not model._runtime._built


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


def test_int8_is_the_default_and_is_close_to_float32(wide):
    model, plain = wide
    rounded, exact = model.encode(TEXTS), plain.encode(TEXTS)
    assert np.abs(rounded - exact).max() > 1e-4
    assert (normalize(rounded) * normalize(exact)).sum(1).min() > 0.995
    assert model.fingerprint != plain.fingerprint
    assert model._runtime.plain.fingerprint == plain.fingerprint


def test_a_vector_does_not_depend_on_the_other_texts(wide):
    texts = [*SENTENCES, *TEXTS, *(f"{a} {b}" for a in SENTENCES for b in SENTENCES[:4])]
    alone = np.concatenate([wide[0].encode(text) for text in texts])
    np.testing.assert_array_equal(wide[0].encode(texts), alone)
    assert wide[0].encode([]).shape == (0, 48)


def test_clauses_are_those_of_keras(tiny_model, wide):
    found, expected = tf_nli.load(tiny_model), Runtime(*load_model(tiny_model))
    np.testing.assert_allclose(
        found.encode_clauses(PASSAGES), expected.encode_clauses(PASSAGES), atol=1e-5
    )
    wholes = wide[0].encode_clauses([[text] for text in TEXTS])
    np.testing.assert_array_equal(wholes, wide[0].encode(TEXTS))
    assert found.encode_clauses([]).shape == (0, 16)


def test_a_model_is_converted_once_and_again_if_damaged(tiny_model, tmp_path, monkeypatch):
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path))
    calls, convert = [], cache._convert
    monkeypatch.setattr(cache, "_convert", lambda given: calls.append(1) or convert(given))
    first = tf_nli.load(tiny_model).encode(TEXTS)
    tf_nli.load(tiny_model).encode(TEXTS)
    assert len(calls) == 1
    (path,) = tmp_path.glob(f"litert/*.{cache.VERSION}")
    path.write_bytes(path.read_bytes()[:-100] + bytes(100))
    np.testing.assert_array_equal(tf_nli.load(tiny_model).encode(TEXTS), first)
    assert len(calls) == 2


def test_a_cache_that_cannot_be_written_only_costs_time(tiny_model, tmp_path, monkeypatch):
    expected = tf_nli.load(tiny_model).encode(TEXTS)
    (tmp_path / "file").touch()
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path / "file"))
    np.testing.assert_array_equal(tf_nli.load(tiny_model).encode(TEXTS), expected)


def test_query_and_predict_never_import_tensorflow_and_are_quiet(tiny_model, tmp_path):
    rows = [f"la camera {number} è bella" for number in range(500)]
    (tmp_path / "r.csv").write_text("\n".join(["text", *rows]), "utf-8")
    program = f"""
import sys, tf_nli
from tf_nli.cli import main
assert not main({["query", f"{tmp_path}/r.csv", "-q", "bella", "--model", str(tiny_model)]})
tf_nli.load({str(tiny_model)!r}).predict(["la cena", "la sala"], ["bella", "brutta"])
sys.exit("tensorflow" in sys.modules)
"""
    cold = os.environ | {"TF_NLI_CACHE": str(tmp_path / "cache")}
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, env=cold)
    assert done.returncode == 0, done.stderr
    assert "XNNPACK" not in done.stderr


def test_the_flag_asks_for_float32(tiny_model, tmp_path):
    (tmp_path / "r.csv").write_text("\n".join(["text", *SENTENCES]), "utf-8")
    command = ["index", f"{tmp_path}/r.csv", "--model", str(tiny_model), "--index", str(tmp_path)]
    assert not main([*command, "--precision", "float32"])
    assert not main(command)
    models = tf_nli.load(tiny_model), Runtime(*load_model(tiny_model))
    assert {p.name for p in tmp_path.iterdir() if p.is_dir()} == {m.fingerprint for m in models}
    assert tf_nli.load(tiny_model, precision="float32").fingerprint == models[1].fingerprint


def test_without_litert_tensorflow_runs_in_float32(tiny_model, monkeypatch):
    exact = tf_nli.load(tiny_model, precision="float32")
    monkeypatch.setattr(litert, "available", lambda: False)
    model = tf_nli.load(tiny_model)
    assert model.fingerprint == exact.fingerprint
    np.testing.assert_allclose(model.encode(TEXTS), exact.encode(TEXTS), atol=1e-5)
    assert model._runtime._built
    with pytest.raises(tf_nli.UserError, match="int8 needs the package ai-edge-litert"):
        tf_nli.load(tiny_model, precision="int8")


def test_mixed_precision_has_its_own_index_and_stays_out_of_copies(tiny_model, monkeypatch):
    exact = tf_nli.load(tiny_model, precision="float32")
    monkeypatch.setattr(precision, "_GPU_DRIVERS", (sys.executable,))
    monkeypatch.setattr("tensorflow.config.list_physical_devices", lambda kind: [kind])
    mixed = tf_nli.load(tiny_model)
    assert mixed.fingerprint != exact.fingerprint
    assert 0 < np.abs(mixed.encode(SENTENCES) - exact.encode(SENTENCES)).max() < 0.02
    assert mixed._runtime.plain.fingerprint == exact.fingerprint
    monkeypatch.setenv("TF_NLI_PRECISION", "float32")
    assert tf_nli.load(tiny_model).fingerprint == exact.fingerprint
    monkeypatch.setenv("TF_NLI_PRECISION", "half")
    with pytest.raises(tf_nli.UserError, match="TF_NLI_PRECISION must be int8 or"):
        tf_nli.load(tiny_model)
