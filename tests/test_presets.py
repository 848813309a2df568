"""The shipped models, with their real encoder. The first run downloads it."""

import csv
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tf_nli
from tf_nli.presets import PRESETS, model_folder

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


@pytest.mark.parametrize(
    ("review", "praise", "blame"),
    [
        (
            "Divano comodo ma montatori maleducati",
            "Il divano è comodo",
            "I montatori sono sgarbati",
        ),
        ("Great screen but terrible battery", "The screen is good", "The battery is bad"),
    ],
)
def test_each_clause_keeps_its_own_tone(review, praise, blame, reviews):
    answers = reviews.index([review]).query([praise, blame])
    assert [answers.labels(name)[0] for name in answers.names] == ["entailment"] * 2


def test_the_sample_gets_the_same_labels_wrapped_and_in_capitals(reviews):
    with (EXAMPLES / "recensioni.csv").open(encoding="utf-8") as file:
        texts = [row["recensione"] for row in csv.DictReader(file)]

    def labels(retyped):
        answers = reviews.index(list(map(retyped, texts))).query(EXAMPLES / "domande.yaml")
        return [answers.labels(name).tolist() for name in answers.names]

    assert labels(lambda text: textwrap.fill(text, 72)) == labels(str)
    assert labels(str.upper) == labels(str)


def test_a_complaint_column_blames_a_bare_subject_but_not_praise(reviews):
    cells = ["la colazione", "Colazione squisita", "Nada, todo muy bien", "Tutto in ordine"]
    corpus = reviews.index(pd.DataFrame({"contro": cells}), complaint="contro")
    found = corpus.query("La colazione è scadente").labels() == "entailment"
    assert found.tolist() == [True, False, False, False]


def test_nli_tells_the_three_classes_apart():
    hypotheses = ["Un animale è all'aperto.", "The dog won a prize.", "Il cane dorme sul divano."]
    found = tf_nli.load("nli").predict("Un cane corre sulla spiaggia.", hypotheses)
    assert found.argmax(1).tolist() == [0, 1, 2]


def test_a_complaint_that_ends_a_2000_word_review_is_found(reviews):
    diary = [f"Il giorno {n} siamo usciti presto per visitare un altro museo." for n in range(200)]
    complaint = "Il bagno era sporchissimo, con capelli ovunque."
    answers = reviews.index(" ".join([*diary, complaint])).query("C'era sporcizia")
    assert answers.labels()[0] == "entailment"
    assert answers.clearest()["sentence"].tolist() == [complaint]
    assert "sporchissimo" in answers.evidence()[0]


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


def test_a_preset_s_name_means_the_preset_and_a_path_means_a_folder(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    shipped = model_folder("fast")
    Path("fast").mkdir()
    Path("fast/model.json").touch()
    assert model_folder("./fast") == model_folder(Path("fast")) == Path("fast")
    assert model_folder("fast") == shipped
    assert "write ./fast" in caplog.text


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
