import argparse
import subprocess
import sys

import pandas as pd
import pytest

from tf_nli.cli.table_options import add_read_arguments, read_options
from tf_nli.errors import UserError
from tf_nli.tables import ReadOptions, Table, find_text_column, read_tables

PROSE = ["La camera era pulita e molto silenziosa", "Colazione scarsa, personale poco gentile"]
OTHERS = {"review_id": ["r1", "r2"], "hotel": ["Hotel Aurora"] * 2, "voto": [4, 5]}


def find(columns):
    return find_text_column(Table(pd.DataFrame(columns), "a.csv"))


@pytest.mark.parametrize("name", ["TESTO", "Recensione", "reviewText", "Testo della recensione"])
def test_by_name(name, caplog):
    caplog.set_level("INFO")
    assert find({**OTHERS, "Risposta alla recensione": PROSE, name: ["Bello", "Caro"]}) == name
    assert f"'{name}', chosen by its name" in caplog.text


def test_by_content():
    links = ["https://example.invalid/una/pagina/molto/lunga"] * 2
    assert find({**OTHERS, "foto": links, "giudizio": ["Buono", "Scarso"], "Q7": PROSE}) == "Q7"


def test_an_earlier_answer_is_no_candidate():
    assert find({"Q7": PROSE, "review:evidence": PROSE}) == "Q7"


@pytest.mark.parametrize("names", [("liked", "disliked"), ("review_pros", "review_cons")])
def test_a_toss_up_lists_the_candidates(names):
    with pytest.raises(UserError, match=f"'{names[0]}', '{names[1]}'; choose"):
        find({**OTHERS, names[0]: PROSE, names[1]: [PROSE[0], ""]})


def test_no_text_at_all():
    with pytest.raises(UserError, match="seems to hold text"):
        find({"a": ["1"], "b": [2]})


def test_several_files_are_joined_exactly(tmp_path, caplog):
    (tmp_path / "a.csv").write_text("Text,id,file\nBello,007,x\n")
    (tmp_path / "b.jsonl").write_text('{"id":12345678901234567,"text":"Caro","n":3}\n')
    table = read_tables([tmp_path / "a.csv", tmp_path / "b.jsonl"])
    assert table.frame.to_dict("list") == {
        "Text": ["Bello", "Caro"],
        "id": ["007", 12345678901234567],
        "file": ["x", ""],
        "n": [None, 3],
        "file_2": ["a.csv", "b.jsonl"],
    }
    assert table.where(1) == "b.jsonl, line 1"
    assert "a.csv lacks 'n'" in caplog.text


def test_files_of_one_name_and_a_file_named_twice(tmp_path):
    paths = [tmp_path / folder / "a.csv" for folder in "xy"]
    for path in paths:
        path.parent.mkdir()
        path.write_text("text\nBello\n")
    assert read_tables(paths).texts("file") == list(map(str, paths))
    assert list(read_tables(paths[:1]).frame) == ["text"]
    with pytest.raises(UserError, match="named twice"):
        read_tables([paths[0], paths[0]])


def test_flags_become_options():
    parser = argparse.ArgumentParser()
    add_read_arguments(parser)
    assert read_options(parser.parse_args([])) == ReadOptions()
    args = parser.parse_args(["--format", "TSV", "--quoting", "no", "--header-row", "0"])
    assert read_options(args) == ReadOptions(format="tsv", quoting=False, header_row=0)


def test_flags_import_nothing_heavy():
    code = "import sys, tf_nli.cli.table_options; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_an_empty_column_of_reviews_is_not_replaced_by_names():
    frame = pd.DataFrame({"hotel": ["Albergo Gabbiano", "Locanda Blu"], "recensione": ["", ""]})
    with pytest.raises(UserError, match=r"recensione.* holds no text"):
        find_text_column(Table(frame, "file.csv"))
