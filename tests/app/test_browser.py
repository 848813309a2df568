import csv
import re
from contextlib import closing

import httpx
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

import tf_nli
from tf_nli import api
from tf_nli.cli import main

REVIEWS = {
    "hotel": ["Sole", "Sole", "Luna", "Luna"],
    "recensione": ["Bella vista. Camera pulita.", "Camera non pulita", "Camera linda", "Bel mare"],
}
HOSTILE = (
    "=1+1 camera pulita <img src=x onerror=window.hit=1> <script>window.hit=1</script> "
    "${window.hit=1} {{value}} `x` @children **bold**"
)


@pytest.fixture(scope="module")
def app(model):
    with closing(tf_nli.App(model=model, upload_mb=1)) as app:
        yield app


@pytest.fixture
def visitor(browser, app):
    """Opens the app as a new person. Nothing may be fetched from anywhere else."""
    contexts, fetched = [], []

    def arrive(locale="en-GB", url=app.url):
        contexts.append(browser.new_context(locale=locale))
        page = contexts[-1].new_page()
        page.on("response", lambda response: fetched.append(response.url))
        page.goto(url)
        return page

    yield arrive
    for context in contexts:
        context.close()
    assert all(re.match(r"http://127\.0\.0\.1:|blob:|data:", url) for url in fetched)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def upload(page, path):
    with page.expect_file_chooser() as chooser:
        press(page, re.compile("Upload your|Carica le"))
    chooser.value.set_files(path)


def read(page, path, columns):
    pd.DataFrame(columns).to_csv(path, index=False)
    upload(page, path)
    expect(page.locator("#status")).to_contain_text(path.name[:5])
    press(page, re.compile("Read the reviews|Leggi le recensioni"))


def ask(page, text):
    page.locator("#question input").fill(text)
    page.locator("#question input").press("Enter")


def counts(page, agree, disagree, silent):
    figures = page.locator(".card.selected .figure b")
    expect(figures).to_have_text([str(agree), str(disagree), str(silent)])


def download(page, name, folder):
    with page.expect_download() as started:
        page.get_by_role("button", name=name, exact=True).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    assert httpx.get(started.value.url, trust_env=False).status_code == 404
    return path


def test_upload_ask_mark_reload_download(visitor, model, tmp_path, monkeypatch):
    page = visitor()
    read(page, tmp_path / "mine.csv", REVIEWS)
    ask(page, "camera pulita")
    counts(page, 1, 1, 2)
    expect(page.locator("#reviews mark")).to_have_text("Camera pulita.")
    page.locator("#by input").click()
    page.get_by_role("option", name="hotel").click()
    expect(page.locator("#breakdown .group")).to_have_text(["Luna", "Sole"])
    page.locator("#wording input").fill("pulita camera")
    press(page, "Add")
    expect(page.locator("#title .chip")).to_have_count(2)
    press(page, "Check the share")
    page.locator(".review", has_text="linda").get_by_role("button", name="Yes").click()
    counts(page, 2, 1, 1)

    page.reload()
    counts(page, 2, 1, 1)
    sheet = openpyxl.load_workbook(download(page, "Results for Excel", tmp_path))["Reviews"]
    assert [row[-1] for row in sheet.values][1:] == ["Agrees", "Disagrees", "Agrees", "Silent"]
    shown = pd.read_csv(download(page, "Results as CSV", tmp_path))
    flags = ["--queries", download(page, "Your questions", tmp_path)]
    flags += ["--labels", download(page, "Your answers", tmp_path), "-o", tmp_path / "again.csv"]
    monkeypatch.setattr(api, "load", lambda name: model)
    assert main(["query", *map(str, [tmp_path / "mine.csv", *flags])]) == 0
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "again.csv"), shown)

    page.get_by_role("tab", name="Try two sentences").click()
    page.locator("#premise textarea").fill("La camera non è pulita")
    page.locator("#hypothesis input").fill("camera pulita")
    press(page, "Compare")
    expect(page.locator("#verdict h2")).to_have_text("Disagrees")


