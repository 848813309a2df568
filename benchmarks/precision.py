"""What int8 changes: python -m benchmarks.precision DATA [--model NAME]

Exports are float32. For the shuffle, the first rows of each set are encoded again in another order.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import tf_nli
from benchmarks.feedback_suite import feedback_tasks
from benchmarks.publishing import publish
from benchmarks.review_sets import Task, absita_task
from tf_nli.classes import ENTAILMENT
from tf_nli.interfaces import Floats

SHUFFLED = 300


def shuffled(task: Task, model: tf_nli.Model, found: Floats) -> tuple[int, int]:
    """How many labels change, and of how many."""
    order = np.random.default_rng(0).permutation(min(SHUFFLED, len(task.texts)))
    with tempfile.TemporaryDirectory() as index:
        answers = model.index([task.texts[row] for row in order], index=index).query([*task.gold])
    again = np.stack([answers.probabilities(name) for name in answers.names]).argmax(2)
    return int((again != found[:, order].argmax(2)).sum()), again.size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="reviews")
    args = parser.parse_args()
    models = [tf_nli.load(args.model, precision=precision) for precision in ("float32", "int8")]
    rows = []
    for name, tasks in (
        ("the feedback suite", list(feedback_tasks(args.data, "report"))),
        ("ABSITA", [absita_task(args.data, "absita", "report")]),
    ):
        scores, counts = [], np.zeros(4)
        for task in tasks:
            exact, rounded = found = [task.answered(model) for model in models]
            scores.append([task.mean_precision(p[..., ENTAILMENT]) for p in found])
            differ = exact.argmax(2) != rounded.argmax(2)
            counts += [differ.sum(), differ.size, *shuffled(task, models[1], rounded)]
        cells = [f"{score:.2f}" for score in np.mean(scores, axis=0)]
        cells += [f"{share:.2%}" for share in counts[::2] / counts[1::2]]
        rows.append([name, *cells])
    header = "set", "mAP, float32", "mAP, int8", "labels that differ", "changed by a shuffle"
    publish("precision", header, rows, args.model == "reviews")


if __name__ == "__main__":
    main()
