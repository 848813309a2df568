import argparse
import csv
import json
from pathlib import Path

import filelock
import h5py
import numpy as np
import pytest

import tf_nli
from tests.checkpoints import toy_pairs, write_pairs
from tf_nli.backend import keras
from tf_nli.cli import tune as command
from tf_nli.errors import UserError
from tf_nli.training import candidate, fit, tuning
from tf_nli.training.config import settings_from
from tf_nli.training.hypermodel import HyperModel, keras_tuner
from tf_nli.training.space import Space
from tf_nli.training.space_syntax import Range, parse_space

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

PAIRS, VALIDATION = toy_pairs(96), toy_pairs(60, seed=1)


@pytest.fixture
def tune(tiny_checkpoint, tmp_path):
    """Runs the command into `tmp_path / output`, and returns the rows of its CSV."""
    data = write_pairs(tmp_path / "pairs.tsv", PAIRS)

    def run(*flags, output="search", data=data):
        parser = argparse.ArgumentParser()
        command.add_arguments(parser)
        words = [data, "-o", tmp_path / output, "--encoder", tiny_checkpoint, *flags]
        command.run(parser.parse_args(list(map(str, words))))
        with (tmp_path / output / "trials.csv").open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    return run


@pytest.fixture
def untrained(monkeypatch):
    """Trials that cost nothing and score their warmup. Lists the settings of each."""

    class Seen(list):
        kill_at = None

    seen = Seen()

    def train(self, pairs, validation):
        if len(seen) == seen.kill_at:
            seen.kill_at = None
            raise KeyboardInterrupt
        seen.append(self.settings)
        return self.settings.warmup

    monkeypatch.setattr(candidate.Candidate, "train", train)
    monkeypatch.setattr(keras.backend, "clear_session", lambda: None)
    return seen


def accuracy(folder):
    guesses = tf_nli.load(folder).predict(VALIDATION.premises, VALIDATION.hypotheses).argmax(1)
    return np.mean(guesses == VALIDATION.labels)


def test_the_ways_to_write_a_dimension():
    written = {"a-b": "1e-4..1e-2", "c": "x, y z", "d": [[1, 2], [3]], "e": "../folder", "f": 3}
    assert parse_space(written) == {
        "a_b": Range(1e-4, 1e-2),
        "c": ["x", "y z"],
        "d": [[1, 2], [3]],
        "e": ["../folder"],
        "f": [3],
    }
    samplings = [Range(*ends).sampling for ends in [(1e-5, 1e-4), (1, 9), (0, 1)]]
    assert samplings == ["log", "linear", "linear"]


@pytest.mark.parametrize(
    ("space", "fixed", "message"),
    [
        ({"warmup": "0.3..0.1"}, {}, "LOW..HIGH"),
        ({"warmup": {"min": 0}}, {}, "list of choices"),
        ({"warmup": "0..2"}, {}, "below 1"),
        ({"units": "8..64"}, {}, "no range"),
        ({"seed": "1,2"}, {}, "cannot vary"),
        ({"head": "dense,wide"}, {}, "no head 'wide'"),
        ({"head": "dense,svm"}, {}, "train --head svm"),
        ({"channels": "4"}, {"head": "dense"}, "no head in the search"),
        ({}, {"head_options": {"unit": 3}}, "'unit'"),
        ({"encoder": "./absent"}, {}, "not a folder"),
        ({}, {"devices": "workers"}, "one machine"),
    ],
)
def test_a_bad_space_is_refused_before_any_trial(space, fixed, message):
    with pytest.raises(UserError, match=message):
        Space(space, fixed)


def test_fixed_settings_leave_the_space_and_options_go_to_the_heads_that_have_them():
    space = Space(
        {"warmup": "0,0.5", "batch_size": "8..128", "fine_tune": "none,1,lora", "decay": False},
        {"warmup": 0.2, "head_options": {"units": "8,4"}},
    )
    assert not {"warmup", "units"} & space.dimensions.keys()
    hp = keras_tuner.HyperParameters()
    dense = space.settings(space.declare(hp))
    assert (dense.warmup, dense.batch_size, dense.fine_tune, dense.decay) == (0.2, 8, None, False)
    assert dense.head_options["units"] == (8, 4)
    hp.values["head"] = "bilinear"
    options = space.settings(space.declare(hp)).head_options
    assert set(options) == {"features", "standardize", "normalize"}


