"""What a visitor waits for, in Chromium: python -m benchmarks.app DATA

First, from an upload of products_it to themes on screen, with an empty index. Then ten
visitors at once, with the peak memory of the server's process. Last, on `--rows`
one-sentence rows with a date, a rating and a group, from a key to the new share on screen. Those
rows have stand-in vectors, and no themes are sought in them. Needs the `app` and `dev` extras,
Chromium and an idle machine.
"""

import argparse
import re
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import Browser, Page, sync_playwright

import tf_nli
from benchmarks.publishing import publish_wait
from benchmarks.question import real_passages
from benchmarks.stand_in import StandIn
from recipes.data_files import column

SUBJECTS = ("La consegna", "La batteria", "La qualità", "La confezione", "L'assistenza", "La cover")
VISITORS_ROWS = 200
# Playwright's own waits poll ever more slowly, which would add to the time.
SHOWN = """([selector, text]) => new Promise(done => {
    const look = () => document.querySelector(selector)?.textContent.includes(text)
        ? requestAnimationFrame(done) : setTimeout(look, 10);
    look();
})"""


def seconds(page: Page, action: Callable[[], None], selector: str, text: str) -> float:
    started = time.perf_counter()
    action()
    page.evaluate(SHOWN, [selector, text])
    return round(time.perf_counter() - started, 2)


def first_themes(page: Page, file: Path) -> None:
    page.wait_for_selector("#welcome")
    spent = seconds(page, partial(page.set_input_files, "#picker", file), "#themes", "%")
    publish_wait(
        "In the app, from uploading 14,318 reviews to the first themes", "app", f"{spent:.0f} s"
    )


def ten_visitors(browser: Browser, url: str, reviews: list[str], folder: Path) -> None:
    """Each uploads reviews of her own at once, and must be shown no other's file."""
    pages, peak, started = [browser.new_page() for _ in range(10)], 0, time.perf_counter()
    for number, page in enumerate(pages):
        file = folder / f"visitor-{number}.csv"
        pd.DataFrame({"review": reviews[number :: len(pages)][:VISITORS_ROWS]}).to_csv(file)
        page.goto(url)
        page.wait_for_selector("#welcome")
        page.set_input_files("#picker", file)
    while not all("%" in page.inner_text("#themes") for page in pages):
        peak = max(peak, psutil.Process().memory_info().rss)
        time.sleep(0.5)
    for number, page in enumerate(pages):
        assert set(re.findall(r"visitor-(\d)", page.content())) == {str(number)}
        page.close()
    what = f"There, ten visitors at once, each with {VISITORS_ROWS} new reviews, to their themes"
    publish_wait(what, "app", f"{time.perf_counter() - started:.0f} s in {peak / 1e9:.1f} GB")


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
        result = f"{statistics.median(times):.2f} s, and {max(times):.2f} at most"
        publish_wait(f"There, {name} on {rows:,} indexed rows", "app", result)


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
    args = parser.parse_args()
    model = tf_nli.load()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with closing(tf_nli.App(model=model, index=folder)) as app, browser.new_page() as page:
            page.goto(app.url)
            first_themes(page, args.data / "reviews" / "products_it.tsv.gz")
        with closing(tf_nli.App(model=model, index=folder)) as app:
            reviews = column(args.data / "reviews/shops_and_apps_it.tsv.gz", "text")
            ten_visitors(browser, app.url, reviews, Path(folder))
        passages = [text.rstrip(".!?… ") for text in real_passages(args.data, args.rows)]
        write_rows(passages, args.rows, file := Path(folder, "rows.csv"))
        with closing(tf_nli.App(file, model=StandIn(model), index=folder)) as app:
            page = browser.new_page(locale="en-GB")
            page.set_default_timeout(600_000)
            page.route("**/api/themes", lambda route: route.fulfill(json=[]))
            page.goto(app.url)
            questions_and_checks(page, args.rows)


if __name__ == "__main__":
    main()
