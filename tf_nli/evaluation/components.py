"""Whether any single component of p = u*v carries the inference relation by itself."""

from dataclasses import dataclass

import numpy as np

from tf_nli.datasets import Pairs
from tf_nli.evaluation import metrics
from tf_nli.evaluation.pairs import IndexFolder, gold_labels, over_pairs
from tf_nli.interfaces import VectorModel
from tf_nli.training.thresholds import best_thresholds


@dataclass(frozen=True)
class ComponentsReport(metrics.Report):
    """`accuracies[i]` is that of component i, `best` the best i, and `dot` that of their sum.

    Every threshold is fitted on the rows that it is scored on, so each figure is an upper bound.
    """

    rows: int
    majority: float
    dot: float
    best: int
    median: float
    accuracies: list[float]


def evaluate_components(
    model: VectorModel, pairs: Pairs, index: IndexFolder = None
) -> ComponentsReport:
    """Classifies by each component alone, with its best two thresholds. The head plays no part.

    >>> import tf_nli
    >>> pairs = tf_nli.datasets.Pairs(["Costa poco"] * 2, ["È economico", "È caro"], [0, 2])
    >>> len(evaluate_components(tf_nli.load(), pairs).accuracies)
    384
    """
    products = over_pairs(np.multiply, model, pairs, index)
    gold = gold_labels(pairs)
    # A component may fall with entailment as well as rise, so both directions are tried.
    accuracies = [
        max(float(best_thresholds(sign * component, gold)[2]) for sign in (1, -1))
        for component in products.T
    ]
    return ComponentsReport(
        rows=len(pairs),
        majority=metrics.accuracy(gold, gold).majority,
        dot=float(best_thresholds(products.sum(axis=1), gold)[2]),
        best=int(np.argmax(accuracies)),
        median=float(np.median(accuracies)),
        accuracies=accuracies,
    )
