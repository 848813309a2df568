import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import tf_nli
from tests.checkpoints import SENTENCES
from tf_nli.inference.runtime import InferenceRuntime

A, B, C = SENTENCES[:3]


@pytest.fixture(scope="module")
def model(tiny_model):
    return tf_nli.load(tiny_model)


def test_a_bare_string_is_one_text(model):
    assert model.encode(A).shape == (1, model.dimension)
    assert model.predict(A, B).shape == (1, 3)
    np.testing.assert_array_equal(model.predict([A, B], C), model.predict([A, B], [C, C]))
    np.testing.assert_array_equal(model.predict(C, [A, B]), model.predict([C, C], [A, B]))
    assert len(model.index(A)) == 1


def test_missing_texts_get_no_answer(model, caplog):
    answers = model.predict([A, None, np.nan, pd.NA, " ", A], [B, B, B, B, B, None])
    assert np.isnan(answers).all(1).tolist() == [False, *[True] * 5]
    assert "5 of 6 pairs lack a text" in caplog.text
    assert np.isfinite(model.encode([None, np.nan])).all()


def test_a_filtered_series_is_read_by_position(model):
    series = pd.Series([A, B, None, C])[[False, True, True, True]]
    np.testing.assert_array_equal(model.predict(series, A), model.predict([B, "", C], A))
    assert model.index(series).query(A).to_frame().index.tolist() == [1, 2, 3]


def test_nothing_in_gives_nothing_out(model):
    assert model.predict([], []).shape == (0, 3)
    assert model.encode([]).shape == (0, model.dimension)


@pytest.mark.parametrize(
    ("premises", "hypotheses", "message"),
    [
        ([A, B], [C], "2 premises and 1 hypotheses"),
        ([A], " ", "hypothesis is empty"),
        (None, A, "not NoneType"),
        ([[A]], A, "holds a list at position 0"),
        (pd.DataFrame({"text": [A]}), A, "pass one column"),
    ],
)
def test_mistakes_are_named(model, premises, hypotheses, message):
    with pytest.raises(tf_nli.UserError, match=message):
        model.predict(premises, hypotheses)


def test_predict_says_how_many_inputs_it_cut(model, caplog):
    model.predict([A * 30, B], C)
    assert "1 of 4 inputs were cut" in caplog.text


def test_n_passages_and_q_hypotheses_cost_n_plus_q(model, monkeypatch, tmp_path):
    seen, encode = [], InferenceRuntime.encode
    monkeypatch.setattr(
        InferenceRuntime, "encode", lambda it, ts: seen.extend(ts) or encode(it, ts)
    )
    corpus = model.index(SENTENCES * 2, index=tmp_path)
    corpus.query(["prima", "seconda", "terza"])
    assert len(seen) == len(SENTENCES) + 3
    seen.clear()
    model.index([*SENTENCES, "nuova"], index=tmp_path).query("quarta")
    assert seen == ["nuova", "quarta"]


def test_every_public_name_exists():
    assert all(getattr(tf_nli, name) is not None for name in tf_nli.__all__)


def test_help_and_mistakes_need_no_tensorflow():
    program = """
import contextlib, sys, tf_nli
from tf_nli.cli import COMMANDS, main
for command in COMMANDS:
    with contextlib.suppress(SystemExit):
        main([command, "--help"])
    assert main([command, "--nonsense"]) == 2
assert main(["query", "absent.csv", "-q", "x"]) == 2
assert main(["train", "absent.csv", "-o", "unused", "--epochs", "many"]) == 2
assert not {"tensorflow", "keras"} & sys.modules.keys()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
