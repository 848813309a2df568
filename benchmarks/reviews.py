"""Review quality: python -m benchmarks.reviews DATA [--model NAME]... [--cross-encoder]

Prints mAP / F1 on ABSITA and on the two English opinion sets. The cosine is between the pretrained
MiniLM's vectors of whole sentences. With --cross-encoder, every column is scored on a sample.
"""

import argparse
from pathlib import Path

import numpy as np

import tf_nli
from benchmarks.review_sets import (
    CROSS_ENCODER,
    SAMPLE,
    Task,
    absita_task,
    absita_tasks,
    opinion_tasks,
)
from tf_nli.distillation.cross_encoder import CrossEncoder
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.index.vectors import Index


def by_cosine(task: Task, runner: Runner) -> str:
    u = Index(runner).add(task.texts)[:]
    u /= np.linalg.norm(u, axis=1, keepdims=True)
    return f"{task.mean_precision([u @ v for v in runner.encode(list(task.gold))]):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append")
    parser.add_argument("--cross-encoder", action="store_true")
    parser.add_argument("--half", choices=("development", "report"), default="report")
    args = parser.parse_args()
    plain = Runner(load_encoder(find_source("minilm")))
    models = [tf_nli.load(name) for name in args.model or ["reviews"]]
    peers = [CrossEncoder(CROSS_ENCODER)] if args.cross_encoder else []
    if peers:
        whole = [absita_task(args.data, "absita", args.half), *opinion_tasks(args.data)]
        tasks = [task.sample(SAMPLE) for task in whole]
    else:
        tasks = [*absita_tasks(args.data, args.half), *opinion_tasks(args.data)]
    names = ["set", "rows", "cosine", *(m.name for m in models), *("cross-encoder" for _ in peers)]
    print("|", " | ".join(names), "|\n" + "|---" * len(names) + "|")
    for task in tasks:
        cells = [task.name, f"{len(task.texts):,}", by_cosine(task, plain)]
        cells += [task.figures(task.answered(model)) for model in models]
        print(
            "|",
            " | ".join([*cells, *(task.figures(task.crossed(p)) for p in peers)]),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main()
