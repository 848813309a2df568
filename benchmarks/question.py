"""Indexing 100,000 real passages, and a new question on them, beside an earlier release.

    python -m benchmarks.question DATA WORK [--earlier CHECKOUT] [--stand-in]

Memory is the peak resident set, mapped files included (Linux only). The earlier release's index,
and ours with --stand-in, holds random vectors, which make no difference to a question's time.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

import tf_nli
from benchmarks.publishing import publish_wait
from recipes.data_files import column, sentences

BOTH_INDEX = 5000  # Rows that the earlier release really encodes too, since it is slow.
# Each of these runs in either release.
COMMAND = """
import atexit, sys
from pathlib import Path
from tf_nli.cli import main
atexit.register(lambda: print(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]))
sys.exit(main(sys.argv[1:]))
"""
STAND_IN = """
import numpy as np, tf_nli
def vectors(count):
    return np.random.default_rng(0).standard_normal((count, 384), np.float32)
tf_nli.Model.encode = lambda _, texts: vectors(len(texts))
tf_nli.Model.encode_clauses = lambda _, found: vectors(sum(len(p) + (len(p) > 1) for p in found))
"""
RUNNING = """
import sys, time, pandas as pd, tf_nli
corpus = tf_nli.load().index(pd.read_csv(sys.argv[1])["text"], index=sys.argv[2])
seconds = []
for number in range(5):
    started = time.perf_counter()
    corpus.query(f"Ho pagato {number} euro di troppo")
    seconds.append(time.perf_counter() - started)
print(sorted(seconds)[2])
"""


def run(checkout: Path, program: str, *arguments: object) -> tuple[float, float]:
    """The seconds that it takes, and the last number that it prints."""
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-P", "-c", program, *map(str, arguments)],
        env=os.environ | {"PYTHONPATH": str(checkout)},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stderr)
    return time.perf_counter() - started, float(done.stdout.split()[-1])


def real_passages(data: Path, count: int) -> list[str]:
    found: dict[str, None] = {}
    for name in ("products_it", "shops_and_apps_it", "mixed_en"):
        for text in column(data / f"reviews/{name}.tsv.gz", "text"):
            found |= dict.fromkeys(sentences(text))
            if len(found) >= count:
                return list(found)[:count]
    sys.exit(f"DATA has only {len(found):,} distinct passages")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--earlier", type=Path, help="a checkout of another release")
    parser.add_argument("--stand-in", action="store_true", help="do not time our encoding")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    source, answers = args.work / "rows.csv", args.work / "answers.csv"
    pd.DataFrame({"text": real_passages(args.data, args.rows)}).to_csv(source, index_label="id")
    tf_nli.load().encode("")  # The download and the conversion happen once, off the clock.
    releases = {"this release": Path(tf_nli.__file__).parents[1]}
    releases |= {"the earlier one": args.earlier} if args.earlier else {}
    indexes = {name: args.work / f"index-{number}" for number, name in enumerate(releases)}
    for name, checkout in releases.items():
        shutil.rmtree(indexes[name], ignore_errors=True)
        real = checkout != args.earlier and not args.stand_in
        program = COMMAND if real else STAND_IN + COMMAND
        seconds, peak = run(checkout, program, "index", source, "--index", indexes[name])
        if real:
            result = f"{seconds:.0f} s in {peak * 1024e-9:.2f} GB"
            publish_wait(f"Indexing {args.rows:,} real sentences", "question", result)
    if args.earlier and not args.stand_in:
        some, shorter = args.work / "some.csv", args.work / "index-some"
        pd.read_csv(source).sample(BOTH_INDEX, random_state=0).to_csv(some, index=False)
        took = []
        for checkout in releases.values():
            shutil.rmtree(shorter, ignore_errors=True)
            took.append(run(checkout, COMMAND, "index", some, "--index", shorter)[0])
        result = "{:.0f} s; release 0.1.0 takes {:.0f}".format(*took)
        publish_wait(f"Indexing {BOTH_INDEX:,} of them", "question", result)
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in releases}
    for number in range(args.rounds):
        for name, checkout in releases.items():
            asked = ["-q", f"Ho aspettato {number} ore", "--index", indexes[name], "-o", answers]
            answers.unlink(missing_ok=True)
            shell = run(checkout, COMMAND, "query", source, *asked)[0]
            times[name].append((shell, run(checkout, RUNNING, source, indexes[name])[1]))
    medians = [map(statistics.median, zip(*found, strict=True)) for found in times.values()]
    places = "from the shell, to a written CSV", "in a running process"
    for place, ours, *theirs in zip(places, *medians, strict=True):
        result = f"{ours:.2f} s" + "".join(f"; release 0.1.0 takes {each:.2f}" for each in theirs)
        publish_wait(f"A new question on {args.rows:,} sentences, {place}", "question", result)


if __name__ == "__main__":
    main()
