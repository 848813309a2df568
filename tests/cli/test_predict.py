import csv
from pathlib import Path

import numpy as np
import pytest

from tests.fakes import WordModel
from tf_nli import api
from tf_nli.cli import main

ROWS = "007,Camera pulita,camera\n008,Non camera\x1b[2J,camera\n009,,camera\n010,Vista,camera\n"


class PairModel(WordModel):
    def predict(self, premises, hypotheses):
        probabilities = self.compare(self.encode(premises), self.encode(hypotheses))
        probabilities[[not (p and h) for p, h in zip(premises, hypotheses, strict=True)]] = np.nan
        return probabilities


@pytest.fixture(autouse=True)
def loaded(tmp_path, monkeypatch):
    names = []
    monkeypatch.setattr(api, "load", lambda name: names.append(name) or PairModel())
    monkeypatch.chdir(tmp_path)
    write("id,premise,hypothesis")
    return names


def write(header):
    Path("p.csv").write_text(f"{header}\n{ROWS}", "utf-8")


def predict(line):
    return main(["predict", *line.split()])


def rows(path):
    return list(csv.reader(Path(path).read_text("utf-8").splitlines()))


@pytest.mark.parametrize(
    ("header", "flags"),
    [
        ("id,premise,hypothesis", ""),
        ("id,Premessa,IPOTESI", ""),
        ("id,a,b", "--premise-column a --hypothesis-column b"),
    ],
)
def test_adds_four_columns(header, flags, loaded):
    write(header)
    assert predict(f"p.csv -o out.csv --model mine {flags}") == 0
    names, *out = rows("out.csv")
    assert names == [*header.split(","), "predicted", "entailment", "neutral", "contradiction"]
    assert [row[3] for row in out] == ["entailment", "contradiction", "", "neutral"]
    assert out[2] == ["009", "", "camera", "", "", "", ""]
    assert loaded == ["mine"]


def test_prints_a_harmless_summary(capsys):
    assert predict("p.csv") == 0
    printed = capsys.readouterr().out
    assert "Pairs: 3" in printed and "Camera pulita => camera" in printed
    assert "\x1b" not in printed


def test_an_output_predicted_again(capsys):
    assert predict("p.csv -o a.csv") == predict("a.csv -o b.csv") == 0
    assert rows("a.csv") == rows("b.csv")
    assert "replace the input's columns 'predicted'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("header", "line", "message"),
    [
        ("id,premise,b", "p.csv", "--hypothesis-column"),
        ("id,premise,hypothesis", "p.csv -o p.csv", "p.csv"),
        ("id,premise,hypothesis", "p.csv -o out.html", "out.html"),
        ("id,premise,hypothesis", "missing.csv", "missing.csv"),
    ],
)
def test_mistakes_come_before_the_model(header, line, message, loaded, capsys):
    write(header)
    assert predict(line) == 2
    assert message in capsys.readouterr().err
    assert not loaded
