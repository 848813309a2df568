"""What a user stored with an earlier release opens, whole. `write.py` made the fixtures."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import tf_nli
from tests.checkpoints import SENTENCES
from tf_nli.cli import main

TEXTS, QUESTION = SENTENCES[::3], "la cena è bella"


@pytest.fixture(autouse=True)
def expected(tmp_path, monkeypatch):
    """Moves into a copy of the fixtures, and gives what that release answered."""
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "stored"))
    monkeypatch.setenv("TF_NLI_PRECISION", "float32")
    return json.loads(Path("expected.json").read_text())


@pytest.fixture
def run(capsys):
    def run(command, *more):
        status = main([*command.split(), *more])
        said = "".join(capsys.readouterr())
        assert not status, said
        return said

    return run


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_saved_model_answers_as_it_did(expected):
    found = tf_nli.load("model").index(TEXTS).query(QUESTION).probabilities()
    np.testing.assert_allclose(found, expected["query"], atol=1e-5)


def test_an_index_is_used(run, expected):
    assert "newly encoded: 0" in run("index reviews.csv --model model --index index")
    found = tf_nli.load("model").index(TEXTS, index="index").query(QUESTION).probabilities()
    np.testing.assert_allclose(found, expected["query"], atol=1e-5)


def test_a_checkpoint_goes_on_to_the_weights_of_an_unbroken_run(run, expected):
    said = run(
        "train pairs.tsv --epochs 2 --batch-size 16 --fine-tune 1 --model model -o checkpoint"
    )
    assert "Resuming at step 3" in said
    found = tf_nli.load("checkpoint").predict(TEXTS, QUESTION)
    np.testing.assert_allclose(found, expected["unbroken"], atol=1e-5)


def test_a_search_keeps_its_trials_and_its_best_weights(run, expected):
    tune = "tune pairs.tsv --model model --epochs 1 --batch-size 16 -o search --trials"
    before = json.loads(Path("search/search.json").read_text())["trials"]
    shutil.rmtree("search/best")
    run(tune, "2")
    found = tf_nli.load("search/best").predict(TEXTS, QUESTION)
    np.testing.assert_allclose(found, expected["best"], atol=1e-5)
    assert "Resuming after trial 2" in run(tune, "3")
    after = json.loads(Path("search/search.json").read_text())["trials"]
    assert (len(after), after[:2]) == (3, before)


def test_a_pipeline_s_index_is_used(run, expected):
    pytest.importorskip("apache_beam")
    before = contents("pipeline-index")
    run("beam reviews.parquet --model model --index pipeline-index -o out -q", QUESTION)
    assert contents("pipeline-index") == before
    found = pd.read_parquet("out")[[f"{QUESTION}:{name}" for name in tf_nli.CLASSES]]
    np.testing.assert_allclose(found, expected["query"], atol=1e-5)


def test_the_app_s_copy_in_the_browser_is_restored():
    pytest.importorskip("cryptography")
    from tf_nli.app.work import read_first_format

    kept = json.loads(Path("browser.json").read_text("utf-8"))
    read = read_first_format(Path("browser.txt").read_text())  # As Gradio 6.34 scrambles it.
    assert read["language"] == kept["language"]
    assert [[q["name"], q["query"]] for q in read["questions"]] == kept["questions"]
    assert [[q["name"], *a[:2]] for q in read["questions"] for a in q["answers"]] == kept["labels"]
