import datetime
import errno
import json
import os
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tf_nli.errors import UserError
from tf_nli.tables import (
    check_output,
    match_key,
    output,
    read_table,
    read_tables,
    terminal_safe,
    write_table,
    write_workbook,
    write_xlsx,
)

NAMES = ["a.csv", "a.tsv", "a.jsonl", "a.xlsx", "a.parquet"]
RISKY = ["=1+1", "+ bello", "- caro", "@tutti", "\t=1", "{=1}", "<r><t>x</t></r>", "a\x1b[31m"]


@pytest.fixture
def answers():
    return pd.DataFrame(
        {
            "id": ["007", "-4,5"],
            "text": ['Un "hotel"; così', None],
            "label": pd.Categorical(["yes", None]),
            "p": np.array([0.93124, np.nan], np.float32),
        }
    )


@pytest.mark.parametrize(
    ("name", "excel", "expected"),
    [
        ("a.csv", False, 'id,text,label,p\n007,"Un ""hotel""; così",yes,0.9312\n"-4,5",,,\n'),
        (
            "a.tsv",
            False,
            'id\ttext\tlabel\tp\n007\t"Un ""hotel""; così"\tyes\t0.9312\n-4,5\t\t\t\n',
        ),
        (
            "a.csv",
            True,
            '\ufeffid;text;label;p\r\n007;"Un ""hotel""; così";yes;0,9312\r\n-4,5;;;\r\n',
        ),
    ],
)
def test_delimited_bytes(tmp_path, answers, caplog, name, excel, expected):
    write_table(answers, tmp_path / name, excel_csv=excel)
    assert (tmp_path / name).read_bytes().decode() == expected
    assert not caplog.records


def test_json_lines(tmp_path, answers):
    write_table(answers, tmp_path / "a.jsonl")
    assert list(map(json.loads, (tmp_path / "a.jsonl").read_bytes().splitlines())) == [
        {"id": "007", "text": 'Un "hotel"; così', "label": "yes", "p": 0.9312},
        {"id": "-4,5", "text": None, "label": None, "p": None},
    ]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("rows", [0, 23])
def test_chunks_join_up(tmp_path, monkeypatch, name, rows):
    monkeypatch.setattr(output, "CHUNK_ROWS", 2)
    monkeypatch.setattr("tf_nli.tables.writing.CHUNK_ROWS", 2)
    texts = [f"frase {i}" for i in range(rows)]
    frame = pd.DataFrame(
        {"id": range(rows), "text": pd.Categorical(texts)}, index=range(rows)[::-1]
    )
    write_table(frame, tmp_path / name)
    if name == "a.jsonl" and not rows:
        assert (tmp_path / name).read_bytes() == b""
    else:
        table = read_table(tmp_path / name)
        assert (table.texts("id"), table.texts("text")) == (list(map(str, range(rows))), texts)


