"""What each part of the `reviews` recipe's data is worth: python -m benchmarks.ingredients DATA

The recipe's head is trained on the frozen encoder with each ingredient left out in turn, because
fine-tuning once for each would take many hours of a CPU.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import numpy as np

from benchmarks.review_sets import absita_tasks, opinion_tasks
from recipes.reviews.__main__ import SETTINGS
from recipes.reviews.batches import Ingredient, Mixture, Row
from recipes.reviews.sources import load_sources
from tf_nli.backend import keras
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.heads import Head
from tf_nli.index.vectors import Index
from tf_nli.models.runtime import Runtime
from tf_nli.training.schedule import Warmup

BATCH, STEPS = 512, 700


def fitted(runner: Runner, rows: list[Row], seed: int) -> Runtime:
    premises, claims, targets, weights = zip(*rows, strict=True)
    vectors = Index(runner).add([*premises, *claims])
    odds = np.array(weights) / sum(weights)
    drawn = np.random.default_rng(seed).choice(len(rows), (STEPS, BATCH), p=odds)
    keras.utils.set_random_seed(seed)
    head = Head("dense", runner.dimension, SETTINGS.head_options)
    head.adapt(vectors[drawn[:4].ravel()], vectors[drawn[:4].ravel() + len(rows)])
    network = keras.Model(head.inputs, head.output["probabilities"])
    wanted = np.array(targets, np.float32)
    network.compile(keras.optimizers.Adam(Warmup(2e-3, STEPS)), "categorical_crossentropy")
    batches = (((vectors[b], vectors[b + len(rows)]), wanted[b]) for b in drawn)
    network.fit(batches, steps_per_epoch=STEPS - 2, shuffle=False, verbose=0)
    return Runtime(runner, head)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--batches", type=int, default=160, help="of the recipe's, as the pool")
    args = parser.parse_args()
    runner, mix = Runner(load_encoder(find_source("minilm"))), Mixture(load_sources(args.data))
    tasks = [*absita_tasks(args.data, "report")[:2], next(opinion_tasks(args.data))]
    print("| left out | seed |", " | ".join(task.name for task in tasks), "|")
    runs: list[tuple[Any, int]] = [("", 0), ("", 1), *((name, 0) for name in get_args(Ingredient))]
    for name, seed in runs:
        less = replace(mix, without=frozenset([name]))
        model = fitted(runner, [row for n in range(args.batches) for row in less.rows(n)], seed)
        cells = [f"{task.mean_precision(task.answered(model)[..., 0]):.1f}" for task in tasks]
        print(f"| {name or 'nothing'} | {seed} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
