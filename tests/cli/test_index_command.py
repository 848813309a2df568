from pathlib import Path

import pytest

from tests.fakes import WordModel
from tf_nli import api
from tf_nli.cli import main
from tf_nli.passages.framing import VERDICTS


@pytest.fixture(autouse=True)
def loaded(tmp_path, monkeypatch):
    models = []
    monkeypatch.setattr(api, "load", lambda name: models.append(WordModel()) or models[-1])
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    Path("r.csv").write_text("id,text\n1,Camera pulita. Bella vista.\n2,Bella vista.\n", "utf-8")
    return models


@pytest.mark.parametrize("flags", ["", "--index vectors", "--complaint-column text"])
def test_a_query_after_indexing_encodes_only_itself(flags, loaded, capsys):
    assert main(["index", "r.csv", *flags.split()]) == 0
    assert "Rows: 2; distinct passages: 2; newly encoded: 2" in capsys.readouterr().out
    assert main(["query", "r.csv", "-q", "vista", *flags.split()]) == 0
    assert [text for text in loaded[1].encoded if text not in VERDICTS] == ["vista"]
    assert Path("vectors").exists() == ("--index" in flags)


def test_shows_and_clears_with_no_model(loaded, capsys):
    main(["index", "r.csv"])
    for flags, expected in (([], "2 vectors"), (["--clear"], "Freed 2."), ([], "is empty")):
        capsys.readouterr()
        assert main(["index", *flags]) == 0
        assert expected in capsys.readouterr().out
    assert len(loaded) == 1


def test_clear_takes_no_file(capsys):
    main(["index", "r.csv"])
    assert main(["index", "r.csv", "--clear"]) == 2
    capsys.readouterr()
    main(["index"])
    assert "2 vectors" in capsys.readouterr().out
