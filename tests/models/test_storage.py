import json
import shutil

import numpy as np
import pytest

import tf_nli
from tests.checkpoints import SENTENCES, write_checkpoint
from tf_nli.models.network import parts
from tf_nli.models.storage import save_model


def edit(folder, **changes):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_model_outlives_its_encoder_s_folder_and_can_be_moved(tmp_path):
    tf_nli.save(tf_nli.build_model(write_checkpoint(tmp_path / "e"), "dot"), tmp_path / "a")
    first = tf_nli.load(tmp_path / "a")
    shutil.rmtree(tmp_path / "e")
    moved = tf_nli.load((tmp_path / "a").rename(tmp_path / "b"))
    assert moved.fingerprint == first.fingerprint
    np.testing.assert_array_equal(moved.encode(SENTENCES), first.encode(SENTENCES))


def test_fine_tuned_weights_are_kept_exactly_or_compressed(tiny_model, tmp_path):
    original = tf_nli.load(tiny_model)
    before = original.encode(SENTENCES)
    encoder, head = parts(original.to_keras(fine_tune=True))
    kernel = encoder.named_weights()["block_1/expand/kernel"]
    kernel.assign_add(np.random.default_rng(0).normal(0, 0.1, kernel.shape))
    save_model(encoder, head, tmp_path / "exact")
    save_model(encoder, head, tmp_path / "small", step=0.25)
    exact, small = (tf_nli.load(tmp_path / name) for name in ("exact", "small"))

    assert list(np.load(tmp_path / "exact/encoder.npz")) == ["block_1/expand/kernel"]
    assert len({model.fingerprint for model in (original, exact, small)}) == 3
    np.testing.assert_array_equal(original.encode(SENTENCES), before)
    change = np.linalg.norm(exact.encode(SENTENCES) - before)
    assert 0 < np.linalg.norm(small.encode(SENTENCES) - exact.encode(SENTENCES)) < 0.15 * change


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda f: (f / "head.npz").unlink(), "head.npz is missing"),
        (lambda f: (f / "head.npz").write_bytes(b"junk"), "does not match its checksum"),
        (lambda f: (f / "model.json").write_text("{"), "model.json cannot be read"),
        (lambda f: (f / "model.json").unlink(), "neither a preset"),
        (lambda f: edit(f, format_version=99), "upgrade tf-nli"),
        (lambda f: edit(f, classes=["yes", "no"]), "its classes are"),
        (lambda f: edit(f, head={"kind": "dense", "options": {}}), "do not fit"),
        (lambda f: (f / "encoder/model.safetensors").write_bytes(b"x"), "checksum differs"),
    ],
)
def test_a_damaged_model_is_an_error(tiny_model, tmp_path, damage, message):
    damage(shutil.copytree(tiny_model, tmp_path / "m"))
    with pytest.raises(tf_nli.UserError, match=message):
        tf_nli.load(tmp_path / "m")


def test_a_missing_preset_is_an_error(monkeypatch):
    monkeypatch.setattr("tf_nli.presets.PRESETS", ("absent",))
    with pytest.raises(tf_nli.UserError, match="reinstall"):
        tf_nli.load("absent")


def test_a_model_is_never_overwritten(tiny_model):
    with pytest.raises(tf_nli.UserError, match="already holds a model"):
        tf_nli.save(tf_nli.load(tiny_model).to_keras(), tiny_model)
