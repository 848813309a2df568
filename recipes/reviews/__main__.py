"""A round of the `reviews` preset's training: python -m recipes.reviews DATA WORK [--model DIR]

WORK becomes a model, which `recipes.reviews.finish` makes a preset of. A run that was interrupted
resumes. The passages and the teacher's vectors are kept in --cache.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np

from recipes.presets import recipe_parser
from recipes.reviews.batches import Ingredient, Mixture
from recipes.reviews.claims import SWEEPING
from recipes.reviews.sources import load_sources
from recipes.reviews.teacher import Teacher
from tf_nli.datasets import Pairs
from tf_nli.interfaces import Floats
from tf_nli.training.settings import Settings, prefer_onednn

LOWERED = 0.15
SETTINGS = Settings(
    head_options={
        "features": ["u", "v", "p", "dot"],
        "normalize": True,
        "standardize": True,
        "units": [64],
        "activation": "relu",
    },
    fine_tune=8,
    epochs=1,
    learning_rate=1e-4,
    head_learning_rate=1e-3,
    beta_2=0.99,
    warmup=0.06,
    devices="one",
)


def prepared(args: argparse.Namespace) -> tuple[Mixture, dict[str, Floats]]:
    """The data, and the anchor's vectors of it."""
    sources = load_sources(args.data, args.cache)
    claimed = [*sources.real, *sources.statements]
    texts = [text for passage in claimed for text in (passage.text, *dict(passage.claims))]
    vectors = Teacher(args.cache, args.precision != "float32").vectors([*texts, *SWEEPING])
    return Mixture(sources, vectors, frozenset(vars(args).get("without", ())), args.seed), vectors


def train(
    mix: Mixture,
    teacher: dict[str, Floats],
    folder: Path,
    settings: Settings,
    steps: int,
    lowered: float,
) -> None:
    from recipes.reviews.objective import Feed, ReviewStep
    from tf_nli.training.loop import Loop
    from tf_nli.training.setup import Run

    run = Run(settings, folder)
    premises, claims, *_ = zip(*(row for n in range(8) for row in mix.rows(n)), strict=True)
    seen = Pairs(premises, claims, np.zeros(len(premises), int))
    checkpoint = run.begin(seen, steps=steps, without=sorted(mix.without))
    model = run.with_head("dense", seen)
    encoder = model.runner.encoder
    assert encoder.tokenizer
    step = ReviewStep(encoder, model.head, settings, run.devices)
    step.anchor_weight *= "anchor" not in mix.without
    feed = Feed(mix, encoder.tokenizer, teacher, steps, lowered)
    Loop(step, feed, settings, run.devices, checkpoint=checkpoint).run()
    run.save(model, {})


def main() -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--without", action="append", default=[], choices=get_args(Ingredient))
    parser.add_argument("--steps", type=int, default=1500)
    parser.add_argument("--model", help="an earlier round to go on from")
    parser.add_argument("--seed", type=int, default=0, help="give each round its own")
    parser.add_argument("--learning-rate", type=float, default=SETTINGS.learning_rate)
    parser.add_argument("--no-decay", dest="decay", action="store_false", help="if a round follows")
    parser.add_argument(
        "--lowered", type=float, default=LOWERED, help="the share put in lower case"
    )
    args = parser.parse_args()
    prefer_onednn(SETTINGS)
    mix, teacher = prepared(args)
    chosen = {
        n: getattr(args, n)
        for n in ("model", "minutes", "precision", "learning_rate", "seed", "decay")
    }
    if args.model:  # It keeps its head.
        chosen |= {"head_options": {}}
    train(mix, teacher, args.work, replace(SETTINGS, **chosen), args.steps, args.lowered)


if __name__ == "__main__":
    main()
