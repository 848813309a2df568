"""What a visitor waits for, in Chromium: python -m benchmarks.app DATA

First, from an upload of products_it to themes on screen, with an empty index. Then, on `--rows`
one-sentence rows with a date, a rating and a group, from a key to the new share on screen. Those
rows have stand-in vectors, and no themes are sought in them. Needs the `app` and `dev` extras,
Chromium and an idle machine.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

import tf_nli
from benchmarks.scale import StandIn, product_passages
from tf_nli.interfaces import Floats
from tf_nli.presets import DEFAULT

SUBJECTS = ("La consegna", "La batteria", "La qualità", "La confezione", "L'assistenza", "La cover")
# Playwright's own waits poll ever more slowly, which would add to the time.
SHOWN = """([selector, text]) => new Promise(done => {
    const look = () => document.querySelector(selector)?.textContent.includes(text)
        ? requestAnimationFrame(done) : setTimeout(look, 10);
    look();
})"""


class StandInClauses(StandIn):
    def encode_clauses(self, passages: Sequence[Sequence[str]]) -> Floats:
        count = sum(len(clauses) + (len(clauses) > 1) for clauses in passages)
        return self._random.standard_normal((count, self.dimension), np.float32)


def seconds(page: Page, action: Callable[[], None], selector: str, text: str) -> float:
    started = time.perf_counter()
    action()
    page.evaluate(SHOWN, [selector, text])
    return round(time.perf_counter() - started, 2)


def first_themes(page: Page, file: Path) -> None:
    page.wait_for_selector("#welcome")
    spent = seconds(page, partial(page.set_input_files, "#picker", file), "#themes", "%")
    print(f"{file.name}: first themes after {spent} s ({page.inner_text('#base')})", flush=True)


def questions_and_checks(page: Page, rows: int) -> None:
    page.wait_for_selector("#search")
    page.wait_for_selector("#progress", state="hidden")
    asked, checked = [], []
    for subject in SUBJECTS:
        page.evaluate("location.hash = ''")
        page.fill("#question", f"{subject} è ottima")
        page.evaluate("document.querySelector('#figure').replaceChildren()")
        asked.append(seconds(page, partial(page.press, "#question", "Enter"), "#figure", "%"))
    page.click("#start-check")
    for count in range(1, 13):
        page.wait_for_selector("#check-review .text")
        answer = partial(page.keyboard.press, "yn"[count % 2])
        checked.append(seconds(page, answer, "#check-figure", f"checks: {count}"))
    for name, times in (("a new question", asked), ("a check", checked)):
        print(f"{rows:,} rows, {name}: median {statistics.median(times):.2f} s {times}")


def write_rows(passages: list[str], count: int, path: Path) -> None:
    rows = np.arange(count)
    columns = {
        "review": [f"{passages[row % len(passages)]} {row}" for row in rows],
        "date": np.datetime64("2024-01-01") + rows % 730,
        "stars": 1 + rows % 5,
        "shop": [f"Shop {row % 12}" for row in rows],
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--model", default=DEFAULT)
    args = parser.parse_args()
    model = tf_nli.load(args.model)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with closing(tf_nli.App(model=model, index=folder)) as app, browser.new_page() as page:
            page.goto(app.url)
            first_themes(page, args.data / "reviews" / "products_it.tsv.gz")
        passages = [text.rstrip(".!?… ") for text in product_passages(args.data)[0]]
        write_rows(passages, args.rows, file := Path(folder, "rows.csv"))
        with closing(tf_nli.App(file, model=StandInClauses(model), index=folder)) as app:
            page = browser.new_page(locale="en-GB")
            page.set_default_timeout(600_000)
            page.route("**/api/themes", lambda route: route.fulfill(json=[]))
            page.goto(app.url)
            questions_and_checks(page, args.rows)


if __name__ == "__main__":
    main()
