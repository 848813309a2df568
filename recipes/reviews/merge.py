"""Adds up what several models learned: python -m recipes.reviews.merge OUT MODEL=SHARE...

The encoder is the pretrained one plus each model's share of its change. The head and the options
are the first model's. One model with a share below 1 is drawn back towards the pretrained encoder.
"""

import sys
from collections.abc import Mapping
from pathlib import Path

from tf_nli.models.changes import Arrays, changed
from tf_nli.models.saved import read_saved


def merge(shares: Mapping[Path, float], folder: Path, step: float | None = None) -> None:
    from tf_nli.models.storage import load_model, save_model

    runner, head = load_model(next(iter(shares)))
    pretrained, weights = dict(runner.encoder.pretrained_weights()), runner.encoder.named_weights()
    merged: Arrays = {}
    for model, share in shares.items():
        for name, value in changed(read_saved(model).changes(), pretrained.__getitem__).items():
            merged[name] = merged.get(name, pretrained[name]) + share * (value - pretrained[name])
    for name, value in merged.items():
        weights[name].assign(value)
    save_model(runner.encoder, head, folder, step=step)


if __name__ == "__main__":
    given = (each.rpartition("=") for each in sys.argv[2:])
    merge({Path(model): float(share) for model, _, share in given}, Path(sys.argv[1]))
