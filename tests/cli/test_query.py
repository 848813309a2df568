import csv
import io
import sys
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from tests.fakes import WordModel
from tf_nli import api
from tf_nli.cli import main
from tf_nli.tables import read_table, write_table

EXAMPLES = Path(__file__).parents[2] / "tf_nli/examples"
REVIEWS = """id,hotel,data,recensione
007,Sole,03/04/2025,"Bella vista sul mare. Camera pulita, davvero."
008,Luna,05/04/2025,La camera non è pulita
009,Sole,06/05/2025,
010,Sole,07/05/2025,Il letto è molto comodo
"""


@pytest.fixture(autouse=True)
def loaded(tmp_path, monkeypatch):
    """The models that the command loaded."""
    models = []
    monkeypatch.setattr(api, "load", lambda name: models.append(WordModel()) or models[-1])
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    Path("r.csv").write_text(REVIEWS, "utf-8")
    Path("q.yaml").write_text("pulizia: camera pulita\n", "utf-8")
    return models


def query(line):
    return main(["query", *line.split()])


def rows(path, **options):
    return list(csv.DictReader(io.StringIO(Path(path).read_text("utf-8-sig")), **options))


def test_writes_a_row_for_each_row(capsys):
    assert query("r.csv --queries q.yaml -q letto -o out.csv") == 0
    out = rows("out.csv")
    assert [dict(list(row.items())[:4]) for row in out] == rows("r.csv")
    assert [row["pulizia:label"] for row in out] == ["entailment", "contradiction", "", "neutral"]
    assert out[0]["pulizia:evidence"] == "Camera pulita, davvero."
    assert set(list(out[2].values())[4:]) == {""}
    assert capsys.readouterr().out == ""


def test_prints_a_summary_with_no_output(capsys):
    assert query("r.csv --queries q.yaml --by data --date-order dmy --language it") == 0
    printed = capsys.readouterr().out
    for expected in ("Recensioni: 3", "Confermano", "33%", "Camera pulita, davvero.", "2025-05"):
        assert expected in printed


def test_a_narrow_terminal_encoding_loses_only_the_emoji(monkeypatch):
    Path("r.csv").write_text("text\nIl letto è comodo 😀\n", "utf-8")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert query("r.csv -q letto") == 0
    assert "è comodo ?" in sys.stdout.buffer.getvalue().decode("cp1252")


def test_standard_input_to_standard_output(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(REVIEWS.encode())))
    assert query("- -q letto -o -") == 0
    out = list(csv.DictReader(io.StringIO(capsys.readouterr().out)))
    assert [row["letto:label"] for row in out] == ["neutral", "neutral", "", "entailment"]


def test_a_second_question_encodes_only_itself(loaded):
    assert query("r.csv -q letto") == query("r.csv -q vista") == 0
    assert loaded[1].encoded == ["vista"]


def test_several_files_and_outputs():
    Path("s.csv").write_text(REVIEWS.replace("Sole", "Mare"), "utf-8")
    assert query("r.csv s.csv -q letto --by hotel -o o.csv -o o.html -o o.xlsx --excel-csv") == 0
    out = rows("o.csv", delimiter=";")
    assert len(out) == 8
    assert out[-1]["letto:entailment"].startswith("0,9")
    assert "Mare" in Path("o.html").read_text("utf-8")
    assert "Breakdown" in openpyxl.load_workbook("o.xlsx")


def test_a_breakdown_that_the_output_cannot_hold_is_printed(capsys):
    assert query("r.csv -q letto --by hotel -o out.csv") == 0
    assert "Luna" in capsys.readouterr().out


def test_praise_and_complaint_columns(loaded):
    Path("r.csv").write_text("pro,contro\nvista,colazione\n,niente\n", "utf-8")
    assert query("r.csv -q colazione --praise-column pro --complaint-column contro -o o.csv") == 0
    assert [row["colazione:evidence"] for row in rows("o.csv")] == ["colazione", "niente"]
    assert rows("o.csv")[1]["colazione:label"] == "neutral"
    assert not any("niente" in text for text in loaded[0].encoded)


def test_the_vote():
    Path("q.yaml").write_text("a: [letto, wifi, piscina]", "utf-8")
    assert query("r.csv --queries q.yaml --combine vote -o o.csv") == 0
    assert rows("o.csv")[3]["a:label"] == "entailment"


