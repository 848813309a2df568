import argparse
import subprocess
import sys

import pandas as pd
import pytest

from tf_nli.cli.table_options import add_read_arguments, read_options
from tf_nli.errors import UserError
from tf_nli.tables import ReadOptions, Table, find_text_column, read_tables
from tf_nli.tables.columns import choose_columns
from tf_nli.tables.reviews import read_reviews

PROSE = ["La camera era pulita e molto silenziosa", "Colazione scarsa, personale poco gentile"]
OTHERS = {"review_id": ["r1", "r2"], "hotel": ["Hotel Aurora"] * 2, "voto": [4, 5]}


def find(columns):
    return find_text_column(Table(pd.DataFrame(columns), "a.csv"))


@pytest.mark.parametrize("name", ["TESTO", "Recensione", "reviewText", "Testo della recensione"])
def test_by_name(name):
    assert find({**OTHERS, "Risposta alla recensione": PROSE, name: ["Bello", "Caro"]}) == name


def test_by_content():
    links = ["https://example.invalid/una/pagina/molto/lunga"] * 2
    assert find({**OTHERS, "foto": links, "giudizio": ["Buono", "Scarso"], "Q7": PROSE}) == "Q7"


def test_an_earlier_answer_is_no_candidate():
    assert find({"Q7": PROSE, "review:evidence": PROSE}) == "Q7"


def roles(columns):
    return choose_columns(Table(pd.DataFrame(columns), "a.csv"))


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("liked", "disliked"),
        ("review_pros", "review_cons"),
        ("Aspetti positivi", "Aspetti negativi"),
        ("Vorteile", "Nachteile"),
        ("Cosa ti è piaciuto?", "Cosa non ti è piaciuto?"),
        ("What did you like most?", "What did you like least?"),
        ("What do you like about us?", "What could we improve?"),
    ],
)
def test_a_plain_pair_is_praise_and_complaint(caplog, good, bad):
    caplog.set_level("INFO")
    columns = {**OTHERS, good: PROSE, bad: ["Ascensore lento", ""]}
    assert roles(columns) == {good: "praise", bad: "complaint"}
    assert f"'{good}' as praise and '{bad}' as complaint" in caplog.text
    with pytest.raises(UserError, match="several columns"):
        find(columns)


def test_two_open_questions_are_both_read():
    names = ["Why did you give this score?", "Anything else you would like to tell us?"]
    assert roles({**OTHERS, **dict.fromkeys(names, PROSE)}) == dict.fromkeys(names, "text")


def test_prose_under_an_unknown_name_is_not_dropped():
    with pytest.raises(UserError, match="'testo', 'varie'") as error:
        roles({"testo": PROSE, "varie": PROSE})
    assert error.value.code == "several-text-columns"
    assert error.value.values["columns"] == ["testo", "varie"]


def test_titles_are_passed_over_aloud(caplog):
    caplog.set_level("INFO")
    assert roles({"title": PROSE, "text": PROSE}) == {"text": "text"}
    assert "not from 'title'" in caplog.text


def test_the_choices_of_a_closed_question_are_not_reviews():
    scale = ["Very satisfied with the service", "Not at all satisfied"] * 3
    texts = [f"{PROSE[0]} {i}" for i in range(6)]
    assert roles({"Q1": scale, "Q2": texts}) == {"Q2": "text"}


@pytest.mark.parametrize(
    "columns",
    [
        {"a": ["1"], "b": [2]},
        {"dove": ["Locanda del Gatto Nero", "Grand Hotel delle Terme"], "n": [1, 2]},
        {"shop": ["CORNER BOOK SHOP", "OLD MILL BAKERY"], "city": ["Leeds", "York"]},
        {"hotel": ["Albergo Gabbiano", "Locanda Blu"], "recensione": ["", ""]},
    ],
)
def test_a_table_with_no_reviews_stops(columns):
    with pytest.raises(UserError, match="seems to hold reviews") as error:
        roles(columns)
    assert error.value.values["columns"] == list(columns)


def test_files_whose_text_columns_differ_lose_no_reviews(tmp_path):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    paths[0].write_text(f"id,recensione\n1,{PROSE[0]}\n")
    paths[1].write_text("id,varie\n2,Il parcheggio costa davvero troppo\n")
    assert read_reviews(paths, ReadOptions()).roles == {"recensione": "text", "varie": "text"}
    with pytest.raises(UserError, match=r"b\.csv has no text in 'recensione'.*'varie'"):
        read_reviews(paths, ReadOptions(), text=["recensione"])


def test_a_column_of_numbers_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("id,voto\n1,4\n")
    with pytest.raises(UserError, match="no text in 'voto'"):
        read_reviews([tmp_path / "a.csv"], ReadOptions(), text=["voto"])


def test_several_files_are_joined_exactly(tmp_path, caplog):
    caplog.set_level("INFO")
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
