import json
from dataclasses import replace

import numpy as np
import pytest

from tests.fakes import WordModel
from tf_nli.datasets import Pairs
from tf_nli.errors import UserError
from tf_nli.evaluation import evaluate_components, evaluate_pairs, plot_histograms, plot_scores

# The stand-in says entailment, neutral, contradiction, entailment, neutral.
PAIRS = Pairs(
    ["letto comodo", "bel mare", "letto non comodo", "un letto comodo", "bel mare"],
    ["letto comodo"] * 5,
    [0, 1, 2, 1, 1],
    dropped=2,
    groups=["a", "a", "a", "b", ""],
)


def test_every_figure_of_a_three_way_report(tmp_path):
    report = evaluate_pairs(WordModel(), PAIRS, tmp_path)
    assert (report.rows, report.dropped, report.accuracy, report.majority) == (5, 2, 0.8, 0.6)
    assert report.confusion == [[1, 0, 0], [1, 2, 0], [0, 0, 1]]
    assert report.f1 == pytest.approx({"entailment": 2 / 3, "neutral": 0.8, "contradiction": 1})
    groups = {name: (group.rows, group.accuracy) for name, group in report.groups.items()}
    assert groups == {"a": (3, 1), "b": (1, 0), "(none)": (1, 1)}
    assert json.loads(json.dumps(report.to_dict())) == report.to_dict()


def test_on_a_two_way_set_neutral_and_contradiction_are_both_no(tmp_path):
    pairs = replace(PAIRS, labels=[0, 1, 1, 1, 1], two_way=True)
    report = evaluate_pairs(WordModel(), pairs, tmp_path)
    assert report.classes == ("entailment", "not_entailment")
    assert report.confusion == [[1, 0], [1, 3]]


def test_each_distinct_sentence_is_encoded_once_across_runs_and_chunks(tmp_path, monkeypatch):
    model = WordModel()
    whole = evaluate_pairs(model, PAIRS, tmp_path)
    monkeypatch.setattr("tf_nli.evaluation.pairs._CHUNK", 2)
    assert evaluate_pairs(model, PAIRS, tmp_path) == whole
    assert sorted(model.encoded) == sorted({*PAIRS.premises, *PAIRS.hypotheses})


def test_no_pairs_or_a_diverged_model_give_no_figure(tmp_path):
    model = WordModel()
    with pytest.raises(UserError, match="no pair"):
        evaluate_pairs(model, PAIRS.take([]), tmp_path)
    model.compare = lambda u, v: np.full((len(u), 3), np.nan)
    with pytest.raises(UserError, match="NaN"):
        evaluate_pairs(model, PAIRS, tmp_path)


def test_a_component_is_found_even_if_it_falls_with_entailment(tmp_path):
    model = WordModel()
    model.dimension = 3
    model.encode = lambda texts: np.float32([[1, float(text), 1] for text in texts])
    pairs = Pairs(["-1", "0", "1"], ["1"] * 3, [0, 1, 2])
    report = evaluate_components(model, pairs, tmp_path)
    assert (report.best, report.accuracies) == (1, pytest.approx([1 / 3, 1, 1 / 3]))
    assert report.dot == report.majority == pytest.approx(1 / 3)


def test_a_figure_has_each_class_both_thresholds_and_a_literal_title(tmp_path):
    path = tmp_path / "h.png"
    figure = plot_histograms([1, 0, -1, 0.1], [0, 1, 2, 1], (-0.5, 0.5), path, r"$\nope$")
    (axes,) = figure.axes
    assert [line.get_xdata()[0] for line in axes.lines] == [-0.5, 0.5]
    legend = [text.get_text() for text in axes.get_legend().get_texts()]
    assert legend[:3] == ["entailment (1)", "neutral (2)", "contradiction (1)"]
    assert path.read_bytes().startswith(b"\x89PNG")


def test_the_models_own_thresholds_come_before_the_best(tmp_path):
    model = WordModel()
    best = plot_scores(model, PAIRS, tmp_path / "best.svg", tmp_path)
    assert (best.fitted, best.accuracy) == (True, 0.8)
    model.thresholds = (2.0, 3.0)
    own = plot_scores(model, PAIRS, tmp_path / "own.pdf", tmp_path)
    assert (own.fitted, own.low, own.high, own.accuracy) == (False, 2, 3, 0.2)
