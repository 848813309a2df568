import shutil
import threading

import pytest

from tests.fakes import WordModel

pytest.importorskip("gradio", reason="the app extra is not installed")


class GatedModel(WordModel):
    """Holds back any large batch while `gate` is shut."""

    def __init__(self):
        super().__init__()
        self.gate = threading.Event()
        self.gate.set()

    def encode(self, texts):
        if len(texts) > 200:
            assert self.gate.wait(60)
        return super().encode(texts)


@pytest.fixture(scope="module")
def model():
    return GatedModel()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