def test_a_sample_is_repeatable_ordered_and_announced(loaded, capsys):
    Path("r.csv").write_text("n,text\n" + "".join(f"{n},Camera {n}\n" for n in range(100)), "utf-8")
    assert query("r.csv -q a --sample 10 -o a.csv") == query("r.csv -q a --sample 20 -o b.csv") == 0
    small, large = ([int(row["n"]) for row in rows(name)] for name in ("a.csv", "b.csv"))
    assert small == sorted(small) != list(range(10))
    assert set(small) < set(large)
    assert [len(model.encoded) for model in loaded] == [11, 11]
    assert query("r.csv -q a --sample 10") == 0
    assert "sample of 10 rows in 100" in capsys.readouterr().out


def test_an_output_queried_again(capsys):
    assert query("r.csv -q letto --queries q.yaml -o a.csv") == 0
    Path("q.yaml").write_text("pulizia: vista\n", "utf-8")
    assert query("a.csv --queries q.yaml -o b.csv") == 0
    before, after = rows("a.csv"), rows("b.csv")
    assert "replace the input's columns 'pulizia:label'" in capsys.readouterr().err
    assert Path("b.csv").read_text("utf-8").splitlines()[0] == ",".join(before[0])
    assert [row["letto:neutral"] for row in after] == [row["letto:neutral"] for row in before]
    assert after[0]["pulizia:evidence"] == "Bella vista sul mare."


def test_a_text_files_numbers_and_dates_reach_the_workbook_as_such():
    Path("r.csv").write_text("zip,stars,day,text\n00184,4,03/04/2026,5\n20121,2,04/04/2026,Letto\n")
    assert query("r.csv --text-column text -q letto --date-order dmy -o o.xlsx") == 0
    _, first, _ = openpyxl.load_workbook("o.xlsx")["Reviews"].values
    assert first[:4] == ("00184", 4, datetime(2026, 4, 3), "5")


def test_a_workbook_queried_again(capsys):
    assert query("r.csv -q letto -q vista -o a.xlsx") == 0
    assert query("a.xlsx -q vista -q camera -o b.xlsx") == 0
    assert "replace the input's columns 'vista'" in capsys.readouterr().err
    header, *values = openpyxl.load_workbook("b.xlsx")["Reviews"].values
    assert header == ("id", "hotel", "data", "recensione", "letto", "vista", "camera")
    assert [row[0] for row in values] == ["007", "008", "009", "010"]


def test_the_demo_files(capsys):
    reviews, queries = (str(EXAMPLES / name) for name in ("recensioni.csv", "domande.yaml"))
    assert main(["query", reviews, "--queries", queries, "--by", "hotel", "--by", "data"]) == 0
    assert "Reviews: 40" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("r.csv", "no query"),
        ("r.csv --query=", "empty hypothesis"),
        ("missing.csv -q a", "missing.csv"),
        ("r.csv --queries missing.yaml", "missing.yaml"),
        ("r.csv -q a --text-column parere", "parere"),
        ("r.csv -q a --by albergo", "albergo"),
        ("r.csv -q a --by data", "--date-order"),
        ("r.csv -q a --by hotel -o -", "nowhere to show"),
        ("r.csv -q a --rating hotel", "not ratings"),
        ("r.csv -q a --summary s.html", "which format"),
        ("r.csv -q a --sample 0", "above 0"),
        ("r.csv -q a -o r.csv", "r.csv"),
        ("r.csv -q a -o out.doc", "out.doc"),
        ("r.csv -q a -o r.csv/out.html", "r.csv"),
        ("r.csv -q a --excel-csv", "needs a CSV output"),
        ("- --queries -", "only once"),
        ("header.csv -q a", "header.csv"),
        ("blank.csv -q a --text-column text", "no text"),
    ],
)
def test_a_mistake_gets_one_line_before_the_model_loads(line, message, loaded, capsys):
    Path("header.csv").write_text("id,text\n", "utf-8")
    Path("blank.csv").write_text("id,text\n1,\n", "utf-8")
    assert query(line) == 2
    last = capsys.readouterr().err.splitlines()[-1]
    assert last.startswith("tf-nli: ") and message in last
    assert not loaded
    assert Path("r.csv").read_text("utf-8") == REVIEWS


def test_asks_and_takes_the_answers(capsys):
    assert query("r.csv --queries q.yaml --ask 1.csv --ask-count 2") == 0
    asked = rows("1.csv")
    assert [(row["query"], row["match"]) for row in asked] == [("pulizia", "")] * 2
    Path("1.csv").write_text("query,text,match\npulizia,Il letto è molto comodo,sì\n", "utf-8")
    assert query("r.csv --queries q.yaml --labels 1.csv --ask 2.csv -o out.csv") == 0
    assert rows("out.csv")[3]["pulizia:label"] == "entailment"
    assert [row["match"] for row in rows("2.csv")] == ["", "", "yes"]
    assert "Answers used: 1" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--ask l.csv", "would be lost"),
        ("--labels l.csv --ask l.csv", "also an input"),
        ("--labels l.csv -o l.csv", "also an input"),
        ("--ask a.csv -o a.csv", "both go to"),
        ("--ask a.html", "which format"),
        ("--ask-count 3", "needs --ask"),
        ("--ask a.csv --ask-count -1", "0 to 1,000"),
    ],
)
def test_answers_are_safe_from_a_mistaken_command(flags, message, loaded, capsys):
    Path("l.csv").write_text("query,text,match\npulizia,Bella vista,no\n", "utf-8")
    assert query(f"r.csv --queries q.yaml {flags}") == 2
    assert message in capsys.readouterr().err
    assert not loaded
    assert len(rows("l.csv")) == 1


