"""From Enter to a new question's answer on screen: python -m benchmarks.app DATA

The app runs in Chromium on this machine, with the real model and stand-in vectors for the rows,
which are one sentence each. Needs the `app` and `dev` extras, Chromium and an idle machine.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from playwright.sync_api import sync_playwright

import tf_nli
from benchmarks.scale import StandIn, product_passages, write_rows

SUBJECTS = ("La consegna", "La batteria", "La qualità", "La confezione", "L'assistenza", "La cover")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rows", type=int, default=100_000)
    args = parser.parse_args()
    model, seconds = StandIn(tf_nli.load()), []
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_rows(product_passages(args.data)[0], args.rows, file := Path(folder, "rows.csv"))
        with closing(tf_nli.App(file, model=model, index=folder)) as app:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            page = browser.new_page(locale="en-GB")
            page.set_default_timeout(600_000)
            page.goto(app.url)
            page.get_by_role("button", name="Read the reviews").click()
            for state in ("visible", "detached"):
                page.wait_for_selector("progress", state=state)
            for subject in SUBJECTS:
                page.fill("#question input", question := f"{subject} è ottima")
                started = time.perf_counter()
                page.press("#question input", "Enter")
                shown = "q => document.querySelector('#title')?.innerText.includes(q)"
                page.wait_for_function(shown, arg=question)
                seconds.append(round(time.perf_counter() - started, 2))
    print(f"{args.rows:,} rows: median {statistics.median(seconds):.2f} s {seconds}")


if __name__ == "__main__":
    main()