def test_a_search_survives_failures_and_saves_its_best(tune, tmp_path, capfd, monkeypatch):
    loads, start = [], candidate.starting_model
    monkeypatch.setattr(
        candidate, "starting_model", lambda settings: loads.append(1) or start(settings)
    )
    (tmp_path / "space.yaml").write_text("head: [dense, conv]\nlearning_rate: [0.02, 1e30]\n")
    fixed = "beta_1: 0.9\nbeta_2: 0.99\nepsilon: 1e-7\nwarmup: 0\nlearning_rate: 5\n"
    options = "{units: [8], dropout: 0, standardize: yes, normalize: no, features: [p, dot]}"
    (tmp_path / "config.yaml").write_text(f"{fixed}head_options: {options}\n")
    rows = tune(
        *("--space", tmp_path / "space.yaml", "--config", tmp_path / "config.yaml"),
        *("--validation", write_pairs(tmp_path / "validation.tsv", VALIDATION), "--epochs", 3),
    )
    assert len(loads) == 1
    assert list(rows[0]) == ["trial", "accuracy", "seconds", "head", "learning_rate", "error"]
    errors = {(row["head"], float(row["learning_rate"])): row["error"] for row in rows}
    assert len(rows) == len(errors) == 4
    assert not errors["dense", 0.02]
    assert "not finite" in errors["dense", 1e30]
    assert "features" in errors["conv", 0.02]
    printed = capfd.readouterr()
    assert len(printed.out.splitlines()) == 5
    assert "not finite" in printed.out
    assert "Traceback" not in printed.err

    assert accuracy(tmp_path / "search/best") == pytest.approx(float(rows[0]["accuracy"]))
    best = settings_from(tmp_path / "search/best.yaml", {})
    assert (best.head, best.learning_rate, best.epochs, best.beta_2) == ("dense", 0.02, 3, 0.99)


@pytest.mark.parametrize("method", ["random", "hyperband", "bayesian"])
def test_a_killed_search_ends_as_an_unbroken_one(method, tune, untrained, tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "RANDOM_STARTS", 3)
    trials = 7 if method == "hyperband" else 4
    flags = ["--search", method, "--trials", trials, "--head", "dot", "--epochs", 3]
    flags += ["--beta-1", 0.9, "--beta-2", 0.99, "--epsilon", 1e-7, "--learning-rate", 0.1]
    tune(*flags, output="unbroken")
    unbroken = list(untrained)
    untrained.clear()
    untrained.kill_at = 2
    with pytest.raises(KeyboardInterrupt):
        tune(*flags)
    rows = tune(*flags)
    assert untrained == unbroken
    assert len({settings.warmup for settings in unbroken}) > 2
    assert float(rows[0]["accuracy"]) == max(settings.warmup for settings in unbroken)
    weights = [path.name for path in (tmp_path / "search").glob("*.h5")]
    assert weights == [f"trial-{rows[0]['trial']}.weights.h5"]
    if method == "hyperband":
        assert [settings.epochs for settings in unbroken] == [1, 1, 1, 3, 3, 3, 1]
        assert unbroken[3].warmup == max(settings.warmup for settings in unbroken[:3])


def test_a_search_extends_but_never_mixes_with_another(tune, untrained, tmp_path):
    flags = ["--head", "dot", "--trials"]
    tune(*flags, 1)
    other = write_pairs(tmp_path / "other.tsv", VALIDATION)
    with pytest.raises(UserError, match="other data;"):
        tune(*flags, 2, data=other)
    with pytest.raises(UserError, match="other space;"):
        tune(*flags, 2, "--vary", "warmup=0..0.5")
    with pytest.raises(UserError, match="other method, epochs;"):
        tune(*flags, 2, "--search", "bayesian", "--epochs", 1)
    with (
        filelock.FileLock(tmp_path / "search/.search.lock"),
        pytest.raises(UserError, match="is running"),
    ):
        tune(*flags, 2)
    rows = tune(*flags, 6)
    assert len(rows) == len(untrained) == 6
    about = json.loads((tmp_path / "search/best/model.json").read_text())["about"]
    assert about["trial"] == int(rows[0]["trial"]) > 1

    (tmp_path / "search/search.json").write_text("{")
    with pytest.raises(UserError, match="damaged"):
        tune(*flags, 6)
    (tmp_path / "search/search.json").unlink()
    with pytest.raises(UserError, match="in the way"):
        tune(*flags, 6)


