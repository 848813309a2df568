import openpyxl
import pandas as pd
import pytest

from tests.fakes import WordModel
from tf_nli.corpus import Corpus
from tf_nli.errors import UserError
from tf_nli.reports import html as report
from tf_nli.reports import terminal, workbook
from tf_nli.reports.words import Words

MARKUP = "<script>alert(1)</script> \x1b[2J\u202e"
FRAME = pd.DataFrame(
    {
        "hotel": ["Sole", "Luna", "Sole", "Luna"],
        "pulizia": ["9", "3", "7", ""],
        "text": ["Vista. Camera pulita.", "Camera non pulita", "Bella vista", None],
    }
)


@pytest.fixture
def ask(tmp_path):
    def ask(frame=FRAME, queries=None):
        corpus = Corpus(WordModel(), frame, text="text", index=tmp_path / "index")
        return corpus.query(queries or {"pulizia": "camera pulita", "vista": "vista"})

    return ask


@pytest.fixture
def hostile(ask):
    frame = pd.DataFrame({MARKUP: ["=1+1", MARKUP], "text": ["=camera", f"camera {MARKUP}"]})
    return ask(frame, {f"={MARKUP}": ["camera", "camera\x1b"]})


def sheets(path):
    return {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(path)}


def test_the_frame_has_the_input_and_five_columns_a_query(ask):
    frame = ask().to_frame()
    fields = ["label", "entailment", "neutral", "contradiction", "evidence"]
    assert list(frame)[3:] == [f"{name}:{f}" for name in ("pulizia", "vista") for f in fields]
    pd.testing.assert_frame_equal(frame.iloc[:, :3], FRAME)
    assert frame.iloc[3, 3:].isna().all()


@pytest.mark.parametrize(
    ("suffix", "read"),
    [
        ("csv", pd.read_csv),
        ("parquet", pd.read_parquet),
        ("jsonl", lambda path: pd.read_json(path, lines=True)),
    ],
)
def test_tables_for_programs(ask, tmp_path, suffix, read):
    answers = ask()
    answers.save(tmp_path / f"out.{suffix}")
    frame = read(tmp_path / f"out.{suffix}")
    assert frame["pulizia:label"].tolist()[:3] == ["entailment", "contradiction", "neutral"]
    assert frame["pulizia:neutral"][0] == pytest.approx(
        answers.probabilities("pulizia")[0, 1], abs=1e-4
    )
    assert frame.iloc[3, 3:].isna().all()


def test_the_workbook(ask, tmp_path):
    ask().save(tmp_path / "out.xlsx", by="hotel", language="it")
    book = sheets(tmp_path / "out.xlsx")
    assert list(book) == ["Riepilogo", "Dettaglio", "Recensioni", "Passaggi", "Note"]
    assert book["Riepilogo"][1][:5] == ("pulizia", "camera pulita", 3, 1, pytest.approx(1 / 3))
    assert book["Dettaglio"][2][:5] == ("pulizia", "Sole", 2, 1, 0.5)
    # The user's own `pulizia` stays.
    assert book["Recensioni"][0] == ("hotel", "pulizia", "text", "pulizia (2)", "vista")
    assert [row[3] for row in book["Recensioni"][1:4]] == ["Conferma", "Smentisce", "Non ne parla"]
    assert book["Passaggi"][1][3:] == ("Camera pulita.", 2, "Sole", "Camera pulita.")


def test_a_workbook_too_large_for_excel(ask, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 3)
    with pytest.raises(UserError, match="too many for an Excel sheet"):
        ask().save(tmp_path / "out.xlsx")


def test_only_the_largest_groups_are_shown(ask, tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MAX_GROUPS", 1)
    monkeypatch.setattr(terminal, "MAX_GROUPS", 1)
    answers = ask()
    answers.save(tmp_path / "out.html", by="hotel")
    printed = terminal.describe(answers.summarize("hotel"), Words())
    assert "Sole" in printed and "Luna" not in printed
    for text in (printed, (tmp_path / "out.html").read_text("utf-8")):
        assert "1 of 2 groups" in text


def test_hostile_text_stays_text_in_the_report(hostile, tmp_path):
    hostile.save(tmp_path / "out.html", by=MARKUP, title=MARKUP)
    text = (tmp_path / "out.html").read_text("utf-8")
    assert "&lt;script&gt;" in text
    assert not any(piece in text for piece in ("<script", "\x1b", "\u202e"))


def test_hostile_text_stays_text_in_the_workbook(hostile, tmp_path):
    hostile.save(tmp_path / "out.xlsx", by=MARKUP)
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert "=camera" in [cell.value for cell in cells]
    assert all(cell.data_type != "f" for cell in cells)


def test_hostile_text_stays_text_in_the_terminal(hostile):
    printed = terminal.describe(hostile.summarize(MARKUP, title=MARKUP), Words())
    assert "<script>" in printed
    assert printed.replace("\n", "").isprintable()


def test_the_repr_is_a_summary(ask):
    text = repr(ask())
    assert "pulizia: camera pulita" in text
    assert "33%" in text and "Camera non pulita" in text and "no text" in text


def test_shares_do_not_round_away_a_few():
    shares = [Words().percent(part, 1000) for part in (0, 1, 500, 999, 1000)]
    assert shares == ["0%", "<1%", "50%", ">99%", "100%"]


@pytest.mark.parametrize(
    ("name", "options"),
    [("out.doc", {}), ("out.html", {"language": "fr"}), ("out.jsonl", {"excel_csv": True})],
)
def test_mistakes_write_nothing(ask, tmp_path, name, options):
    with pytest.raises(UserError):
        ask().save(tmp_path / name, **options)
    assert not (tmp_path / name).exists()
