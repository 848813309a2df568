"""The app as a visitor meets it. One module, so that all share one browser."""

import datetime
import re
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.app.visitor import BREAKFAST, DIRTY, hotel_reviews
from tf_nli import api
from tf_nli.app import guard, indexing
from tf_nli.cli import main
from tf_nli.reports.words import Words

read_excel = partial(pd.read_excel, engine="openpyxl")
PHONE = {"viewport": {"width": 360, "height": 640}}
HOSTILE = "=1+1 <img src=x onerror=window.hit=1> <script>window.hit=1</script> {file} $&"


def test_from_an_export_to_a_checked_report(visitor, model, monkeypatch, tmp_path):
    her, reviews = visitor(), hotel_reviews()
    reviews.loc[len(reviews)] = ["Sole", "20/01/2026", 3, ""]
    path = her.read(reviews)
    her.sees("#base", "Reviews: 60; rows with no text, left out of the shares: 1")
    her.sees("#taken", "Reviews: recensione · Rating: stelle · Date: data · Groups: hotel")
    her.sees("#themes .complaint", re.compile(rf"{DIRTY}\s+33%\s+unchecked"))
    her.sees("#themes .praise", BREAKFAST)
    her["#taken"].click()
    her.is_accessible()

    her.open(DIRTY)
    her.sees("#rating", "Their mean rating: 1.00")
    her["#months .month"].nth(1).click()
    her.sees("#theme-reviews .total", re.compile(r"Reviews: 5\s+February 2026"))
    her.sees("#theme-reviews li >> nth=0", re.compile(r"★ 1/5 · \d\d/02/2026 · Luna\s+Ospite"))
    expect(her["#theme-reviews mark"].first).to_have_text(f"{DIRTY}.")
    her["#groups button"].filter(has_text="Sole").click()
    her.sees("#theme-reviews .total", re.compile(r"Reviews: 10\s+Sole"))
    her.is_accessible()

    her.check(12)
    first = her["#check-review"].inner_text()
    her.page.keyboard.press("ArrowRight")
    assert her["#check-review"].inner_text() != first
    her.page.keyboard.press("ArrowLeft")
    assert her["#check-review"].inner_text() == first
    her["#yes"].dblclick()
    her.sees("#check-figure", "checks: 13")
    her.press("Undo")
    her.sees("#check-figure", "checks: 12")
    her.is_accessible()
    her.page.keyboard.press("Escape")
    expect(her["#start-check"]).to_be_focused()
    on_screen = re.findall(r"[\d.]+%", her["#figure"].inner_text())[:3]

    her.back()
    expect(her.theme(DIRTY)).to_be_focused()
    kinds = ("report", "xlsx", "csv", "questions", "labels")
    page, book, table, questions, labels = (her.download(f"[data-download={k}]") for k in kinds)
    monkeypatch.setattr(api, "load", lambda *_, **__: model)
    summary, answers = tmp_path / "summary.csv", tmp_path / "answers.csv"
    flags = ["--queries", questions, "--labels", labels, "--summary", summary, "-o", answers]
    assert main(["query", *map(str, [path, *flags])]) == 0
    figures = pd.read_csv(summary, index_col="query").loc[DIRTY, "share":"share_high"].tolist()
    assert on_screen == list(map(Words().fraction, figures))
    assert all(figure in page.read_text("utf-8") for figure in on_screen)
    sheet = read_excel(book, index_col=0).loc[DIRTY, ["Share", "Share, from", "Share, to"]]
    assert sheet.tolist() == pytest.approx(figures, abs=1e-4)
    pd.testing.assert_frame_equal(pd.read_csv(table), pd.read_csv(answers))
    row = [cell.value for cell in openpyxl.load_workbook(book)["Reviews"][2]]
    assert row[:3] == ["Sole", datetime.datetime(2026, 1, 13), 1]

    for files in ([her.download("#take .save")], [labels, questions]):
        elsewhere = visitor()
        elsewhere.load(*files)
        elsewhere.sees("#notice", "answers: 12")
        elsewhere.read(reviews)
        expect(elsewhere.theme(DIRTY)).to_contain_text("from {1} to {2}".format(*on_screen))