def test_a_search_in_which_all_failed_can_be_mended(tune):
    flags = ["--head", "cosine", "--trials", 1]
    with pytest.raises(UserError, match=r"every trial failed.*top 9 layers"):
        tune(*flags, "--fine-tune", 9)
    assert float(tune(*flags)[0]["accuracy"]) > 0


def test_going_on_from_a_model_copies_its_head(tiny_model):
    space, models = Space({}, {"model": tiny_model}), candidate.Candidates(None)
    settings = space.settings(space.declare(keras_tuner.HyperParameters()))
    first, second = models.make(settings), models.make(settings)
    assert first.model.head is not second.model.head
    assert first.model.head.options.units == (8,)
    assert not first.new_head


def test_stock_random_search_fine_tunes_from_fresh_weights(tiny_checkpoint, tmp_path, monkeypatch):
    starts, fit_by_gradient = [], fit.fit_by_gradient

    def spy(model, *rest):
        starts.append([weight.numpy() for weight in model.runner.encoder.weights])
        return fit_by_gradient(model, *rest)

    monkeypatch.setattr(fit, "fit_by_gradient", spy)
    hypermodel = HyperModel(
        {"learning_rate": "1e-3..1e-2"}, encoder=tiny_checkpoint, head="dot", fine_tune=1
    )
    tuner = keras_tuner.RandomSearch(hypermodel, "val_accuracy", 2, seed=1, directory=tmp_path)
    tuner.search(PAIRS, validation_data=VALIDATION, epochs=1, verbose=0)
    assert all(np.array_equal(a, b) for a, b in zip(*starts, strict=True))
    assert 1e-3 <= tuner.get_best_hyperparameters()[0]["learning_rate"] <= 1e-2

    model, score = tuner.get_best_models()[0], tuner.oracle.get_best_trials()[0].score
    assert model.evaluate(VALIDATION.to_dataset(60), verbose=0)[1] == pytest.approx(score)
    tf_nli.save(model, tmp_path / "model")
    assert (tmp_path / "model/encoder.npz").exists()
    with h5py.File(next(Path(tuner.project_dir).glob("*/*.h5"))) as file:
        names = [array.attrs["name"] for array in file["encoder"].values()]
    assert {name.partition("/")[0] for name in names} == {"block_1"}


def test_stock_hyperband_goes_on_for_the_epochs_left(tiny_checkpoint, tmp_path, untrained):
    hypermodel = HyperModel(encoder=tiny_checkpoint, head="dot")
    tuner = keras_tuner.Hyperband(hypermodel, "val_accuracy", 3, seed=1, directory=tmp_path)
    tuner.search(PAIRS, verbose=0, callbacks=[keras.callbacks.EarlyStopping("val_accuracy")])
    assert [settings.epochs for settings in untrained] == [1, 1, 1, 2, 3, 3]
    assert tuner.get_best_models()[0].get_layer("head").kind == "dot"


def test_stock_bayesian_search_passes_over_a_bad_combination(tiny_checkpoint, tmp_path, untrained):
    space = {"head": ["conv", "bilinear"], "features": ["dot"], "units": [[4]]}
    tuner = keras_tuner.BayesianOptimization(
        HyperModel(space, encoder=tiny_checkpoint),
        "val_accuracy",
        max_trials=4,
        num_initial_points=9,
        seed=1,
        max_consecutive_failed_trials=9,
        directory=tmp_path,
    )
    with pytest.raises(keras_tuner.errors.FatalTypeError, match="Pairs"):
        tuner.search(["text"], verbose=0)
    tuner.search(PAIRS, verbose=0)
    outcomes = {(t.hyperparameters["head"], t.status) for t in tuner.oracle.trials.values()}
    assert outcomes == {("conv", "FAILED"), ("bilinear", "COMPLETED")}
