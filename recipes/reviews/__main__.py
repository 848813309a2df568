"""Rebuilds the `reviews` preset: python -m recipes.reviews DATA WORK

WORK/frozen is a head trained on the frozen encoder. WORK/reviews goes on from it with the encoder
fine-tuned, and is the preset. A run that was interrupted resumes.
"""

import argparse
import logging
from dataclasses import asdict, replace
from pathlib import Path

from recipes.held_back import allowed
from recipes.reviews.batches import Mixture
from recipes.reviews.domains import written_domains
from recipes.reviews.opinions import recast
from tf_nli.datasets import Pairs, load_pairs
from tf_nli.models.manifest import MANIFEST
from tf_nli.training.settings import Settings, prefer_onednn

VERSION = 1
FROZEN_BATCHES, TUNING_STEPS = 600, 900
FROZEN = Settings(
    head="dense",
    head_options={
        "features": ["p", "d", "dot"],
        "normalize": True,
        "standardize": True,
        "units": [512],
        "dropout": 0.1,
    },
    epochs=1,
    batch_size=256,
    learning_rate=1e-3,
)
TUNING = Settings(
    fine_tune=8,
    epochs=1,
    learning_rate=1e-4,
    head_learning_rate=3e-4,
    precision="mixed_bfloat16",
    compress=0.3,
)


def mixture(data: Path) -> Mixture:
    keep, written = allowed(data), written_domains()
    for domain in written.values():
        domain.claims = {key: list(filter(keep, texts)) for key, texts in domain.claims.items()}
    public = recast(data / "opinions", written)
    for domain in (*written.values(), *public.values()):
        domain.sentences = [sentence for sentence in domain.sentences if keep(sentence.text)]
    pairs = load_pairs(data / "nli/mnli_train.tsv.gz")
    usable = [
        len(premise) < 160 and keep(premise) and keep(hypothesis)
        for premise, hypothesis in zip(pairs.premises, pairs.hypotheses, strict=True)
    ]
    return Mixture(list(written.values()), list(public.values()), pairs.take(usable))


def fine_tune(mix: Mixture, start: Path, folder: Path) -> None:
    from tf_nli.backend import keras
    from tf_nli.models.storage import load_model, save_model
    from tf_nli.training.checkpoint import CHECKPOINT, Checkpoint
    from tf_nli.training.devices import connect
    from tf_nli.training.feed import custom_feed
    from tf_nli.training.loop import Loop
    from tf_nli.training.step import Step

    keras.utils.set_random_seed(TUNING.seed)
    runner, head = load_model(start, TUNING.precision)
    devices = connect("one")
    feed = custom_feed(runner.encoder, lambda n: mix.batch(n, True, 8), TUNING_STEPS, batch_size=0)
    checkpoint = Checkpoint(folder / CHECKPOINT, asdict(TUNING))
    step = Step(runner.encoder, head, TUNING, devices)
    Loop(step, feed, TUNING, devices, checkpoint=checkpoint).run()
    about = {"preset": "reviews", "version": VERSION}
    save_model(runner.encoder, head, folder, about, TUNING.compress)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--frozen-only", action="store_true")
    args = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("tf_nli").setLevel(logging.INFO)
    if not args.frozen_only:
        prefer_onednn(TUNING)
    mix, frozen = mixture(args.data), args.work / "frozen"
    if not (frozen / MANIFEST).exists():
        from tf_nli.training.run import train

        pairs = Pairs.concat([mix.batch(n, False, 64) for n in range(FROZEN_BATCHES)])
        train(replace(pairs, name="the review mixture"), frozen, FROZEN)
    if not args.frozen_only:
        fine_tune(mix, frozen, args.work / "reviews")


if __name__ == "__main__":
    main()
