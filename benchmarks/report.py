"""Time and memory of `tf-nli report` on an indexed file: python -m benchmarks.report DATA

A sample of the product reviews is repeated to each size, with stars, dates and shops. Every passage
gets a number, so that all are distinct and each must be scored, as in a real file. Only to fill the
index quickly, a numbered passage is given its original's vector. Each size is timed twice: finding
the themes, and again with every review in the sheet of checks answered. It needs an idle machine.
Memory is the peak resident size, with the mapped index (Linux only).
"""

import argparse
import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import tf_nli
from benchmarks.publishing import publish_wait
from recipes.data_files import table
from tf_nli.interfaces import Floats
from tf_nli.passages.sentences import split

NUMBER = re.compile(r" n\d+\b")


class Unnumbered:
    """The model, which encodes all the numbered copies of a passage once."""

    def __init__(self, model: Any) -> None:
        self._model, self._known = model, dict[tuple[str, ...], Floats]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def encode(self, texts: Sequence[str]) -> Floats:
        return self.encode_clauses([[text] for text in texts])

    def encode_clauses(self, passages: Sequence[Sequence[str]]) -> Floats:
        keys = [tuple(NUMBER.sub("", clause) for clause in passage) for passage in passages]
        if new := [key for key in dict.fromkeys(keys) if key not in self._known]:
            model = self._model
            if model.reading.clauses:
                vectors = model.encode_clauses(new)
            else:
                vectors = model.encode([key[0] for key in new])
            ends = np.cumsum([len(key) + (len(key) > 1) for key in new])
            self._known |= zip(new, np.split(vectors, ends[:-1]), strict=True)
        return np.concatenate([self._known[key] for key in keys])


def numbered(text: str, number: int) -> str:
    passages = (text[start:end].rstrip(".!?… ") for start, end in split(text))
    return "\n".join(f"{passage} n{number}." for passage in passages)


def prepare(args: argparse.Namespace, size: int, folder: Path) -> None:
    sample = table(args.data / "reviews/products_it.tsv.gz").sample(args.sample, random_state=0)
    frame, random = sample.iloc[np.arange(size) % len(sample)].copy(), np.random.default_rng(0)
    frame["text"] = list(map(numbered, frame["text"], range(size)))
    frame["date"] = np.datetime64("2024-01-01") + random.integers(0, 730, size)
    frame["shop"] = [f"Shop {number}" for number in random.integers(0, 30, size)]
    frame.to_csv(folder / "reviews.csv", index=False)
    model = tf_nli.load(args.model)
    model.index(list(sample["text"][:50]), index=folder).themes()  # Encodes the bank.
    corpus = tf_nli.Corpus(Unnumbered(model), folder / "reviews.csv", index=folder)
    print(f"{size:,} reviews, {corpus.distinct:,} distinct passages", flush=True)


def timed(model: str, folder: Path) -> str:
    command = [sys.executable, "-m", "tf_nli", "report", f"{folder}/reviews.csv", "--model", model]
    command += ["--index", str(folder), "-o", f"{folder}/report.html"]
    started = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit("tf-nli report failed")
    return f"{time.perf_counter() - started:.0f} s in {usage.ru_maxrss * 1024e-9:.1f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="reviews")
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--sample", type=int, default=2000, help="the reviews that are repeated")
    args = parser.parse_args()
    for size in args.sizes:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            # Elsewhere, since a child's peak memory starts from its parent's.
            worker = multiprocessing.Process(target=prepare, args=(args, size, folder))
            worker.start()
            worker.join()
            first = timed(args.model, folder)
            sheet = pd.read_excel(path := folder / "report-checks.xlsx", engine="openpyxl")
            sheet["match"] = np.random.default_rng(0).choice(["yes", "no"], len(sheet))
            sheet.to_excel(path, index=False)
            result = f"{first}; {timed(args.model, folder)} once checked"
        what = f"A report on {size:,} indexed reviews, themes included"
        publish_wait(what, "report", result, args.model == "reviews")


if __name__ == "__main__":
    main()
