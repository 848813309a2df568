"""A model's accuracy on labelled pairs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import confusion_matrix

from tf_nli.classes import CLASSES, NEUTRAL
from tf_nli.datasets import Pairs
from tf_nli.errors import UserError
from tf_nli.evaluation import metrics
from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats, VectorModel

IndexFolder = str | Path | None

TWO_WAY = ("entailment", "not_entailment")
NO_GROUP = "(none)"
_CHUNK = 4096


@dataclass(frozen=True)
class PairsReport(metrics.Report):
    """`confusion[gold][predicted]` follows `classes`. `groups` is by genre, task or language."""

    name: str
    rows: int
    dropped: int
    accuracy: float
    interval: tuple[float, float]
    majority: float
    classes: tuple[str, ...]
    f1: dict[str, float | None]
    macro_f1: float | None
    confusion: list[list[int]]
    groups: dict[str, metrics.Accuracy]


def gold_labels(pairs: Pairs) -> NDArray[np.int32]:
    """In a two-way set, 1 stands for both neutral and contradiction."""
    return np.minimum(pairs.labels, NEUTRAL) if pairs.two_way else pairs.labels


def over_pairs(
    function: Callable[[Floats, Floats], Floats],
    model: VectorModel,
    pairs: Pairs,
    index: IndexFolder,
) -> Floats:
    """`function(u, v)` for every pair, in chunks, encoding each distinct sentence once."""
    if not len(pairs):
        raise UserError(f"{pairs.name} has no pair to score; give at least one")
    vectors = Index(model, index).add([*pairs.premises, *pairs.hypotheses])
    chunks = np.split(np.arange(len(pairs)), range(_CHUNK, len(pairs), _CHUNK))
    values = np.concatenate([function(vectors[c], vectors[c + len(pairs)]) for c in chunks])
    # The argmax of NaNs is 0, which would pass for a model that always says "entailment".
    if not np.isfinite(values).all():
        raise UserError(f"the model gives NaN or infinity on {pairs.name}; train it again")
    return values


def evaluate_pairs(model: VectorModel, pairs: Pairs, index: IndexFolder = None) -> PairsReport:
    """Scores the most probable class. On a two-way set, all but entailment count as one class.

    `index` is the folder that keeps vectors between runs, by default in the user's cache.

    >>> import tf_nli
    >>> pairs = tf_nli.datasets.Pairs(["Costa poco"] * 2, ["È economico", "È caro"], [0, 2])
    >>> evaluate_pairs(tf_nli.load(), pairs).accuracy
    1.0
    """
    predicted = over_pairs(model.compare, model, pairs, index).argmax(axis=1)
    gold = gold_labels(pairs)
    classes = TWO_WAY if pairs.two_way else CLASSES
    predicted = np.minimum(predicted, len(classes) - 1)
    confusion = confusion_matrix(gold, predicted, labels=range(len(classes)))
    f1 = {name: metrics.f1(gold == c, predicted == c) for c, name in enumerate(classes)}
    members: dict[str, list[int]] = {}
    for row, group in enumerate(pairs.groups or ()):
        members.setdefault(group or NO_GROUP, []).append(row)
    overall = metrics.accuracy(gold, predicted)
    return PairsReport(
        name=pairs.name,
        rows=overall.rows,
        dropped=pairs.dropped,
        accuracy=overall.accuracy,
        interval=overall.interval,
        majority=overall.majority,
        classes=classes,
        f1=f1,
        macro_f1=metrics.mean(list(f1.values())),
        confusion=confusion.tolist(),
        groups={
            group: metrics.accuracy(gold[rows], predicted[rows])
            for group, rows in sorted(members.items())
        },
    )