def test_outputs_show_no_more_than_the_workbook_did():
    book = openpyxl.Workbook()
    for row in (["text", "email"], ["=camera pulita", "a@x"], ["Camera pulita, zitti", "b@x"]):
        book.active.append(row)
    book.active.column_dimensions["B"].hidden = book.active.row_dimensions[3].hidden = True
    book.save("r.xlsx")
    Path("r.xlsx").chmod(0o600)
    assert query("r.xlsx --queries q.yaml -o o.csv -o o.xlsx -o o.html --ask ask.csv") == 0
    for name in ("o.csv", "o.html", "ask.csv"):
        assert "zitti" not in Path(name).read_text("utf-8")
    for name in ("o.csv", "o.html", "ask.csv", "o.xlsx") if sys.platform != "win32" else ():
        assert Path(name).stat().st_mode & 0o777 == 0o600
    assert [(row["text"], "email" in row) for row in rows("o.csv")] == [("'=camera pulita", False)]
    out = openpyxl.load_workbook("o.xlsx")
    assert out["Reviews"].row_dimensions[3].hidden and out["Reviews"].column_dimensions["B"].hidden
    assert "zitti" not in str(list(out["Passages"].values))
    assert query("r.xlsx --queries q.yaml -o o.csv --unhide --raw-cells") == 0
    assert [row["text"] for row in rows("o.csv")] == ["=camera pulita", "Camera pulita, zitti"]


@pytest.mark.parametrize("flag", ["-o", "--summary", "--ask"])
@pytest.mark.parametrize(
    "content",
    [
        "query,text,match\na,Bella vista,no\n",
        "testo;risposta\nBella vista;sì\nLetto;forse\n",
        "text,a:entailment,Match\nBella vista,0.9,no\n",
        "name,wording\nletto,Il letto è comodo\n",
    ],
)
@pytest.mark.parametrize("name", ["mine.csv", "mine.xlsx"])
def test_no_output_replaces_questions_or_answers(flag, content, name, loaded, capsys):
    Path("mine.csv").write_text(content, "utf-8")
    write_table(read_table("mine.csv").frame, "mine.xlsx")
    before = Path(name).read_bytes()
    assert query(f"r.csv -q a {flag} {name}") == 2
    assert "would be lost" in capsys.readouterr().err
    assert Path(name).read_bytes() == before and not loaded


def test_outputs_replace_their_own_earlier_versions():
    Path("r.csv").write_text("text,risposta\nIl letto è comodo,Grazie mille\n", "utf-8")
    for _ in range(2):
        assert query("r.csv -q a -o o.csv -o o.xlsx -o o.jsonl --summary s.xlsx --ask a.csv") == 0


def test_a_summary_for_programs_before_and_after_checking(capsys):
    assert query("r.csv -q letto --summary s.csv --ask a.csv --ask-count 2") == 0
    (row,) = rows("s.csv")
    assert [row[name] for name in ("query", "reviews", "share_low", "checked")] == [
        *("letto", "3", "", "0")
    ]
    assert query("r.csv -q letto --labels a.csv") == 2
    assert "a.csv has no answers" in capsys.readouterr().err
    write_table(read_table("a.csv").frame.assign(match="no"), "a.csv")
    assert query("r.csv -q letto --labels a.csv --by hotel --summary s.csv") == 0
    assert [row["hotel"] for row in rows("s.csv")] == ["Luna", "Sole"]
    assert sum(int(row["checked"]) for row in rows("s.csv")) == 2
    assert all(float(row["share_low"]) <= float(row["share_high"]) for row in rows("s.csv"))


def test_ratings_are_shown_as_an_association(capsys):
    lines = [f"Il letto numero {n},2 stelle\nLa vista numero {n},5/5\n" for n in range(4)]
    Path("r.csv").write_text("text,voto\n" + "".join(lines), "utf-8")
    assert query("r.csv -q letto --rating voto -o o.csv") == 0
    printed = capsys.readouterr().out
    assert "Gap to the rest: -3.00" in printed and "not what it causes" in printed