def test_standard_output_is_exact_in_a_pipe_and_inert_on_a_terminal(capsys, monkeypatch):
    frame = pd.DataFrame({"text": ["è\x1b[2J"]})
    write_table(frame, "-")
    assert capsys.readouterr().out == 'text\n"è\x1b[2J"\n'
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    write_table(frame, "-")
    assert capsys.readouterr().out == "text\nè [2J\n"


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("=1+1", "'=1+1"),
        (" @tutti", " '@tutti"),
        ("buono;+A1", "buono;'+A1"),
        ("pro:\n- vista", '"pro:\n\'- vista"'),
        ("'=già", "''=già"),
        ("-4.5", "-4.5"),
        ("un check-in", "un check-in"),
    ],
)
def test_formulas_are_guarded_and_read_back(tmp_path, text, written):
    write_table(pd.DataFrame({"id": [-1], "=text": [text]}), tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().decode() == f"id,'=text\n-1,{written}\n"
    assert read_table(tmp_path / "a.csv").texts("=text") == [text]


def test_raw_cells(tmp_path):
    write_table(pd.DataFrame({"id": [1], "text": ["=1;=2"]}), tmp_path / "a.csv", raw=True)
    assert (tmp_path / "a.csv").read_text() == "id,text\n1,=1;=2\n"


def test_a_workbook_holds_only_text(tmp_path):
    texts = [*RISKY, "https://example.invalid", "007", "_x000D_"]
    write_table(pd.DataFrame({"text": texts}), tmp_path / "a.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "a.xlsx").active["A"]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}
    assert read_table(tmp_path / "a.xlsx").texts("text") == texts


def test_a_workbook_for_people(tmp_path):
    day = datetime.datetime(2024, 5, 3)
    frame = pd.DataFrame(
        {
            "share": [0.25],
            "id": [10**17 + 1],
            "day": [day],
            "at": [day.replace(tzinfo=datetime.UTC)],
        }
    )
    write_workbook({"a/b": frame, "A?B": frame}, tmp_path / "a.xlsx", percent=["share"])
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    sheet = book.active
    assert book.sheetnames == ["a b", "A B (2)"]
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:D2")
    assert sheet["A2"].number_format == "0.0%"
    assert [c.value for c in sheet[2]] == [0.25, str(10**17 + 1), day, "2024-05-03 00:00:00+00:00"]


def test_rows_run_on_to_another_sheet(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(write_xlsx, "SHEET_ROWS", 2)
    write_workbook({"S": pd.DataFrame({"n": [1, 2, 3]})}, tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert [[cell.value for cell in sheet["A"]] for sheet in book] == [["n", 1, 2], ["n", 3]]
    assert "'S', 'S (2)'" in caplog.text


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("piece", ["=bello e\u0300\r\n", "😀"])
def test_a_long_cell_is_cut_for_excel_and_still_matches(tmp_path, caplog, name, piece):
    text = piece * 20_000
    write_table(pd.DataFrame({"text": [text]}), tmp_path / name, excel_csv=True)
    (kept,) = read_table(tmp_path / name).texts("text")
    assert kept.endswith("…")
    assert len(kept.encode("utf-16-le")) <= 2 * 32_767
    assert match_key(kept) == match_key(text)
    assert "1 cell(s) were cut" in caplog.text


@pytest.mark.parametrize(
    ("text", "changed"),
    [
        ("- Caffè\nbuono", "'- Caffe\u0300\r\nbuono "),
        ('L\'hotel "top"', "L’hotel «\xa0top\xa0»"),
        ("bello -- ma... caro", "Bello—ma… caro."),
        ("Große Straße ❤", "GROSSE STRASSE\u200b ❤\ufe0f"),
        ("-caro", "=-caro"),
    ],
)
def test_match_key(text, changed):
    assert match_key(text) == match_key(changed) != match_key(f"non {text}")


def test_terminal_safe():
    assert terminal_safe("è\x1b]0;x\x07\x9b\u202e\n👩‍🍳") == "è ]0;x    👩‍🍳"


def test_mixed_types_reach_parquet_as_text(tmp_path):
    write_table(pd.DataFrame({"id": ["007", 8, None]}), tmp_path / "a.parquet")
    assert read_table(tmp_path / "a.parquet").texts("id") == ["007", "8", ""]


@pytest.mark.parametrize("name", NAMES)
def test_a_full_disk_leaves_the_old_file(tmp_path, answers, monkeypatch, name):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / name).write_text("old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(UserError, match="No space left"):
        write_table(answers, tmp_path / name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_a_private_file_stays_private(tmp_path, answers):
    (tmp_path / "a.csv").touch(0o600)
    write_table(answers, tmp_path / "a.csv")
    assert (tmp_path / "a.csv").stat().st_mode & 0o777 == 0o600


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
@pytest.mark.parametrize("name", NAMES)
def test_a_private_input_gives_a_private_output(tmp_path, name):
    for file, mode in (("open.csv", 0o644), ("closed.csv", 0o600), (name, 0o644)):
        (tmp_path / file).write_text("text\nBello\n")
        (tmp_path / file).chmod(mode)
    for inputs, mode in ((["open.csv"], 0o644), (["open.csv", "closed.csv"], 0o600)):
        table = read_tables([tmp_path / file for file in inputs])
        write_table(table.frame, tmp_path / name, privacy=table.privacy)
        assert (tmp_path / name).stat().st_mode & 0o777 == mode


@pytest.mark.skipif(os.name == "nt", reason="POSIX signals")
@pytest.mark.parametrize(("name", "number"), [("a.xlsx", 15), ("a.csv", 1)])
def test_a_signal_leaves_no_temporary_file(tmp_path, name, number):
    code = f"""
import os, signal, pandas, tf_nli.tables
signal.signal({number}, signal.SIG_DFL)  # The tests may run under nohup.
class Cell:
    def __str__(self):
        os.kill(os.getpid(), {number})
tf_nli.tables.write_table(pandas.DataFrame(["Bello"] * 300 + [Cell()]), {str(tmp_path / name)!r})
"""
    ended = subprocess.run([sys.executable, "-c", code], env=os.environ | {"TMPDIR": str(tmp_path)})
    assert ended.returncode == 128 + number
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("in.csv", "also an input"),
        ("link.csv", "also an input"),
        ("a.doc", r"\.csv, \.tsv"),
        ("none/a.csv", "does not exist"),
        (".", "is a folder"),
        ("a" * 300 + ".csv", "cannot be written"),
    ],
    ids=["same", "linked", "extension", "no folder", "folder", "unwritable"],
)
def test_a_bad_output_is_noticed_early(tmp_path, name, message):
    (tmp_path / "in.csv").touch()
    (tmp_path / "link.csv").hardlink_to(tmp_path / "in.csv")
    with pytest.raises(UserError, match=message):
        check_output(tmp_path / name, [tmp_path / "in.csv"])


def test_checking_a_good_output_leaves_nothing(tmp_path):
    check_output(tmp_path / "a.HTML", ["-", "none.csv"], formats=["html"])
    assert not list(tmp_path.iterdir())