def test_two_visitors_a_hostile_review_and_bad_files(visitor, tmp_path):
    first, second = visitor(), visitor("it-IT")
    read(first, tmp_path / "first.csv", {"<i>review</i>": [HOSTILE], "id": [1]})
    ask(first, "camera pulita")
    counts(first, 1, 0, 0)

    (tmp_path / "photo.csv").write_bytes(bytes(range(256)) * 20)
    upload(second, tmp_path / "photo.csv")
    expect(second.get_by_role("alert")).to_contain_text("Non è stato possibile leggere il file")
    assert "/tmp" not in second.get_by_role("alert").inner_text()
    press(second, "Prova con recensioni di esempio")
    press(second, "Ristoranti")
    expect(second.locator(".card .bar")).to_have_count(6)
    assert "first" not in second.locator("body").inner_text()

    (tmp_path / "large.csv").write_text("text\n" + "a review\n" * 130_000)
    upload(first, tmp_path / "large.csv")
    expect(first.locator(".toast-body")).to_contain_text("size")
    ask(first, "<img src=x onerror=window.hit=1> vista sul mare aperto")
    expect(first.locator(".card")).to_have_count(2)
    expect(first.locator("#status")).to_contain_text("first.csv")
    press(first, "Silent (1)")
    expect(first.locator(".review p")).to_have_text(HOSTILE)
    assert first.evaluate("window.hit") is None
    assert first.locator(".tf img, .tf script, #columns i").count() == 0
    with download(first, "Results as CSV", tmp_path).open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1][0] == "'" + HOSTILE


def test_answers_come_early_and_reading_stops_and_resumes(visitor, model, tmp_path):
    page = visitor()
    model.gate.clear()
    read(page, tmp_path / "large.csv", {"review": [f"camera pulita {n}" for n in range(900)]})
    ask(page, "camera pulita")
    counts(page, 150, 0, 0)
    expect(page.locator("#status")).to_contain_text(re.compile(r"left.*150 rows in 900", re.DOTALL))
    with page.expect_response(re.compile("queue/join")):
        press(page, "Stop")
    ask(page, "camera")
    expect(page.locator(".card")).to_have_count(2)
    model.gate.set()
    expect(page.locator("#status")).to_contain_text("Stopped")
    counts(page, 450, 0, 0)
    press(page, "Go on reading")
    counts(page, 900, 0, 0)
    assert sum(text.startswith("camera pulita ") for text in model.encoded) == 900


def test_a_password_guards_a_given_file(visitor, model, tmp_path):
    pd.DataFrame(REVIEWS).to_csv(tmp_path / "ours.csv", index=False)
    with closing(tf_nli.App(tmp_path / "ours.csv", model=model, password="segreto")) as app:
        with httpx.Client(base_url=app.url, trust_env=False) as client:
            assert client.post("gradio_api/queue/join", json={"data": []}).status_code == 401
            assert client.post("login", data={"username": "a", "password": "è"}).status_code == 400
        page = visitor(url=app.url)
        page.locator("input[type=text]").fill("me")
        page.locator("input[type=password]").fill("segreto")
        page.locator("input[type=password]").press("Enter")
        expect(page.locator("#status")).to_contain_text("Camera linda")
        page.close()


def test_the_server_hands_out_no_files(app):
    with httpx.Client(base_url=app.url, trust_env=False) as client:
        (path,) = client.post("gradio_api/upload", files={"files": ("a.csv", b"text\nx\n")}).json()
        for route in (f"gradio_api/file={path}", f"gradio_api/file={__file__}", "download/x"):
            assert client.get(route).status_code == 404
        for named in (__file__, f"{app.url}config"):
            file = {"path": named, "meta": {"_type": "gradio.FileData"}}
            event = {"data": [None, file], "fn_index": 2, "session_hash": "a"}
            assert client.post("gradio_api/queue/join", json=event).status_code == 400
        assert client.get("", headers={"Host": "reviews.example"}).status_code == 400
        assert client.get("config").json()["analytics_enabled"] is False
