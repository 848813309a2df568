"""The shipped models, with their real encoder. The first run downloads it."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import tf_nli
from tf_nli.presets import PRESETS, model_folder
from tf_nli.training.checkpoint import Checkpoint, Progress

EXAMPLES = Path(__file__).parents[1] / "tf_nli/examples"


@pytest.fixture(scope="module")
def reviews():
    return tf_nli.load()


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_small_and_has_a_card(name):
    assert sum(path.stat().st_size for path in model_folder(name).iterdir()) <= 20e6
    assert (model_folder(name) / "README.md").is_file()


def test_reviews_agree_disagree_or_are_silent(reviews):
    texts = ["Un salasso, prezzi assurdi", "Costa davvero poco", "Il treno è partito alle nove"]
    answers = reviews.index([*texts, None]).query("È troppo caro")
    assert answers.labels().tolist()[:3] == ["entailment", "contradiction", "neutral"]
    assert np.isnan(answers.probabilities()[3]).all()


def test_nli_tells_the_three_classes_apart():
    hypotheses = ["Un animale è all'aperto.", "The dog won a prize.", "Il cane dorme sul divano."]
    found = tf_nli.load("nli").predict("Un cane corre sulla spiaggia.", hypotheses)
    assert found.argmax(1).tolist() == [0, 1, 2]


def test_a_complaint_that_ends_a_2000_word_review_is_found(reviews):
    diary = [f"Il giorno {n} siamo usciti presto per visitare un altro museo." for n in range(200)]
    complaint = "Il bagno era sporchissimo, con capelli ovunque."
    answers = reviews.index(" ".join([*diary, complaint])).query("C'era sporcizia")
    assert (answers.labels()[0], answers.evidence()[0]) == ("entailment", complaint)


def test_the_demo_runs_quietly_offline_without_tensorflow_text_or_torch(reviews, tmp_path):
    hidden = ("tensorflow_text", "sentence_transformers", "transformers", "huggingface_hub")
    program = f"""
import sys
sys.modules.update(dict.fromkeys({hidden}))
from tf_nli.cli import main
sys.exit(main() or "torch" in sys.modules)
"""
    files = [EXAMPLES / "recensioni.csv", "--queries", EXAMPLES / "domande.yaml"]
    done = subprocess.run(
        [sys.executable, "-c", program, "query", *files, "-o", tmp_path / "answers.csv"],
        capture_output=True,
        text=True,
        env={key: value for key, value in os.environ.items() if key != "TF_CPP_MIN_LOG_LEVEL"},
    )
    assert done.returncode == 0, done.stderr
    assert not {"tensorflow", "cuda", "warning"} & set(
        done.stderr.lower().replace(":", " ").split()
    )
    with (tmp_path / "answers.csv").open(encoding="utf-8") as file:
        assert {row["pulizia:label"] for row in csv.DictReader(file)} >= set(tf_nli.CLASSES)


def test_a_users_model_is_not_displaced_by_a_later_presets_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shipped = {name: model_folder(name) for name in ("fast", "reviews")}
    for name in shipped:
        Path(name).mkdir()
        Path(name, "model.json").touch()
    assert model_folder("fast") == Path("fast") != shipped["fast"]
    assert model_folder("reviews") == shipped["reviews"]


def test_a_run_begun_from_version_1_goes_on_under_its_new_name(tmp_path):
    def checkpoint(model, weights):
        return Checkpoint(tmp_path / "checkpoint.npz", {"model": model, "encoder weights": weights})

    checkpoint("reviews", "old").write(Progress(step=7), [], [])
    with pytest.raises(tf_nli.UserError, match="name reviews-1 instead"):
        checkpoint("reviews", "new").restore([])
    with pytest.raises(tf_nli.UserError, match="other model"):
        checkpoint("nli", "old").restore([])
    assert checkpoint("reviews-1", "old").restore([])[0].step == 7


def test_fast_agrees_with_reviews_on_most_of_the_demo(reviews):
    with (EXAMPLES / "recensioni.csv").open(encoding="utf-8") as file:
        texts = [row["recensione"] for row in csv.DictReader(file)]
    ours, theirs = (
        model.index(texts).query(EXAMPLES / "domande.yaml")
        for model in (tf_nli.load("fast"), reviews)
    )
    pairs = [(ours.labels(name), theirs.labels(name)) for name in ours.names]
    same = np.concatenate([(a == b)[b == "entailment"] for a, b in pairs])
    assert same.mean() > 0.6
