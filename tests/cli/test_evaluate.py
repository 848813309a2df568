import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.fakes import WordModel
from tf_nli.cli import main

FILES = {
    "pairs.csv": "premise,hypothesis,label,genre\n"
    "letto comodo,comodo,entailment,hotel\n"
    "letto non comodo,comodo,neutral,\x1b[2Jcasa\n"
    "bel mare,comodo,-,hotel\n",
    "rte.xml": '<c><pair entailment="NO"><t>A & B</t><h>C</h></pair></c>',
    "absita.csv": "sentence_id;cleanliness_presence;cleanliness_positive;staff_negative;sentence\n"
    "1;1;1;0;La camera è pulita\n2;0;0;1;Portiere sgarbato\n",
    "aspects.yaml": "cleanliness_positive: pulita\nstaff_negative: sgarbato\n",
    "tasks.yaml": "aspect: [linda, pulita]\n",
    "typo.yaml": "staf_negative: sgarbato\n",
}


@pytest.fixture(autouse=True)
def loaded(tmp_path, monkeypatch):
    """The names of the models that the command asked for."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path / "cache"))
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    names = []
    api = SimpleNamespace(load=lambda name: names.append(name) or WordModel())
    monkeypatch.setitem(sys.modules, "tf_nli.api", api)
    return names


def evaluate(line):
    return main(["evaluate", *line.split()])


def test_each_source_says_how_many_rows_it_scored(capsys):
    assert evaluate("pairs.csv rte.xml absita.csv --queries aspects.yaml --components") == 0
    out = capsys.readouterr().out
    assert "pairs.csv: 2 rows scored, 1 dropped" in out
    assert "rte.xml, two-way: 1 row scored, 0 dropped" in out
    assert "absita.csv, aspects: 2 rows scored" in out
    assert "entailment or contradiction = on topic" in out
    assert "the dot product" in out
    assert "casa" in out
    assert "\x1b" not in out


def test_json_is_all_that_standard_output_holds(capsys, loaded):
    line = "pairs.csv absita.csv --queries aspects.yaml --queries tasks.yaml --histogram h.png"
    assert evaluate(f"{line} --json --half report --model mine --index vectors") == 0
    document = json.loads(capsys.readouterr().out)
    pairs, absita = document["results"]
    assert (document["version"], document["model"], loaded) == (1, "mine", ["mine"])
    assert (pairs["pairs"]["rows"], pairs["pairs"]["accuracy"]) == (2, 0.5)
    assert Path(pairs["histogram"]["path"]).is_file()
    assert (absita["aspects"]["rows"], absita["aspects"]["map"]) == (1, 1)
    tasks = [(task["wordings"], task["accuracy"]) for task in absita["thesis"]["tasks"]]
    assert tasks == [(1, 0), (2, 1)]
    assert Path("vectors").is_dir()


def test_absita_alone_gets_the_thesis_wordings(capsys):
    assert evaluate("absita.csv") == 0
    out, err = capsys.readouterr()
    assert all(task in out for task in ("topic", "aspect", "general"))
    assert "--queries" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("pairs.csv gone.csv", "neither a file nor a data set"),
        ("absita.csv --queries typo.yaml", "no gold column 'staf_negative'"),
        ("pairs.csv --queries aspects.yaml", "apply to ABSITA"),
        ("absita.csv --components", "needs labelled pairs"),
        ("pairs.csv rte.xml --histogram h.png", "one set"),
        ("pairs.csv --histogram h.doc", ".png"),
        ("pairs.csv --histogram gone/h.png", "gone"),
        ("pairs.csv --by city", "city"),
        ("pairs.csv --label-order yes", "each class once"),
    ],
)
def test_a_mistake_is_reported_before_the_model_loads(line, message, capsys, loaded):
    assert evaluate(line) == 2
    out, err = capsys.readouterr()
    assert message in err.splitlines()[-1]
    assert (out, loaded) == ("", [])
