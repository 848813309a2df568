"""Choosing which pairs an SVM learns from."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from sklearn.neighbors import BallTree

from tf_nli.errors import UserError
from tf_nli.interfaces import Floats
from tf_nli.progress import progress
from tf_nli.training.vectors import Rows, VectorPairs

CHUNK = 4096
_HELD_OUT = 2000
_TREE_AXES = 32
_LEAF_SIZE = 20


def features(pairs: VectorPairs, rows: Rows) -> Floats:
    """[p, d] for these pairs."""
    u, v = pairs.take(rows)
    x = np.concatenate([u * v, u - v], axis=1, dtype=np.float32)
    if not np.isfinite(x).all():
        raise UserError("the encoder gave vectors that are not finite; choose another encoder")
    return x


def in_chunks(rows: Rows) -> Iterator[Rows]:
    return (rows[start : start + CHUNK] for start in range(0, len(rows), CHUNK))


def choose_rows(
    pairs: VectorPairs, limit: int | None, sampling: str, rng: np.random.Generator
) -> tuple[Rows, Rows]:
    """At most `limit` rows to fit on, shuffled and with every class, and others to calibrate on.

    The held-out rows are always drawn evenly, because later pairs will be.
    """
    order = _each_class_first(rng.permutation(len(pairs)), pairs.labels)
    rows, held_out = np.split(order, [len(order) - min(_HELD_OUT, len(order) // 10)])
    if sampling == "ball-tree" and limit is not None and limit < len(rows):
        # The first arrivals of a race at these rates are a weighted draw without replacement.
        arrivals = rng.exponential(size=len(rows)) / sparseness(_project(pairs, rows))
        rows = _each_class_first(rows[np.argsort(arrivals)], pairs.labels)
    return rng.permutation(rows[:limit]), held_out


def sparseness(points: NDArray[np.floating]) -> NDArray[np.float64]:
    """For each point, its squared distance from the median of its ball-tree leaf. Never zero.

    The tree splits at medians, so its leaves hold equally many points, and an equal draw from
    each would favour nothing. Nor would a leaf's width do: a lone point shares a leaf with a crowd.
    """
    _, order, nodes, _ = BallTree(points, leaf_size=_LEAF_SIZE).get_arrays()
    distances = np.empty(len(points))
    for node in nodes[nodes["is_leaf"] == 1]:
        members = order[node["idx_start"] : node["idx_end"]]
        leaf = points[members]
        distances[members] = np.square(leaf - np.median(leaf, axis=0)).sum(axis=1)
    return distances + (1e-6 * distances.mean() or 1.0)


def _project(pairs: VectorPairs, rows: Rows) -> NDArray[np.float64]:
    """[p, d] on its principal axes: a tree on every feature would take gigabytes."""
    _, axes = np.linalg.eigh(np.cov(features(pairs, rows[:CHUNK]), rowvar=False))
    axes = np.ascontiguousarray(axes[:, -_TREE_AXES:])
    parts = []
    with progress(len(rows), "Sampling", "pairs") as bar:
        for chunk in in_chunks(rows):
            parts.append(features(pairs, chunk) @ axes)
            bar.update(len(chunk))
    return np.concatenate(parts)


def _each_class_first(rows: Rows, labels: NDArray[np.int32]) -> Rows:
    """The same rows, led by one of each class, so that no cut loses a rare class."""
    _, first = np.unique(labels[rows], return_index=True)
    return np.concatenate([rows[first], np.delete(rows, first)])
