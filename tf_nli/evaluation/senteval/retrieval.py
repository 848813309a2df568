"""Caption-image retrieval: both sides projected into one space, and ranked by cosine."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tf_nli.evaluation.senteval.tasks import SEED
from tf_nli.interfaces import Floats
from tf_nli.progress import progress

UNITS, MARGIN, BATCH, CONTRASTS = 1000, 0.2, 128, 30
SETBACKS = 4  # Training ends once this many epochs have failed to improve on the dev split.
POOL = 1000  # Images that are ranked against each other.


class Captioned(NamedTuple):
    """`owners` gives each caption's row of `images`."""

    captions: Floats
    owners: NDArray[Any]
    images: Floats


def rank_figures(data: Captioned) -> dict[str, float]:
    """Recall at 1, 5 and 10 and median rank, averaged over pools. `data` is already projected."""
    pools = []
    for pool in np.array_split(np.arange(len(data.images)), max(1, len(data.images) // POOL)):
        rows = np.isin(data.owners, pool)
        similarity = data.images[pool] @ data.captions[rows].T
        own = pool[:, None] == data.owners[rows]
        figures: dict[str, Any] = {}
        for sought, axis in (("caption", 1), ("image", 0)):
            best = np.where(own, similarity, -np.inf).max(axis, keepdims=True)
            # A tie counts against the encoder, or equal vectors would all come first.
            ranks = 1 + (~(similarity < best) & ~own).sum(axis)
            figures |= {f"{sought}_r{k}": np.mean(ranks <= k) for k in (1, 5, 10)}
            figures[f"{sought}_median_rank"] = np.floor(np.median(ranks))
        pools.append(figures)
    return {name: float(np.mean([pool[name] for pool in pools])) for name in pools[0]}


def mean_recall(figures: Mapping[str, float]) -> float:
    return float(np.mean([value for name, value in figures.items() if "rank" not in name]))


def ranking_loss(contrasts: Any, similarity: Any) -> Any:
    """Each pair should beat those that `contrasts` marks by the margin, in both directions."""
    from tf_nli.backend import keras

    ops = keras.ops
    room = MARGIN - ops.expand_dims(ops.diagonal(similarity), 1)
    hinges = ops.relu(room + similarity) + ops.relu(room + ops.transpose(similarity))
    return ops.sum(contrasts * hinges, axis=1)


def _contrasts(owners: NDArray[Any]) -> Floats:
    """The pairs that follow each in its batch. The batch is random, so they are a fair sample."""
    positions = np.arange(len(owners))
    following = (positions - positions[:, None]) % len(owners) <= CONTRASTS
    return (following & (owners != owners[:, None])).astype(np.float32)


def retrieve(splits: Mapping[str, Captioned], epochs: int) -> tuple[float, dict[str, float]]:
    """The best epoch's mean recall on the dev split, and its `rank_figures` on the test split."""
    from tf_nli.backend import keras

    def tower(vectors: Floats, seed: int) -> Any:
        start = keras.initializers.VarianceScaling(1 / 3, distribution="uniform", seed=seed)
        dense = keras.layers.Dense(UNITS, kernel_initializer=start)
        layers = [keras.Input(vectors.shape[1:]), dense, keras.layers.UnitNormalization()]
        return keras.Sequential(layers)

    def figures(data: Captioned) -> dict[str, float]:
        captions, images = np.asarray(text(data.captions)), np.asarray(image(data.images))
        return rank_figures(Captioned(captions, data.owners, images))

    train, random = splits["train"], np.random.default_rng(SEED)
    text, image = tower(train.captions, SEED), tower(train.images, SEED + 1)
    similarity = keras.ops.matmul(text.outputs[0], keras.ops.transpose(image.outputs[0]))
    model = keras.Model([*text.inputs, *image.inputs], similarity)
    model.compile("adam", ranking_loss)
    best, weights, setbacks = -1.0, None, 0
    with progress(epochs, "Fitting COCO's projections", "epochs") as bar:
        for _ in range(epochs):
            order = random.permutation(len(train.owners))
            for rows in np.split(order, range(BATCH, len(order), BATCH)):
                owners = train.owners[rows]
                inputs = [train.captions[rows], train.images[owners]]
                model.train_on_batch(inputs, _contrasts(owners))
            bar.update()
            if (recall := mean_recall(figures(splits["dev"]))) > best:
                best, weights = recall, model.get_weights()
            elif (setbacks := setbacks + 1) == SETBACKS:
                break
    model.set_weights(weights)
    return best, figures(splits["test"])
