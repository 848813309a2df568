"""Time and memory of `tf-nli query` as a file grows, and the cost of 100,000 whole reviews.

    python -m benchmarks.scale DATA_FOLDER QUERIES.yaml --stand-in

Each size runs in a fresh process on an empty index, from start to the written output. Its rows
are passages of the product reviews, numbered to make them distinct. Memory is the peak of the
process's anonymous memory, which leaves out mapped files, sampled from outside (Linux only).
"""

import argparse
import multiprocessing
import sys
import tempfile
import time
from collections.abc import Sequence
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd
import psutil

from tf_nli import api, cli
from tf_nli.index import vectors as index
from tf_nli.interfaces import Floats
from tf_nli.passages.sentences import split
from tf_nli.questions.files import read_queries
from tf_nli.tables import ReadOptions, read_table

WHOLE_REVIEWS = 100_000


class StandIn:
    """The real model, head and hypotheses, with random vectors for the passages."""

    fingerprint = "0" * 64

    def __init__(self, model: Any) -> None:
        self._model = model
        self._random = np.random.default_rng(0)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._model, name)

    def encode(self, texts: Sequence[str]) -> Floats:
        if len(texts) == 1:
            return self._model.encode(texts)
        return self._random.standard_normal((len(texts), self.dimension), np.float32)


def run_command(argv: list[str], stand_in: bool) -> None:
    load = api.load
    with mock.patch.object(api, "load", lambda n: StandIn(load(n)) if stand_in else load(n)):
        sys.exit(cli.main(argv))


def measure(argv: list[str], stand_in: bool) -> tuple[float, int]:
    """Seconds and peak bytes."""
    child = multiprocessing.get_context("spawn").Process(target=run_command, args=(argv, stand_in))
    started, peak = time.perf_counter(), 0
    child.start()
    watched = psutil.Process(child.pid)
    while child.is_alive():
        memory = watched.memory_info()
        peak = max(peak, memory.rss - memory.shared)
        child.join(0.02)
    if child.exitcode:
        sys.exit(f"tf-nli query ended with status {child.exitcode}")
    return time.perf_counter() - started, peak


def product_passages(data: Path) -> tuple[list[str], int]:
    """The product reviews' distinct passages, and how many reviews they come from."""
    path = data / "reviews" / "products_it.tsv.gz"
    # Repeated reviews would make a review look cheaper than it is.
    reviews = dict.fromkeys(read_table(path, ReadOptions(quoting=False)).texts("text"))
    return list(dict.fromkeys(text[a:b] for text in reviews for a, b in split(text))), len(reviews)


def write_rows(passages: list[str], count: int, path: Path) -> None:
    stems = (passage.rstrip(".!?… ") for passage in passages)
    single = [stem for stem in stems if len(split(f"{stem} ({count})")) == 1]
    texts = [f"{stem} ({row})" for row, stem in enumerate(islice(cycle(single), count))]
    pd.DataFrame({"text": texts}).to_csv(path, index_label="id")


def growth(args: argparse.Namespace, passages: list[str]) -> None:
    vectors = "stand-in" if args.stand_in else "real"
    print(f"{len(read_queries(args.queries))} queries, {vectors} vectors, {args.format} output.\n")
    print("| rows | seconds | µs a row | peak memory, GB | index, GB | output, GB |")
    print("|---" * 6 + "|")
    for count in args.rows:
        with tempfile.TemporaryDirectory() as name:
            source, output = Path(name, "rows.csv"), Path(name, f"answers.{args.format}")
            write_rows(passages, count, source)
            argv = ["query", source, "--queries", args.queries, "--model", args.model]
            argv += ["--index", name, "-o", output]
            seconds, peak = measure(list(map(str, argv)), args.stand_in)
            sizes = peak, sum(usage.bytes for usage in index.describe(name)), output.stat().st_size
        gigabytes = " | ".join(f"{size / 1e9:.2f}" for size in sizes)
        print(f"| {count:,} | {seconds:.1f} | {1e6 * seconds / count:.0f} | {gigabytes} |")


def whole_reviews(args: argparse.Namespace, passages: list[str], reviews: int) -> None:
    random = np.random.default_rng(0)
    sample = [passages[i] for i in random.permutation(len(passages))[: args.sample]]
    model = api.load(args.model)
    model.compare(model.encode(sample[:64]), hypothesis := model.encode(sample[:1])[0])  # Warm up.
    with tempfile.TemporaryDirectory() as name:
        started = time.perf_counter()
        vectors = index.Index(model, name).add(sample)[:]
        encoding = (time.perf_counter() - started) / len(sample)
        size = sum(usage.bytes for usage in index.describe(name)) / len(sample)
    started = time.perf_counter()
    model.compare(vectors, hypothesis)
    scoring = (time.perf_counter() - started) / len(sample)
    total = WHOLE_REVIEWS * len(passages) / reviews
    print(
        f"\n{reviews:,} product reviews have {len(passages):,} distinct passages. A random "
        f"{len(sample):,} of those were indexed at {1 / encoding:.0f} a second. At that rate "
        f"{WHOLE_REVIEWS:,} reviews ({total:,.0f} passages) take {total * encoding / 60:.0f} "
        f"minutes and {total * size / 1e9:.2f} GB to index, then {total * scoring:.1f} s a wording."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("queries", type=Path)
    parser.add_argument("--model", default="reviews")
    parser.add_argument("--rows", type=int, nargs="*", default=[100_000, 1_000_000])
    parser.add_argument("--stand-in", action="store_true", help="random vectors for the rows")
    parser.add_argument("--format", default="csv", choices=("csv", "parquet", "jsonl"))
    parser.add_argument("--sample", type=int, default=3000, help="passages to encode; 0 for none")
    args = parser.parse_args()

    passages, reviews = product_passages(args.data)
    if args.rows:
        growth(args, passages)
    if args.sample:
        whole_reviews(args, passages, reviews)


if __name__ == "__main__":
    main()
