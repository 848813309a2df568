"""Quality on unfamiliar feedback: python -m benchmarks.feedback DATA [--model NAME]... [--peers]

Prints mAP / F1 / counts off / error for each set of the feedback suite. A count is off when it is
over twice or under half the true one, each plus 0.5. The error is the mean distance between the
share shown and the true share, in points. With --peers, every column is scored on a sample, beside
the cross-encoders, which read each review's first 256 tokens. A run on the presets, with
--checkout and the report rows, writes its table in the docs.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, f1_score

import tf_nli
from benchmarks.feedback_suite import ROWS, feedback_tasks
from benchmarks.publishing import publish
from benchmarks.review_sets import CROSS_ENCODER, Task, pretrained
from tf_nli.classes import CLASSES, ENTAILMENT
from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats
from tf_nli.passages.layout import Layout
from tf_nli.scoring.numpy_ops import Segments
from tf_nli.scoring.sharpening import unit

ZERO_SHOT = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
MATCHES_EACH, SAMPLE = 4, 50  # A sample has that many matches of each statement, then random rows.


class Figures(NamedTuple):
    precision: float
    f1: float
    off: int
    statements: int
    error: float

    def __str__(self) -> str:
        counted = f" / {self.f1:.1f} / {self.off} of {self.statements} / {self.error:.1f}"
        return f"{self.precision:.1f}" + ("" if np.isnan(self.f1) else counted)


def figures(task: Task, scores: Floats) -> Figures:
    """From (statements, texts, classes) probabilities, or from a ranking with no classes."""
    gold = np.stack(list(task.gold.values()))
    ranks = scores[..., ENTAILMENT] if scores.ndim == 3 else scores
    precision = 100 * np.mean(
        [average_precision_score(g, r) for g, r in zip(gold, ranks, strict=True) if g.any()]
    )
    if scores.ndim == 2:
        return Figures(float(precision), np.nan, 0, len(gold), np.nan)
    said = scores.argmax(2) == ENTAILMENT
    off = np.abs(np.log2((said.sum(1) + 0.5) / (gold.sum(1) + 0.5))) > 1
    error = 100 * np.abs(said.mean(1) - gold.mean(1)).mean()
    f1 = 100 * f1_score(gold.ravel(), said.ravel())
    return Figures(float(precision), f1, int(off.sum()), len(gold), error)


def overall(each: list[Figures]) -> Figures:
    """Means over the sets, but for the counts."""
    precision, f1, _, _, error = np.mean(each, 0)
    return Figures(precision, f1, sum(f.off for f in each), sum(f.statements for f in each), error)


def enriched(task: Task) -> Task:
    order = np.random.default_rng(0).permutation(len(task.texts))
    chosen = [row for gold in task.gold.values() for row in order[gold[order]][:MATCHES_EACH]]
    rows = list(dict.fromkeys([*chosen, *order]))[:SAMPLE]
    gold = {statement: flags[rows] for statement, flags in task.gold.items()}
    return replace(task, texts=[task.texts[row] for row in rows], gold=gold)


def by_cosine(encoder: Any, task: Task) -> Floats:
    """Each review's nearest sentence."""
    layout = Layout([(task.texts, "text")])
    vectors = np.r_[unit(Index(encoder).add(layout.distinct)[:]), np.zeros((1, encoder.dimension))]
    cosines = np.zeros((len(task.gold), len(task.texts)), np.float32)
    each = vectors[layout.vector_of] @ unit(encoder.encode(list(task.gold))).T
    cosines[:, layout.rows] = Segments(layout.counts).max(each).T
    return cosines


def by_checkout(checkout: Path, task: Task) -> Floats:
    """What `tf-nli query` gives in another release's checkout."""
    with tempfile.TemporaryDirectory() as folder:
        reviews, answers = Path(folder, "reviews.parquet"), Path(folder, "answers.parquet")
        pd.DataFrame({"text": task.texts}).to_parquet(reviews)
        asked = [part for statement in task.gold for part in ("-q", statement)]
        command = [sys.executable, "-m", "tf_nli", "query", reviews, *asked, "-o", answers]
        subprocess.run(list(map(str, command)), cwd=checkout, check=True, capture_output=True)
        frame = pd.read_parquet(answers)
    return np.stack([frame[[f"{s}:{name}" for name in CLASSES]].to_numpy() for s in task.gold])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append")
    parser.add_argument("--checkout", type=Path, help="of another release, to set beside")
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("--zero-shot", action="store_true", help=f"add the peer {ZERO_SHOT}")
    parser.add_argument("--rows", choices=list(ROWS), default="report")
    args = parser.parse_args()
    readers: dict[str, Callable[[Task], Floats]] = {
        f"`{name}`": partial(Task.answered, model=tf_nli.load(name))
        for name in args.model or ["reviews", "fast"][: 2 - args.peers]
    }
    if args.checkout:
        readers["release 0.1.0"] = partial(by_checkout, args.checkout)
    readers["cosine"] = partial(by_cosine, pretrained())
    if args.peers:
        from benchmarks.cross_encoders import Peer

        readers["mDeBERTa"] = partial(Task.crossed, peer=Peer(CROSS_ENCODER))
        if args.zero_shot:
            readers["DeBERTa zero-shot"] = partial(Task.crossed, peer=Peer(ZERO_SHOT))
    tasks = [enriched(t) if args.peers else t for t in feedback_tasks(args.data, args.rows)]
    columns = [[figures(t, np.nan_to_num(read(t))) for t in tasks] for read in readers.values()]
    rows: list[list[Any]]
    rows = [[t.name, f"{len(t.texts):,}", *row] for t, *row in zip(tasks, *columns, strict=True)]
    rows.append(["**all**", "", *map(overall, columns)])
    if args.peers:  # A sample that is enriched in matches says nothing of counts.
        rows = [[row[0], *(f"{cell.precision:.1f}" for cell in row[2:])] for row in rows]
    header = ["set", *["rows"] * (not args.peers), *readers]
    write = bool(args.checkout) and not args.model and args.rows == "report"
    publish("peers" if args.peers else "suite", header, rows, write)


if __name__ == "__main__":
    main()
