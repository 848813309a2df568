import shutil
import socket
import threading
from contextlib import closing

import pytest

import tf_nli
from tests.fakes import WordModel

pytest.importorskip("starlette", reason="the app extra is not installed")


class GatedModel(WordModel):
    """Holds back any batch with the word "attesa" while `gate` is shut."""

    def __init__(self):
        super().__init__()
        self.gate = threading.Event()
        self.gate.set()

    def encode(self, texts):
        if any(text.endswith("attesa") for text in texts) and len(texts) > 100:
            assert self.gate.wait(120)
        return super().encode(texts)


@pytest.fixture(scope="session")
def model():
    return GatedModel()


@pytest.fixture(scope="session")
def serve(model):
    """Starts an app, on a port that no other test process will take."""

    def start(file=None, port=None, **settings):
        if port is None:
            with socket.create_server(("127.0.0.1", 0)) as free:
                port = free.getsockname()[1]
        return closing(tf_nli.App(file, model=model, port=port, **settings))

    return start


@pytest.fixture(scope="package")
def app(serve):
    with serve(upload_mb=1) as app:
        yield app


@pytest.fixture(scope="module")
def browser():
    """By module, since Playwright's event loop would get in the way of other packages' tests."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=150_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visitor(browser, app, tmp_path):
    """Opens the app as a new person. No script may fail, or fetch from anywhere else."""
    from tests.app.visitor import Visitor

    contexts, strays = [], []

    def arrive(url=app.url, locale="en-GB", **settings):
        contexts.append(context := browser.new_context(locale=locale, **settings))
        context.set_default_timeout(150_000)
        context.on("weberror", lambda error: strays.append(error.error))
        context.on("request", lambda r: r.url.startswith((url, "blob:")) or strays.append(r.url))
        return Visitor(context, url, tmp_path)

    yield arrive
    for context in contexts:
        context.close()
    assert not strays
