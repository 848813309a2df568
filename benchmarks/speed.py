"""Speed beside the peers: python -m benchmarks.speed DATA WORK [--model DIR]... [--plot FILE]

All read the same distinct texts, tokenising included, in turns. It needs the `peers` extra, Linux
and an idle machine. WORK keeps the ONNX exports. --plot adds the cross-encoder.
"""

import argparse
import multiprocessing
import re
import time
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import peers
from benchmarks.matmul_limit import int8_limit
from benchmarks.peers import ONNX, ONNX_INT8, OURS, TORCH, ZERO_SHOT
from benchmarks.publishing import publish
from tf_nli.encoders import find_source
from tf_nli.encoders.pretrained import Pretrained
from tf_nli.parallel import cores

ZERO_SHOT_SHARE = 32  # It reads one text in this many.
_reader: peers.Reader


def _start(name: str, work: Path) -> None:
    global _reader
    _reader = peers.reader(name, work)


def _read(texts: list[str]) -> tuple[float, Any, float]:
    """Texts a second, the result, and the process's peak resident memory in GB."""
    started = time.perf_counter()
    result = _reader(texts)
    rate = len(texts) / (time.perf_counter() - started)
    peak = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    return rate, result, int(peak) * 1024 / 1e9


def _process() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def machine() -> str:
    info = Path("/proc/cpuinfo").read_text()
    name = "".join(re.findall(r"model name\s*: (.*)", info)[:1])
    return f"{name}, {cores()} cores, {'with' if 'vnni' in info else 'without'} VNNI"


def operations_a_text(texts: list[str]) -> float:
    """MiniLM's multiplications and additions, in the dense layers alone."""
    minilm = Pretrained(find_source("minilm"))
    shape, tokens = minilm.architecture, sum(map(len, minilm.tokenizer(texts))) / len(texts)
    return tokens * shape.depth * 2 * shape.width * (4 * shape.width + 2 * shape.inner_width)


def race(
    title: str,
    workers: Mapping[str, ProcessPoolExecutor],
    texts: list[str],
    rows: int,
    args: argparse.Namespace,
) -> dict[str, float]:
    """Publishes a table, and returns the median rates. `texts` are the passages of `rows` rows."""
    runs: dict[str, list[Any]] = {name: [] for name in workers}
    limit = 0.0
    for _ in range(args.rounds):
        limit = max(limit, int8_limit(args.work))
        for name, worker in workers.items():
            time.sleep(0.3)  # The last one's threads spin for a while.
            step = ZERO_SHOT_SHARE if name == ZERO_SHOT else 1
            runs[name].append(worker.submit(_read, texts[::step]).result())
    each = rows / len(texts)
    rates = {name: each * np.array([run[0] for run in found]) for name, found in runs.items()}
    share = operations_a_text(texts) / each / limit
    lines = [
        [
            *(f"`{name}`" if name in (OURS, "fast") else name, f"{np.median(found):,.0f}"),
            *(f"{np.median(found / rates[ONNX_INT8]):.2f}", f"{runs[name][-1][2]:.1f}"),
            f"{np.median(found) * share:.0%}" if name in (OURS, ONNX_INT8) else "",
        ]
        for name, found in rates.items()
    ]
    header = title, "a second", f"times {ONNX_INT8}", "peak GB", f"of {limit / 1e9:,.0f} GOP/s"
    publish(title, header, lines, not args.model)
    return {name: float(np.median(found)) for name, found in rates.items()}


def main() -> None:
    # Not above, where every worker would import them and count their memory.
    from benchmarks.review_sets import SAMPLE, absita_task
    from benchmarks.speed_plot import plot
    from recipes.data_files import column, sentences

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--sentences", type=int, default=1000)
    parser.add_argument("--reviews", type=int, default=150)
    parser.add_argument("--model", action="append", default=[], help="a saved model to add")
    parser.add_argument("--plot", type=Path, help="draw quality against speed in this file")
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    if not (args.work / "int8.onnx").exists():
        with _process() as exporter:
            exporter.submit(peers.export_onnx, args.work).result()
    absita = absita_task(args.data, "absita", "report")
    short = list(dict.fromkeys(absita.sample(args.sentences).texts))
    whole = list(dict.fromkeys(column(args.data / "reviews/products_it.tsv.gz", "text")))
    whole = whole[:: len(whole) // args.reviews]
    passages = list(dict.fromkeys(passage for text in whole for passage in sentences(text)))
    names = [OURS, "fast", *args.model, peers.OURS_FLOAT32, ONNX_INT8, ONNX, TORCH]
    workers = {name: _process() for name in names + [ZERO_SHOT] * bool(args.plot)}
    for name, worker in workers.items():
        worker.submit(_start, name, args.work).result()
        worker.submit(_read, short[: 8 if name == ZERO_SHOT else 64]).result()
    print(machine())
    rates = race("sentences", workers, short, len(short), args)
    race("whole reviews", workers, passages, len(whole), args)
    if args.plot:
        task = absita.sample(SAMPLE)
        texts = [*task.texts, *task.gold]
        encoders = (TORCH, ONNX, ONNX_INT8)
        vectors = {name: workers[name].submit(_read, texts).result()[1] for name in encoders}
        plot(task, rates, vectors, ["reviews", "fast", "nli", *args.model], args.plot)
    for worker in workers.values():
        worker.shutdown()


if __name__ == "__main__":
    main()
