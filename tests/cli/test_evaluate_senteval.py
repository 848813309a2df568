import json
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.fakes import WordModel
from tests.senteval_files import write_layouts
from tf_nli.cli import main


@pytest.fixture(autouse=True)
def loaded(tmp_path, monkeypatch):
    """The names of the models that the command asked for."""
    monkeypatch.chdir(tmp_path)
    write_layouts(tmp_path)
    names = []
    api = SimpleNamespace(load=lambda name: names.append(name) or WordModel())
    monkeypatch.setitem(sys.modules, "tf_nli.api", api)
    return names


def evaluate(line):
    return main(["evaluate", *line.split()])


def test_the_table_states_rows_averages_mode_and_what_was_skipped(capsys, monkeypatch, loaded):
    monkeypatch.chdir("tables")  # Here senteval is also the name of a folder.
    assert evaluate("senteval --quick --tasks mr,snli --tasks coco") == 0
    out, err = capsys.readouterr()
    lines = [" ".join(line.split()) for line in out.splitlines()]
    assert lines[0] == "SentEval, 256 dimensions: 76 rows scored, 3 dropped"
    assert "SNLI accuracy 72 36 100.0 100.0 33.3" in lines
    assert "macro accuracy 100.0 100.0" in lines
    assert all(text in out for text in ("Quick mode", "10,000", "Skipped COCO"))
    assert "warning: skipping COCO" in err
    assert loaded == ["reviews"]


def test_json_has_the_shape_of_other_evaluations(capsys):
    assert evaluate("senteval --data-dir download --tasks sst --model mine --json --index v") == 0
    document = json.loads(capsys.readouterr().out)
    report = document["results"][0]["senteval"]
    assert (document["version"], document["model"], report["quick"]) == (1, "mine", False)
    assert (report["tasks"]["SST"]["rows"], report["averages"]["test_macro"]) == (36, 1)
    assert Path("v", WordModel.fingerprint).is_dir()


def test_a_bare_encoder_gets_its_options(capsys, tiny_checkpoint, loaded):
    line = f"senteval --data-dir tables --tasks sts14 --json --encoder {tiny_checkpoint}"
    assert evaluate(f"{line} --encoder-option max_length=16") == 0
    document = json.loads(capsys.readouterr().out)
    assert (document["encoder_options"], loaded) == ({"max_length": "16"}, [])
    assert document["results"][0]["senteval"]["tasks"]["STS14"]["rows"] == 36
    assert evaluate(f"{line} --encoder-option colour=red") == 2
    assert "colour" in capsys.readouterr().err


def test_an_untrained_encoder_reads_the_tasks_words_and_starts_the_same_each_time(capsys):
    for name in ("tfidf", "gru --encoder-option units=8", "gru --encoder-option units=8"):
        line = f"senteval --data-dir tables --tasks sst --json --index v --encoder {name}"
        assert evaluate(line) == 0
        report = json.loads(capsys.readouterr().out)["results"][0]["senteval"]
        assert name != "tfidf" or report["tasks"]["SST"]["test"] == 1
    assert len(list(Path("v").iterdir())) == 2


def test_a_file_called_senteval_is_still_a_file(capsys):
    Path("senteval").write_text("premise,hypothesis,label\nletto comodo,comodo,entailment\n")
    assert evaluate("senteval senteval --data-dir tables") == 0
    assert capsys.readouterr().out.count("senteval: 1 row scored") == 2
    assert evaluate("senteval --data-dir tables --tasks sts14") == 0
    assert "STS14" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("senteval", "--data-dir"),
        ("senteval --data-dir gone", "gone is not a folder"),
        ("senteval tables", "runs alone"),
        ("senteval --data-dir tables --tasks mr,imdb", "no task 'imdb'"),
        ("senteval --data-dir tables --tasks coco", "lacks the files of COCO"),
        ("senteval --half report", "--half does not apply"),
        ("senteval --model mine --encoder minilm", "not allowed with"),
        ("senteval --encoder-option units=8", "needs --encoder"),
        ("pairs.csv --quick", "--quick applies only"),
    ],
)
def test_a_mistake_is_reported_before_the_model_loads(line, message, capsys, loaded):
    assert evaluate(line) == 2
    out, err = capsys.readouterr()
    assert message in err.splitlines()[-1]
    assert (out, loaded) == ("", [])