def test_she_shapes_the_themes_and_can_take_each_step_back(visitor):
    her = visitor()
    her.read(hotel_reviews())
    her.ask("Di cosa si lamentano?")
    her.sees("#notice", "The themes answer an open question")
    expect(her["#themes-title"]).to_be_focused()
    her.ask("colazione")
    her.sees("#about", "counts the reviews that mention it")
    her.sees("#figure", "33%")
    expect(her["#about .offer.complaint"].first).to_contain_text("olazione")
    her.press(BREAKFAST)
    her.sees("#theme-name", BREAKFAST)

    expect(her["#theme-reviews li"]).to_have_count(10)
    before, no = her["#theme-reviews .text"].all_inner_texts(), her["[data-match=false]"].first
    no.click()
    her.sees("#figure", "32%")
    assert her["#theme-reviews .text"].all_inner_texts() == before
    expect(no).to_be_focused()
    no.click()
    her.sees("#figure", "33%")

    her.press("Edit or merge")
    her["[name=title]"].fill(DIRTY)
    her.press("Save")
    her.sees("#edit", "There is already a theme called")
    her["[name=title]"].fill("Mattina")
    her["[name=wordings]"].fill("Siamo arrivati\nnumero 7 del mese")
    her.press("Save")
    her.sees("#about", "“numero 7 del mese”")
    her.press("Edit or merge")
    her["#other"].select_option(label=DIRTY)
    her.press("Merge")
    her.sees("#about", f"“{DIRTY}”")
    her.press("Undo")
    expect(her["#about"]).not_to_contain_text(DIRTY)
    her.press("Remove")
    expect(her.theme(DIRTY)).to_be_visible()
    expect(her.theme("Mattina")).to_have_count(0)
    her.press("Undo")
    her.sees("#theme-name", "Mattina")

    her.back()
    her["#search input"].fill("SPORC")
    her["#search input"].press("Enter")
    her.sees("#search .total", "Reviews: 20")
    her.press("Show me more")
    expect(her["#search li"]).to_have_count(20)

    held = []
    her.page.route("**/api/understand", lambda route: held.append(route))
    her.ask("Ho pagato troppo")
    her["#question"].fill("La seconda dom")
    while not held:
        her.page.wait_for_timeout(20)
    held[0].continue_()
    expect(her.theme("Ho pagato troppo")).to_contain_text("0%")
    expect(her["#question"]).to_have_value("La seconda dom")
    expect(her["#question"]).to_be_focused()


def test_what_the_reader_chose_can_be_changed_and_carries_over(visitor):
    her, reviews = visitor(), hotel_reviews(30).assign(risposta="Grazie mille per essere stati qui")
    totals = pd.DataFrame({"anno": [2025, 2026], "media": [3.2, 3.4]})
    sheets = {"Totali": totals, "2025": reviews[:12], "2026": reviews[12:]}
    her.read(sheets, "january.xlsx")
    her.sees("#taken", "Sheets: 2025, 2026")
    her.sees("#base", "Reviews: 30")
    her["#taken"].click()
    her.page.get_by_role("checkbox", name="2025").uncheck()
    her.sees("#base", "Reviews: 18")
    her.choose("stelle", "text")
    her.sees("#asks", "There is no text in “stelle”")
    expect(her["#themes .percent:not(:empty)"]).to_have_count(0)
    her.choose("stelle", "")
    her.choose("risposta", "praise")
    her.sees("#taken", "What they liked: risposta")
    her.choose("Rating", "hotel")
    her.sees("#asks", "“hotel” holds no ratings")
    her.choose("Rating", "")
    expect(her["#asks"]).to_be_empty()
    her.settles()
    names = her["#themes .name"].all_inner_texts()
    her.download("#report")

    her.read(sheets | {"2027": hotel_reviews(9, "Cliente").assign(risposta="")}, "february.xlsx")
    her.sees("#taken", "Sheets: 2026, 2027 · Reviews: recensione · What they liked: risposta · D")
    assert set(names) <= set(her["#themes .name"].all_inner_texts())


