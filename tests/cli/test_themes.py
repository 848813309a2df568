from pathlib import Path

import pytest

from tests.fakes import WordModel
from tests.theme_fixtures import REVIEWS, small_bank
from tf_nli import api
from tf_nli.analysis.themes import sample
from tf_nli.analysis.themes.files import read_kinds
from tf_nli.cli import main
from tf_nli.questions.files import read_queries


@pytest.fixture(autouse=True)
def loaded(tmp_path, monkeypatch):
    """The models that the command loaded."""
    models = []
    monkeypatch.setattr(api, "load", lambda name: models.append(WordModel()) or models[-1])
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    small_bank(monkeypatch)
    write_reviews(REVIEWS)
    return models


def write_reviews(texts):
    rows = "".join(f"{number},{text}\n" for number, text in enumerate(texts))
    Path("r.csv").write_text(f"id,recensione\n{rows}", "utf-8")


def run(line):
    return main(line.split())


def test_prints_the_themes_and_writes_a_file_that_query_takes(capsys):
    assert run("themes r.csv --count 2 -o t.yaml") == 0
    assert "La batteria dura poco\n  lamentela: 8 (32%)" in capsys.readouterr().out
    assert list(read_queries("t.yaml")) == ["Lo schermo è luminoso", "La batteria dura poco"]
    assert run("query r.csv --queries t.yaml") == 0


def test_keeps_her_queries_and_her_kinds():
    Path("q.yaml").write_text("# richiesta\nautonomia: batteria dura poco\n", "utf-8")
    assert run("themes r.csv --queries q.yaml -o t.yaml") == 0
    assert read_kinds("t.yaml") == {
        "autonomia": "request",
        "Lo schermo è luminoso": "praise",
        "Consegna arrivata tardi": "complaint",
    }


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o q.yaml", "would be lost"),
        ("--queries q.yaml -o q.yaml", "also an input"),
        ("-o t.csv", ".yaml"),
        ("-o -", ".yaml"),
        ("--count 0", "above 0"),
        ("--count 500", "up to 100"),
        ("--queries absent.yaml", "absent.yaml"),
    ],
)
def test_mistakes_are_met_before_the_model_loads(flags, message, loaded, capsys):
    Path("q.yaml").write_text("a: b\n", "utf-8")
    assert run(f"themes r.csv {flags}") == 2
    assert message in capsys.readouterr().err
    assert not loaded and Path("q.yaml").read_text("utf-8") == "a: b\n"


def test_a_large_file_has_only_its_sample_encoded_and_gives_a_corpuss_themes(loaded, monkeypatch):
    monkeypatch.setattr(sample, "COUNTED_ROWS", 60)
    texts = [text and f"{text} {n}" for n in range(10) for text in REVIEWS]
    write_reviews(texts)
    assert run("themes r.csv -o t.yaml") == 0
    assert len(set(texts) & set(loaded[0].encoded)) == 60
    WordModel().index(Path("r.csv")).themes().save("u.yaml")
    assert Path("t.yaml").read_text("utf-8") == Path("u.yaml").read_text("utf-8")
