import shlex
import sys
from functools import partial
from pathlib import Path

import lxml.html
import openpyxl
import pandas as pd
import pytest

from tests.fakes import WordModel
from tf_nli import api
from tf_nli.analysis.themes.result import Theme, Themes
from tf_nli.cli import main
from tf_nli.corpus import Corpus

NOISY, DIRTY, KIND = "La camera è rumorosa", "La camera è sporca", "Il personale è gentile"
TEXTS = [f"{NOISY}. Stanza {i}." for i in range(30)] + [f"{KIND}. Piano {i}." for i in range(60)]
REVIEWS = pd.DataFrame(
    {
        "recensione": TEXTS,
        "stelle": [1, 2] * 15 + [4, 5] * 30,
        "data": [f"2025-{month:02}-20" for month in [3] * 25 + [2] * 30 + [1] * 35],
        "hotel": ["Sole", "Luna"] * 45,
    }
)
read_sheet = partial(pd.read_excel, engine="openpyxl")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(api, "load", lambda name: WordModel())
    REVIEWS.to_csv("r.csv", index=False)
    Path("r.csv").chmod(0o644)
    Path("q.yaml").write_text(f"# lamentela\nrumore: {NOISY}\n# elogio\nstaff: {KIND}\n", "utf-8")


@pytest.fixture
def known_themes(monkeypatch):
    """What the stand-in model would find is arbitrary."""
    kinds = {NOISY: "complaint", DIRTY: "complaint", KIND: "praise"}

    def themes(corpus, count, language):
        counts = corpus.query(list(kinds)).summary()["entailment"]
        found = [Theme(s, (s,), kinds[s], n, n / len(corpus), ()) for s, n in counts.items() if n]
        return Themes(tuple(found), language, len(corpus), len(corpus), 0)

    monkeypatch.setattr(Corpus, "themes", themes)


def report(line=""):
    return main(["report", "r.csv", *shlex.split(line)])


def said(identifier, path="report.html"):
    page = lxml.html.fromstring(Path(path).read_bytes())
    return " ".join(" ".join(page.get_element_by_id(identifier).itertext()).split())


def answer(path, name, statement):
    book = openpyxl.load_workbook(path)
    for query, text, match, *_ in book.active.iter_rows(min_row=2):
        if query.value == name:
            match.value = "sì" if statement in text.value else "no"
    book.save(path)
    return Path(path).read_bytes()


def test_one_command_then_her_answers_then_the_same_command(known_themes, capsys):
    assert report() == 0
    printed = capsys.readouterr()
    assert all(f"'{column}'" in printed.err for column in REVIEWS)
    assert f"{NOISY} 33% (non verificata)" in " ".join(printed.out.split())
    assert f"Prima lamentela {NOISY} 33% delle recensioni circa 30 su 90 non verif" in said(
        "answer"
    )
    assert f"Primo elogio {KIND} 67%" in said("answer")
    assert f"sul voto {NOISY} −1,00 stelle" in said("answer")
    assert f"In aumento {NOISY} 0% → 55%" in said("answer")
    assert "report-checks.xlsx" in Path("report.html").read_text("utf-8")

    sheet = answer("report-checks.xlsx", NOISY, NOISY)
    assert report() == 0
    assert "su 90 tra " in said("answer").partition("Primo elogio")[0]
    assert Path("report-checks.xlsx").read_bytes() == sheet
    first, second = (read_sheet(f"report-checks{n}.xlsx") for n in ("", "-2"))
    assert not set(first.text[first["query"] == NOISY]) & set(second.text[second["query"] == NOISY])

    answer("report-checks-2.xlsx", NOISY, NOISY)
    assert report("--queries report-themes.yaml --labels report-checks.xlsx") == 0
    assert "Corretta con 48 verifiche" in Path("report.html").read_text("utf-8")


def test_her_edited_themes_are_used_and_kept():
    Path("report-themes.yaml").write_text(edited := f"# richiesta\nsilenzio: {NOISY}\n", "utf-8")
    assert report() == 0
    assert Path("report-themes.yaml").read_text("utf-8") == edited
    assert said("overview").startswith("Che cosa chiedono peso sul voto silenzio 33%*")


def test_untouched_files_do_not_carry_over_to_other_reviews(known_themes):
    assert report() == 0
    REVIEWS.replace(NOISY, DIRTY, regex=True).to_csv("r.csv", index=False)
    assert report() == 0
    assert DIRTY in said("overview") and NOISY not in said("overview")
    assert not Path("report-checks-2.xlsx").exists()