def test_the_app_asks_in_italian_what_the_command_line_would(visitor):
    her, reviews = visitor(locale="it-IT"), hotel_reviews(30)
    for content, name, cause in (
        (b"", "vuoto.csv", "vuoto.csv è vuoto"),
        (b"PK\x03\x04rotto", "rotto.xlsx", "rotto.xlsx è danneggiato o ha una password"),
        (b"a\n" * 600_000, "grande.csv", "Supera il limite di 1 MB"),
    ):
        her.upload(content, name)
        her.sees("#problem", cause)
    her.upload(f"Bel posto\n{DIRTY}\n{DIRTY}!\n".encode(), "sola.csv")
    her.press("È una recensione")
    her.sees("#base", "Recensioni: 3")

    reviews["data"] = [f"{1 + i % 12:02}/03/{2023 + i // 12}" for i in range(29)] + ["25/04/2026"]
    her.read(reviews)
    her.sees("#asks", "ha prima il giorno o il mese?")
    her.press("Prima il mese (12/31)")
    her.sees("#taken", "01/03/2023 → gennaio 2023")
    her.open(DIRTY)
    expect(her["#months .month"]).to_have_count(29)
    her.back()
    her.read(reviews[1:], "dopo.csv")
    her.sees("#taken", "02/03/2023 → febbraio 2023")
    her.read(hotel_reviews(), "chiare.csv")
    her.sees("#taken", "13/01/2026 → gennaio 2026")


def test_two_tabs_across_a_restart(visitor, serve):
    with serve() as app:
        old = visitor(app.url, "it-IT")
        old.read(hotel_reviews(30), "primo.csv")
        old.open(DIRTY)
        new = old.new_tab()
        new.sees("#file-name", "primo.csv")
        new.read(hotel_reviews(12, "Cliente"), "secondo.csv")
        new.ask("Siamo arrivati")
        new["[data-match=true]"].first.click()
        expect(old["[data-match=false]"]).to_have_count(10)
    old.press("Modifica o unisci")
    old["[name=wordings]"].fill(f"{DIRTY}\n{BREAKFAST}")
    old.press("Salva")
    old.sees("#notices", "Il server non risponde")
    with serve(port=urlsplit(app.url).port):
        old.sees("#about", f"“{BREAKFAST}”")
        expect(old["#notices .lost"]).to_be_hidden()
        expect(new["#about"]).not_to_contain_text(BREAKFAST)
        for tab, rows in ((old, 30), (new, 12)):
            tab.back()
            results = pd.read_csv(tab.download("[data-download=csv]"), sep=";")
            assert len(results) == rows
            assert "Siamo arrivati:label" in results
        answers = read_excel(old.download("[data-download=labels]"))
        assert answers[["query", "match"]].to_numpy().tolist() == [["Siamo arrivati", "yes"]]
    with serve(port=urlsplit(app.url).port):
        old.page.reload()
        old.sees("#missing", "Carica di nuovo primo.csv")
        expect(old.theme("Siamo arrivati")).to_be_visible()


@contextmanager
def held_at_30_rows(her, model, monkeypatch, word):
    """Of 240, which the shared index lacks if no other test uses that word."""
    reviews = hotel_reviews(240)
    reviews["recensione"] += [f" {word} {i} in attesa" for i in range(240)]
    monkeypatch.setattr(indexing, "FIRST_ROWS", 30)
    monkeypatch.setattr(indexing, "GROWTH", 8)
    model.gate.clear()
    try:
        her.upload(reviews)
        her.sees("#progress", "from 30 rows in 240")
        yield
    finally:
        model.gate.set()


def test_themes_come_from_a_sample_while_it_reads(visitor, model, monkeypatch):
    with held_at_30_rows(her := visitor(), model, monkeypatch, "Stanza"):
        her.open(DIRTY)
        expect(her["#start-check"]).to_be_disabled()
        her.back()
        assert her["progress"].evaluate("bar => bar.value") >= 30 / 240
        her.press("Stop")
        her.sees("#progress", "Stopped")
        assert her.download("#report").name == "report-sample-30.html"
        her.press("Go on reading")
    her.sees("#base", "Reviews: 240")
    expect(her["#progress"]).to_be_hidden()


def test_a_late_reply_that_says_stopped_does_not_end_the_reading(visitor, model, monkeypatch):
    held = []

    def hold_the_first_look(route):
        if held or "run" in route.request.post_data_json:
            return route.continue_()
        return held.append(route)

    with held_at_30_rows(her := visitor(), model, monkeypatch, "Letto"):
        her.page.route("**/api/progress", hold_the_first_look)
        while not held:
            her.page.wait_for_timeout(50)
        her.press("Stop")
        her.sees("#progress", "Stopped")
        stopped = held[0].fetch()
        her.press("Go on reading")
        her.sees("#pause", "Stop")
        held[0].fulfill(response=stopped)
    her.sees("#base", "Reviews: 240")


