"""Review quality: python -m benchmarks.reviews DATA [--model NAME]...

Prints mAP / F1 on ABSITA and on the two English opinion sets. The cosine is between the pretrained
MiniLM's vectors of whole sentences.
"""

import argparse
from pathlib import Path

import tf_nli
from benchmarks.publishing import publish
from benchmarks.review_sets import Task, absita_tasks, opinion_tasks, pretrained
from tf_nli.index.vectors import Index
from tf_nli.scoring.sharpening import unit


def by_cosine(task: Task) -> str:
    u = unit(Index(pretrained()).add(task.texts)[:])
    return f"{task.mean_precision([u @ v for v in pretrained().encode(list(task.gold))]):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append")
    parser.add_argument("--half", choices=("development", "report"), default="report")
    args = parser.parse_args()
    models = {f"`{name}`": tf_nli.load(name) for name in args.model or ["reviews", "fast", "nli"]}
    rows = [
        [
            *(task.name, f"{len(task.texts):,}"),
            *(task.figures(task.answered(model)) for model in models.values()),
            by_cosine(task),
        ]
        for task in [*absita_tasks(args.data, args.half), *opinion_tasks(args.data)]
    ]
    write = not args.model and args.half == "report"
    publish("hotels", ["set", "sentences", *models, "cosine"], rows, write)


if __name__ == "__main__":
    main()
