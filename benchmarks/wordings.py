"""Questions as people put them: python -m benchmarks.wordings DATA [--model NAME] [--half HALF]

Prints how ways of joining three wordings compare, how bare topics do, and how well the
probabilities are calibrated.
"""

import argparse
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

import tf_nli
from benchmarks.publishing import publish
from benchmarks.review_sets import Task, absita_tasks, opinion_tasks
from tf_nli.classes import ENTAILMENT
from tf_nli.datasets import load_absita

TOPICS = {
    "cleanliness": "pulizia",
    "comfort": "comfort",
    "amenities": "servizi",
    "staff": "personale",
    "value": "prezzo",
    "wifi": "wifi",
    "location": "posizione",
}
BINS = (0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1.001)


def joinings(model: tf_nli.Model, tasks: list[Task]) -> Iterator[tuple[str, str]]:
    first = tasks[0]
    queries = {wordings[0]: wordings for wordings in zip(*(t.gold for t in tasks), strict=True)}
    for combine in ("mean", "vote"):
        answers = model.index(first.texts).query(queries, combine)
        found = np.stack([answers.probabilities(name) for name in queries])
        yield f"Three wordings, by `{combine}`", first.figures(found)
    plain = np.mean([task.answered(model) for task in tasks], 0)
    yield "Three wordings, by a plain mean", first.figures(plain)


def topics(model: tf_nli.Model, data: Path, half: str) -> Iterator[tuple[str, str]]:
    rows = load_absita(data / "absita/absita_2018_training.csv").half(half)
    for form in ("{}", "Parlo di {}"):
        gold = {form.format(word): rows.flags(f"{name}_presence") for name, word in TOPICS.items()}
        task = Task(form, list(rows.texts), gold)
        yield f'Seven topics, as "{form.format("pulizia")}"', task.figures(task.answered(model))


def calibration(model: tf_nli.Model, task: Task) -> list[str]:
    """Each band's true share, then the expected calibration error."""
    said, true = task.answered(model)[..., ENTAILMENT], np.stack(list(task.gold.values()))
    inside = [(low <= said) & (said < high) for low, high in pairwise(BINS)]
    cells = [f"{100 * true[b].mean():.0f}" if b.any() else "" for b in inside]
    error = sum(b.mean() * abs(said[b].mean() - true[b].mean()) for b in inside if b.any())
    return [task.name, *cells, f"{100 * error:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="reviews")
    parser.add_argument("--half", choices=("development", "report"), default="report")
    args = parser.parse_args()
    model, tasks = tf_nli.load(args.model), absita_tasks(args.data, args.half)
    write = (args.model, args.half) == ("reviews", "report")
    rows = [*joinings(model, tasks), *topics(model, args.data, args.half)]
    publish("wordings", ("question", "mAP / F1"), rows, write)
    bands = [f"{100 * low:.0f} to {100 * high:.0f}" for low, high in pairwise(BINS)]
    found = [calibration(model, task) for task in [*tasks[:2], *opinion_tasks(args.data)]]
    publish("calibration", ["set", *bands, "error"], found, write)


if __name__ == "__main__":
    main()