def test_a_phone_shows_the_answer_and_a_text_stays_text(visitor):
    her, reviews = visitor(**PHONE), hotel_reviews(12).rename(columns={"hotel": "<b>hotel</b>"})
    reviews["recensione"] = HOSTILE + " " + reviews["recensione"]
    her.read(reviews)
    her.ask(HOSTILE)
    expect(her["#theme-name"]).to_be_focused()
    expect(her["#figure .percent"]).to_be_in_viewport()
    her.choose("Which reviews", "all")
    her.sees("#theme-reviews li >> nth=0", HOSTILE)
    assert her.page.evaluate("[window.hit, document.documentElement.scrollWidth]") == [None, 360]
    her.press("Check the share")
    expect(her["#skip"]).to_be_in_viewport(ratio=1)
    her.press("Done")

    her.page.get_by_role("link", name="Try two sentences").click()
    her["[name=premise]"].fill("Abbiamo fatto un lungo viaggio. " * 100 + DIRTY)
    her["[name=hypothesis]"].fill(DIRTY)
    her.press("Compare")
    her.sees("#verdict h3", "It agrees")
    expect(her["#verdict h3"]).to_be_in_viewport()
    expect(her["#verdict mark"]).to_have_text(DIRTY)


def test_signing_in_again_loses_nothing_and_signing_out_leaves_nothing(visitor, serve, monkeypatch):
    def sign_in(password):
        her["[name=password]"].fill(password)
        her.press("Entra")

    with serve(password="chiave è") as app:
        her = visitor(app.url, "it-IT")
        sign_in("altra")
        her.sees("#login", "La password non è giusta")
        her.is_accessible()
        sign_in("chiave è")
        her.read(hotel_reviews(12))
        with monkeypatch.context() as later:
            later.setattr(guard, "IDLE_SECONDS", 0)
            her.ask("Siamo arrivati")
            her.sees("#login", "L'accesso è scaduto")
        sign_in("chiave è")
        her.sees("#figure", "33%")

        other = her.new_tab()
        other.sees("#file-name", "reviews.csv")
        her.press("Esci")
        her.press("Cancella tutto")
        expect(other["#login"]).to_be_visible()
        sign_in("chiave è")
        for tab in (her, other):
            expect(tab["#welcome"]).to_be_visible()
            assert not re.search("arrivati|reviews.csv", tab["body"].text_content())
        assert not re.search("arrivati|reviews", her.page.evaluate("JSON.stringify(localStorage)"))


def test_work_from_the_first_release_opens_whole(visitor):
    her = visitor()
    stored = (Path(__file__).parents[1] / "released/0.1.0/browser.txt").read_text()
    her.page.evaluate("old => localStorage.setItem('tf-nli', old)", stored)
    her.page.reload()
    expect(her["#themes .name"]).to_have_text(["2", "1"])
    her.open("2")
    her.sees("#about", "Formulazioni: “la camera è bella” “la sala è bella”")
    her.back()
    answers = read_excel(her.download("[data-download=labels]"))
    assert answers["text"].tolist() == ["La camera era pulita.", "Non tornerò più."]
    assert answers["match"].tolist() == ["yes", "no"]


NGINX = """daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off; client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location /reviews/ {{ proxy_pass {app}; proxy_set_header Host $host; }}
  }}
}}"""


def test_behind_nginx_with_tls(visitor, app, tmp_path):
    if not (nginx := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")):
        pytest.skip("nginx is not installed")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    certify = "openssl req -x509 -nodes -newkey rsa:2048 -subj /CN=x -keyout key.pem -out cert.pem"
    subprocess.run(certify.split(), cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "nginx.conf").write_text(NGINX.format(port=port, app=app.url))
    with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
        try:
            while proxy.poll() is None and not _listens(port):
                time.sleep(0.05)
            # Chromium takes this name to loopback, and the app does not know it.
            her = visitor(f"https://shop.localhost:{port}/reviews/", ignore_https_errors=True)
            her.read(hotel_reviews())
            assert DIRTY in her.download("#report").read_text("utf-8")
        finally:
            proxy.terminate()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
