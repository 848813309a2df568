"""A run that began from a preset goes on after a release has replaced that preset."""

import json
import shutil

import numpy as np
import pytest

import tf_nli
from tests.checkpoints import SENTENCES, toy_pairs, write_checkpoint
from tf_nli import presets
from tf_nli.distillation.lesson import Lesson
from tf_nli.distillation.run import distill
from tf_nli.training import kept_presets
from tf_nli.training.checkpoint import Checkpoint
from tf_nli.training.run import train
from tf_nli.training.settings import Settings
from tf_nli.training.space import Space
from tf_nli.training.tuning import tune

PAIRS = toy_pairs(48)
SETTINGS = Settings(model="fast", epochs=2, batch_size=16, checkpoint_seconds=0)


@pytest.fixture
def upgrade(tiny_model, tmp_path, monkeypatch):
    """The preset `fast` is the tiny model, until this is called."""
    shipped = shutil.copytree(tiny_model, tmp_path / "presets/fast")
    monkeypatch.setattr(presets, "__file__", str(shipped.with_name("__init__.py")))

    def replace():
        shutil.rmtree(shipped)
        network = tf_nli.build_model(write_checkpoint(tmp_path / "new", seed=1), fine_tune=True)
        tf_nli.save(network, shipped)

    return replace


def interrupt(run, monkeypatch):
    write = Checkpoint.write

    def stop(self, progress, *rest):
        write(self, progress, *rest)
        if progress.step == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Checkpoint, "write", stop)
        run()


def answers(folder):
    return tf_nli.load(folder).predict(SENTENCES, SENTENCES[0])


@pytest.mark.parametrize("teaching", [False, True])
def test_a_run_ends_as_an_unbroken_one(upgrade, tmp_path, monkeypatch, teaching):
    def run(name):
        if teaching:
            lesson = Lesson("fast", list(zip(PAIRS.premises, PAIRS.hypotheses, strict=True)))
            return distill(lesson, tmp_path / name, SETTINGS)
        return train(PAIRS, tmp_path / name, SETTINGS)

    run("unbroken")
    interrupt(lambda: run("broken"), monkeypatch)
    upgrade()
    run("broken")
    np.testing.assert_array_equal(answers(tmp_path / "broken"), answers(tmp_path / "unbroken"))
    assert not (tmp_path / "broken" / kept_presets.KEPT).exists()


def test_a_run_that_starts_again_takes_today_s_preset(upgrade, tmp_path, monkeypatch):
    interrupt(lambda: train(PAIRS, tmp_path / "run", SETTINGS), monkeypatch)
    upgrade()
    (tmp_path / "run/checkpoint.npz").unlink()
    train(PAIRS, tmp_path / "run", SETTINGS)
    assert tf_nli.load(tmp_path / "run").fingerprint == tf_nli.load("fast").fingerprint


def test_a_search_with_no_copy_says_how_to_go_on(upgrade, tiny_model, tmp_path, monkeypatch):
    folder, space = tmp_path / "search", Space({}, {"model": "fast", "epochs": 1})
    tune(PAIRS, folder, space, trials=1)
    # As release 0.1.0 left it.
    journal = json.loads((folder / "search.json").read_text())
    monkeypatch.setattr(kept_presets, "_DIGESTS_OF_0_1", journal.pop("presets"))
    (folder / "search.json").write_text(json.dumps(journal))
    shutil.rmtree(folder / kept_presets.KEPT)
    upgrade()
    with pytest.raises(tf_nli.UserError, match=r"tf_nli/presets/fast of tf-nli 0\.1\.0 to"):
        tune(PAIRS, folder, space, trials=2)
    shutil.copytree(tiny_model, folder / "kept-presets/fast")
    assert len(tune(PAIRS, folder, space, trials=2)) == 2
    assert tf_nli.load(folder / "best").fingerprint == tf_nli.load(tiny_model).fingerprint
