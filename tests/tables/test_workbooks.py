import datetime
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from tf_nli.errors import UserError
from tf_nli.tables import ReadOptions, read_table, write_table, write_workbook
from tf_nli.tables.reviews import read_reviews

DATA = Path(__file__).parent / "data"
PROSE = ["La camera era pulita e silenziosa", "Colazione scarsa e personale scortese"]
OTHER = ["Il parcheggio costa davvero troppo"]


@pytest.fixture
def workbook(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("Note").write_row(0, 0, ["Esportato", "ieri"])
        sheet = book.add_worksheet("Dati")
        sheet.merge_range("B1:D1", "Hotel Aurora")
        sheet.write_row("B3", ["codice", "Recensione ", "data", "voto"])
        sheet.write("B4", 7, book.add_format({"num_format": "000"}))
        sheet.write("C4", "Bello ma un po'\r\ncaro")
        sheet.write("D4", datetime.date(2024, 5, 3), book.add_format({"num_format": "dd/mm/yy"}))
        sheet.write_formula("E4", "=9/2", None, 4.5)
        sheet.write_row("B6", ["008", "NA", None, 4])
    return tmp_path / "a.xlsx"


@pytest.fixture
def hidden(tmp_path):
    """The same as the two files in data/."""
    with xlsxwriter.Workbook(tmp_path / "hidden.xlsx") as book:
        sheet = book.add_worksheet("Dati")
        sheet.set_column("A:A", None, book.add_format({"num_format": "00000"}))
        sheet.set_column("C:C", options={"hidden": True})
        sheet.set_row(2, options={"hidden": True})
        sheet.write_row("A1", ["cap", "testo", "email", "voto"])
        sheet.write_row("A2", [184, "Bello, ma è caro", "a@example.invalid", 4])
        sheet.write_row("A3", [20121, "Camera rumorosa", "b@example.invalid", 2.5])
    return tmp_path / "hidden.xlsx"


@pytest.fixture
def reviews(tmp_path):
    def reviews(**sheets):
        write_workbook({k: pd.DataFrame(v) for k, v in sheets.items()}, tmp_path / "a.xlsx")
        return read_reviews([tmp_path / "a.xlsx"], ReadOptions())

    return reviews


def test_a_workbook(workbook, caplog):
    caplog.set_level("INFO")
    table = read_table(workbook)
    assert list(table.frame) == ["codice", "Recensione", "data", "voto"]
    assert table.texts("codice") == ["007", "008"]
    assert table.texts("recensione") == ["Bello ma un po'\r\ncaro", "NA"]
    assert table.frame["data"].tolist() == [datetime.datetime(2024, 5, 3), None]
    assert table.frame["voto"].tolist() == [4.5, 4]
    assert table.where(1) == "a.xlsx, sheet 'Dati', row 6"
    assert "not 'Note'" in caplog.text


def test_choosing_a_sheet(workbook):
    for sheet in ("note ", 1, "1", ["Note"]):
        assert list(read_table(workbook, ReadOptions(sheet=sheet)).frame) == ["Esportato", "ieri"]
    with pytest.raises(UserError, match="'Note', 'Dati'"):
        read_table(workbook, ReadOptions(sheet="Altro"))


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_every_kind_keeps_its_zeros_and_knows_what_is_hidden(hidden, extension):
    table = read_table(hidden if extension == "xlsx" else DATA / f"hidden.{extension}")
    assert table.texts("cap") == ["00184", "20121"]
    assert table.texts("testo") == ["Bello, ma è caro", "Camera rumorosa"]
    assert table.texts("voto") == ["4", "2.5"]
    assert (table.privacy.hidden_rows, table.privacy.hidden_columns) == ({1}, {"email"})


def test_what_is_hidden_stays_hidden(hidden, tmp_path):
    table = read_table(hidden)
    write_table(table.frame[::-1], tmp_path / "a.xlsx", privacy=table.privacy)
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [sheet.row_dimensions[row].hidden for row in (2, 3)] == [True, False]
    assert [sheet.column_dimensions[column].hidden for column in "BC"] == [False, True]
    write_table(table.frame, tmp_path / "a.tsv", privacy=table.privacy)
    assert (tmp_path / "a.tsv").read_text(
        "utf-8"
    ) == "cap\ttesto\tvoto\n00184\tBello, ma è caro\t4\n"
    table = read_table(hidden, ReadOptions(unhide=True))
    write_table(table.frame, tmp_path / "a.tsv", privacy=table.privacy)
    assert read_table(tmp_path / "a.tsv").frame.shape == (2, 4)


def test_merged_labels_fill_down_and_a_text_taken_for_a_formula_is_kept(tmp_path):
    book = openpyxl.Workbook()
    for row in (["hotel", "text"], ["Aurora", "Caro"], [None, "=) bello & pulito"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").frame.to_dict("list") == {
        "hotel": ["Aurora", "Aurora"],
        "text": ["Caro", "=) bello & pulito"],
    }


def test_every_sheet_of_reviews_is_read_and_no_other(reviews):
    found = reviews(
        Totali={"anno": [2024, 2025], "media": [4.1, 3.9]},
        Primo={"id": [1, 2], "testo": PROSE},
        Secondo={"n": [3], "Review": OTHER},
        Negative={"id": [2], "testo": PROSE[1:]},
        Note={"note": ["Esportato dal gestionale il primo di marzo"]},
    )
    assert found.table.texts("sheet") == ["Primo", "Primo", "Secondo"]
    assert found.roles == {"testo": "text", "Review": "text"}


def test_unlike_sheets_of_prose_stop(reviews):
    with pytest.raises(UserError, match="'A', 'B'; name each with --sheet"):
        reviews(A={"id": [1, 2], "varie": PROSE}, B={"n": [3], "altro": OTHER})


def test_of_our_own_workbook_the_reviews_are_read(reviews):
    found = reviews(Summary={"text": OTHER}, Reviews={"Q7": PROSE}, Passages={"text": OTHER})
    assert found.table.texts("Q7") == PROSE
