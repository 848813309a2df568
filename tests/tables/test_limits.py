import gzip
import json
import random
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tf_nli.errors import UserError
from tf_nli.tables import limits, read_table, write_table

SHEET = "xl/worksheets/sheet1.xml"


@pytest.fixture
def small_floor(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_FLOOR", 1 << 20)


def edited_workbook(tmp_path, part, edit):
    write_table(pd.DataFrame({"text": ["Bello"]}), tmp_path / "a.xlsx")
    with (
        zipfile.ZipFile(tmp_path / "a.xlsx") as old,
        zipfile.ZipFile(tmp_path / "b.xlsx", "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for name in old.namelist():
            new.writestr(name, edit(old.read(name)) if name == part else old.read(name))
    return tmp_path / "b.xlsx"


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.parquet"])
def test_the_longest_cell(tmp_path, name):
    text = "è" * limits.MAX_CELL
    write_table(pd.DataFrame({"id": [1], "text": [text]}), tmp_path / name)
    assert read_table(tmp_path / name).texts("text") == [text]
    write_table(pd.DataFrame({"id": [1], "text": [text + "a"]}), tmp_path / name)
    with pytest.raises(UserError, match="longer than 1,000,000"):
        read_table(tmp_path / name)


def test_an_endless_line(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LINE", 100)
    (tmp_path / "a.csv").write_text("text\n" + "a" * 200)
    with pytest.raises(UserError, match="a row is longer"):
        read_table(tmp_path / "a.csv")


def test_expansion_of_gzip(tmp_path, small_floor):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"a\n" * (1 << 20)))
    with pytest.raises(UserError, match="expands"):
        read_table(tmp_path / "a.gz")


def test_expansion_of_a_workbook(tmp_path, small_floor):
    with pytest.raises(UserError, match="expands"):
        read_table(edited_workbook(tmp_path, SHEET, lambda xml: xml + b" " * (2 << 20)))


@pytest.mark.parametrize(
    ("values", "settings"),
    [
        (["a" * 10_000] * 300, {}),
        ([["a" * 10_000] * 300], {}),
        ([0] * 300_000, {}),
        (["a" * 10_000] * 300, {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"}),
    ],
    ids=["dictionary", "list", "runs", "prefixes"],
)
def test_expansion_of_parquet(tmp_path, small_floor, values, settings):
    pq.write_table(pa.table({"x": values}), tmp_path / "a.parquet", **settings)
    with pytest.raises(UserError, match="expands"):
        read_table(tmp_path / "a.parquet")


@pytest.mark.parametrize("depth", [70, 100_000])
def test_nesting(tmp_path, depth):
    (tmp_path / "a.json").write_text('[{"a":' + "[" * depth + "]" * depth + "}]")
    with pytest.raises(UserError, match="nested more than 64"):
        read_table(tmp_path / "a.json")


def test_a_stray_cell_in_a_sheet_s_far_corner(tmp_path):
    far = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    with pytest.raises(UserError, match="nearly all its cells are empty"):
        read_table(edited_workbook(tmp_path, SHEET, lambda xml: xml.replace(b"</sheetData>", far)))


@pytest.mark.parametrize("part", [SHEET, "xl/workbook.xml", "[Content_Types].xml"])
def test_entities_in_a_workbook(tmp_path, part):
    (tmp_path / "other.txt").write_text("other")
    outside = f'<!ENTITY a SYSTEM "{(tmp_path / "other.txt").as_uri()}">'
    for entities in ('<!ENTITY a "aa"><!ENTITY b "&a;&a;">', outside):
        added = f"?><!DOCTYPE x [{entities}]>".encode()
        path = edited_workbook(tmp_path, part, lambda xml, new=added: xml.replace(b"?>", new, 1))
        with pytest.raises(UserError, match="entities"):
            read_table(path)


def test_a_wrong_sheet_size_loses_no_rows(tmp_path):
    path = edited_workbook(tmp_path, SHEET, lambda xml: xml.replace(b'ref="A1:A2"', b'ref="A1"'))
    assert read_table(path).texts("text") == ["Bello"]


def test_a_table_of_almost_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SPARSE_FLOOR", 1000)
    (tmp_path / "a.json").write_text(json.dumps([{f"k{i}": 1} for i in range(500)]))
    with pytest.raises(UserError, match="nearly all its cells are empty"):
        read_table(tmp_path / "a.json")


@pytest.mark.parametrize(
    ("limit", "content", "message"),
    [("MAX_ROWS", "\r" * 11, "rows or lines"), ("MAX_JSON_MARKS", str([[]] * 9), "JSON Lines")],
)
def test_too_many_rows(tmp_path, monkeypatch, limit, content, message):
    monkeypatch.setattr(limits, limit, 10)
    (tmp_path / "a.json").write_text(content)
    with pytest.raises(UserError, match=message):
        read_table(tmp_path / "a.json")


def test_too_many_columns(tmp_path):
    (tmp_path / "a.csv").write_text("id,text" + ",x" * limits.MAX_COLUMNS)
    with pytest.raises(UserError, match="16,384 columns"):
        read_table(tmp_path / "a.csv")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (random.Random(0).randbytes(5000), "binary"),
        (b"text\nok\nbad\0\n", "damaged"),
        (b"%PDF-1.7\n", "document"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "damaged or has a password"),
    ],
    ids=["random", "nul", "pdf", "xls"],
)
def test_binary_files(tmp_path, content, message):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(UserError, match=message):
        read_table(tmp_path / "a.csv")
