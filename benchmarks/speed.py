"""Speed beside the peers: python -m benchmarks.speed DATA WORK [--model DIR]... [--plot FILE]

All read the same distinct texts, tokenising included, in turns. It needs the `peers` extra, Linux
and an idle machine. WORK keeps the ONNX exports.
"""

import argparse
import multiprocessing
import resource
import tempfile
import time
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import peers
from benchmarks.peers import ONNX_INT8, OURS, TORCH, ZERO_SHOT
from benchmarks.question import ROWS, time_questions
from benchmarks.review_sets import SAMPLE, absita_task
from benchmarks.speed_plot import plot
from tf_nli.encoders import find_source
from tf_nli.encoders.pretrained import Pretrained
from tf_nli.tables import ReadOptions, read_table

WHOLE_REVIEWS = 200
ZERO_SHOT_SHARE = 8  # It reads one text in this many.
_reader: peers.Reader


def _start(name: str, work: Path) -> None:
    global _reader
    _reader = peers.reader(name, work)


def _read(texts: list[str]) -> tuple[float, Any, float]:
    """Texts a second, the result, and the process's peak memory in GB."""
    started = time.perf_counter()
    result = _reader(texts)
    rate = len(texts) / (time.perf_counter() - started)
    return rate, result, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9


def _process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def matmul_limit() -> float:
    """The best float32 rate of several large products, in FLOP a second."""
    a, seconds = np.random.default_rng(0).random((2048, 2048), np.float32), []
    for _ in range(10):
        started = time.perf_counter()
        a @ a
        seconds.append(time.perf_counter() - started)
    return 2 * len(a) ** 3 / min(seconds)


def flop_a_text(texts: list[str]) -> float:
    """In the dense layers alone, with no padding."""
    minilm = Pretrained(find_source("minilm"))
    shape, tokens = minilm.architecture, sum(map(len, minilm.tokenizer(texts))) / len(texts)
    return tokens * shape.depth * 2 * shape.width * (4 * shape.width + 2 * shape.inner_width)


def race(
    title: str, workers: Mapping[str, ProcessPoolExecutor], texts: list[str], rounds: int
) -> dict[str, float]:
    """Prints a table, and returns the median rates."""
    runs: dict[str, list[Any]] = {name: [] for name in workers}
    limit = 0.0
    for _ in range(rounds):
        limit = max(limit, matmul_limit())
        for name, worker in workers.items():
            time.sleep(0.3)  # The last one's threads spin for a while.
            share = ZERO_SHOT_SHARE if name == ZERO_SHOT else 1
            runs[name].append(worker.submit(_read, texts[::share]).result())
    rates = {name: np.array([run[0] for run in found]) for name, found in runs.items()}
    print(f"\n| {title} | a second | tf-nli's ratio | peak GB | largest difference |")
    print("|---" * 5 + "|")
    for name, found in runs.items():
        same = name in (OURS, peers.ONNX, ONNX_INT8)
        gap = f"{np.abs(found[0][1] - runs[TORCH][0][1]).max():.0e}" if same else ""
        ratio = np.median(rates[OURS] / rates[name])
        print(
            f"| {name} | {np.median(rates[name]):.1f} | {ratio:.2f} | {found[-1][2]:.1f} | {gap} |"
        )
    used = np.median(rates[OURS]) * flop_a_text(texts) / limit
    print(f"\ntf-nli reaches {used:.0%} of the matmul limit, {limit / 1e9:.0f} GFLOP/s.")
    for name in sorted(rates.keys() - peers.READERS):
        print(f"{name} is {np.median(rates[name] / rates[ONNX_INT8]):.2f} times {ONNX_INT8}.")
    return {name: float(np.median(found)) for name, found in rates.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--model", action="append", default=[], help="a saved model to add")
    parser.add_argument("--plot", type=Path, help="draw quality against speed in this file")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    if not (args.work / "int8.onnx").exists():
        with _process() as exporter:
            exporter.submit(peers.export_onnx, args.work).result()
    task = absita_task(args.data, "absita", "report").sample(SAMPLE)
    products = read_table(args.data / "reviews/products_it.tsv.gz", ReadOptions(quoting=False))
    whole = list(dict.fromkeys(products.texts("text")))
    whole, sentences = whole[:: len(whole) // WHOLE_REVIEWS], list(dict.fromkeys(task.texts))
    workers = {name: _process() for name in (*peers.READERS, "fast", *args.model)}
    for name, worker in workers.items():
        worker.submit(_start, name, args.work).result()
        # Enough texts that tf-nli starts TensorFlow now, and not on the clock.
        worker.submit(_read, sentences[: 8 if name == ZERO_SHOT else 256]).result()
    rates = race("ABSITA sentences", workers, sentences, args.rounds)
    race("whole reviews", workers, whole, args.rounds)
    if args.plot:
        texts = [*task.texts, *task.gold]
        encoders = (TORCH, peers.ONNX, ONNX_INT8)
        vectors = {name: workers[name].submit(_read, texts).result()[1] for name in encoders}
        plot(task, rates, vectors, ["reviews", "fast", "nli", *args.model], args.plot)
    for worker in workers.values():
        worker.shutdown()
    with tempfile.TemporaryDirectory() as scratch:
        running, shell, start = time_questions(args.data, Path(scratch), args.rounds)
    times = ROWS / rates[ZERO_SHOT] / running
    print(
        f"\nA new question on {ROWS:,} rows: {running:.2f} s, {times:,.0f} times the {ZERO_SHOT}."
    )
    print(f"From the shell: {shell:.1f} s. {TORCH} starts and encodes a sentence in {start:.1f} s.")


if __name__ == "__main__":
    main()
