"""Rebuilds the `reviews` preset: python -m recipes.reviews DATA WORK [--without INGREDIENT]...

WORK becomes the preset. A run that was interrupted resumes.
"""

from dataclasses import asdict, replace
from pathlib import Path
from typing import get_args

import numpy as np

from recipes.presets import recipe_parser
from recipes.reviews.batches import Ingredient, Mixture
from recipes.reviews.sources import load_sources
from tf_nli.datasets import Pairs
from tf_nli.training.settings import Settings

VERSION, STEPS = 2, 1000
SETTINGS = Settings(
    head_options={
        "features": ["u", "v", "p", "dot"],
        "normalize": True,
        "standardize": True,
        "units": [256],
        "activation": "relu",
        "dropout": 0.1,
    },
    fine_tune=8,
    epochs=1,
    learning_rate=1e-4,
    head_learning_rate=2e-3,
    warmup=0.08,
    compress=0.25,
)


def build(mix: Mixture, folder: Path, settings: Settings, steps: int) -> None:
    from recipes.reviews.calibration import calibrate
    from recipes.reviews.objective import arrays, objective
    from tf_nli.backend import keras
    from tf_nli.heads import Head
    from tf_nli.models.runtime import Runtime
    from tf_nli.models.storage import save_model
    from tf_nli.training import fit, setup
    from tf_nli.training.checkpoint import CHECKPOINT, Checkpoint
    from tf_nli.training.devices import connect
    from tf_nli.training.feed import custom_feed
    from tf_nli.training.loop import Loop
    from tf_nli.training.step import Step

    setup.check_writable(folder)
    (runner, head), devices = setup.starting_model(settings), connect("one")
    keras.utils.set_random_seed(settings.seed)
    if head is None:
        head = Head("dense", runner.dimension, settings.head_options)
        premises, claims, *_ = zip(*(row for n in range(4) for row in mix.rows(n)), strict=True)
        fit.adapt(runner, head, Pairs(premises, claims, np.zeros(len(premises), int)), 0)
    step = Step(runner.encoder, head, settings, devices, objective)
    feed = custom_feed(runner.encoder, lambda n: arrays(mix.rows(n)), steps, batch_size=0)
    facts = asdict(settings) | {"minutes": None, "steps": steps, "without": sorted(mix.without)}
    facts["seed"] = mix.seed
    Loop(step, feed, settings, devices, checkpoint=Checkpoint(folder / CHECKPOINT, facts)).run()
    calibrate(Runtime(runner, head), mix.sources.unseen)
    about = {"preset": "reviews", "version": VERSION}
    save_model(runner.encoder, head, folder, about, settings.compress)


def main() -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--without", action="append", default=[], choices=get_args(Ingredient))
    parser.add_argument("--steps", type=int, default=STEPS)
    parser.add_argument("--model", help="a preset or saved model to go on from")
    parser.add_argument("--seed", type=int, default=0, help="give each round its own")
    parser.add_argument("--learning-rate", type=float, default=SETTINGS.learning_rate)
    args = parser.parse_args()
    mix = Mixture(load_sources(args.data), frozenset(args.without), seed=args.seed)
    names = ("model", "minutes", "precision", "learning_rate")
    chosen = {name: getattr(args, name) for name in names}
    chosen["head_options"] = {} if args.model else SETTINGS.head_options  # A model keeps its head.
    build(mix, args.work, replace(SETTINGS, **chosen), args.steps)


if __name__ == "__main__":
    main()
