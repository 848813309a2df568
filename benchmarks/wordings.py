"""Questions as people put them: python -m benchmarks.wordings DATA [--model NAME] [--half HALF]

Prints how ways of joining three wordings compare, how bare topics do, and how well the
probabilities are calibrated.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import special

import tf_nli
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


def joinings(model: tf_nli.Model, tasks: list[Task]) -> Iterator[str]:
    first, each = tasks[0], np.stack([task.answered(model) for task in tasks])
    yield from (f"{task.name}: {task.figures(p)}" for task, p in zip(tasks, each, strict=True))
    queries = {wordings[0]: wordings for wordings in zip(*(t.gold for t in tasks), strict=True)}
    for combine in ("mean", "vote"):
        answers = model.index(first.texts).query(queries, combine)
        yield f"{combine}: {first.figures(np.stack([answers.probabilities(q) for q in queries]))}"
    yield f"plain mean: {first.figures(each.mean(0))}"
    yield f"mean of logits: {first.figures(special.softmax(np.log(each + 1e-9).mean(0), -1))}"
    surest = np.take_along_axis(each, each[..., ENTAILMENT].argmax(0)[None, ..., None], 0)[0]
    yield f"the wording that entails most: {first.figures(surest)}"


def topics(model: tf_nli.Model, data: Path, half: str) -> Iterator[str]:
    rows = load_absita(data / "absita/absita_2018_training.csv").half(half)
    for form in ("{}", "Parlo di {}"):
        gold = {form.format(word): rows.flags(f"{name}_presence") for name, word in TOPICS.items()}
        task = Task(form, list(rows.texts), gold)
        yield f"topics as '{form}': {task.figures(task.answered(model))}"


def calibration(model: tf_nli.Model, task: Task) -> str:
    """Each band's mean P(entailment) and true share, then the expected calibration error."""
    said, true = task.answered(model)[..., ENTAILMENT], np.stack(list(task.gold.values()))
    bands = np.digitize(said, BINS)
    inside = [bands == band for band in np.unique(bands)]
    cells = [f"{100 * said[b].mean():.0f}: {100 * true[b].mean():.0f}" for b in inside]
    error = sum(b.mean() * abs(said[b].mean() - true[b].mean()) for b in inside)
    return f"| {task.name} | {' | '.join(cells)} | {100 * error:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="reviews")
    parser.add_argument("--half", choices=("development", "report"), default="report")
    args = parser.parse_args()
    model, tasks = tf_nli.load(args.model), absita_tasks(args.data, args.half)
    print(*joinings(model, tasks), *topics(model, args.data, args.half), sep="\n")
    for task in [*tasks[:2], *opinion_tasks(args.data)]:
        print(calibration(model, task))


if __name__ == "__main__":
    main()