def test_the_sheet_shows_each_review_whole():
    assert report("--queries q.yaml") == 0
    assert openpyxl.load_workbook("report-checks.xlsx").active["B2"].alignment.wrap_text


def test_a_sheet_with_her_notes_is_kept():
    assert report("--queries q.yaml") == 0
    read_sheet("report-checks.xlsx").assign(note="?").to_excel("report-checks.xlsx", index=False)
    noted = Path("report-checks.xlsx").read_bytes()
    assert report("--queries q.yaml") == 0
    assert Path("report-checks.xlsx").read_bytes() == noted
    assert Path("report-checks-2.xlsx").exists() and not Path("report-themes.yaml").exists()


def test_answers_about_other_questions_are_left_alone():
    assert report("--queries q.yaml") == 0
    sheet = answer("report-checks.xlsx", "rumore", NOISY)
    assert report(f"-q '{KIND}'") == 0
    assert Path("report-checks.xlsx").read_bytes() == sheet


def test_query_gives_the_same_page():
    assert report("--queries q.yaml --no-date") == 0
    line = "query r.csv --queries q.yaml --by hotel --rating stelle --language it -o q.html"
    assert main(line.split()) == 0
    for part in ("answer", "overview", "q1", "q2"):
        assert said(part, "q.html") == said(part)


def test_the_workbook_has_the_same_figures():
    assert report("--queries q.yaml --language en -o o.xlsx --ask-count 0") == 0
    book = read_sheet("o.xlsx", None, index_col=0)
    noise = book["Summary"].loc["rumore"]
    assert noise["Share"] == pytest.approx(1 / 3, abs=1e-3)
    assert list(noise[["Kind", "Trend", "On the overall mean"]]) == ["Complaint", "rising", -1]
    assert book["Months"].loc["rumore", "Agree"].tolist() == [0, 5, 25]
    assert sorted(map(str, Path().iterdir())) == ["o.xlsx", "q.yaml", "r.csv"]


def test_columns_can_be_left_out():
    assert report("--queries q.yaml --no-rating --no-date --no-by --title Estate") == 0
    page = Path("report.html").read_text("utf-8")
    assert "Estate" in page and not any(s in page for s in ("r.csv", "stelle", "2025", "Luna"))


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX modes")
def test_a_private_file_gives_private_outputs():
    Path("r.csv").chmod(0o600)
    assert report() == 0
    assert [path.stat().st_mode & 0o077 for path in Path().glob("report*")] == [0, 0, 0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-o r.pdf", ".html, .xlsx"),
        ("-o -", "saved to a file"),
        ("-o nowhere/r.html", "does not exist"),
        ("-o r.html -o r-checks.xlsx", "sheet of checks"),
        ("--rating hotel", "not ratings"),
        ("--date hotel", "not a column of dates"),
        ("--by shop", "no column 'shop'"),
        ("--count 500", "cannot find 500"),
        ("--count 5 --queries q.yaml", "--count"),
        ("--labels none.xlsx", "does not exist"),
        ("--queries none.yaml", "does not exist"),
    ],
)
def test_a_mistake_shows_before_the_model_loads(line, message, capsys, monkeypatch):
    monkeypatch.delattr(api, "load")
    assert report(line) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert sorted(map(str, Path().iterdir())) == ["q.yaml", "r.csv"]


@pytest.mark.parametrize(
    "texts", [TEXTS[24:36], [NOISY] * 50, [*TEXTS[:9], *["The room is noisy."] * 9, "Zu laut."]]
)
def test_a_small_repeated_or_mixed_file_gets_a_page_or_one_line(texts, capsys):
    pd.DataFrame({"text": texts}).to_csv("r.csv", index=False)
    if report() == 0:
        assert "%*" in said("overview") and Path("report-themes.yaml").exists()
    else:
        assert "have no themes" in capsys.readouterr().err and not list(Path().glob("report*"))


def test_in_python():
    made = WordModel().index(REVIEWS).report("p.html", {"rumore": NOISY}, by=False, language="en")
    assert (made.themes, made.checks) == (None, Path("p-checks.xlsx"))
    assert (made.summary.by, made.summary.date, made.summary.uncovered) == (
        (),
        "data",
        pytest.approx(2 / 3),
    )
    assert "Top complaint rumore 33%" in said("answer", "p.html")
