"""Labelled sentence pairs in memory, and their tf.data pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tf_nli.classes import CLASSES, SCORES
from tf_nli.errors import UserError


@dataclass(frozen=True, eq=False)
class Pairs:
    """Premises, hypotheses and labels: 0 entailment, 1 neutral, 2 contradiction.

    `dropped` counts the rows of the source that had no usable label or text. `groups` holds each
    pair's genre, task or language, with "" where it is unknown. A `two_way` set says only whether
    a pair is an entailment, so there any label but 0 means "not entailment".

    >>> len(Pairs(["Costa poco"] * 2, ["È economico", "È caro"], [0, 2]))
    2
    """

    premises: Sequence[str] = field(repr=False)
    hypotheses: Sequence[str] = field(repr=False)
    labels: NDArray[np.int32] = field(repr=False)
    name: str = "pairs"
    dropped: int = 0
    groups: Sequence[str] | None = field(default=None, repr=False)
    two_way: bool = False

    def __post_init__(self) -> None:
        labels = np.asarray(self.labels)
        if labels.ndim != 1 or not np.isin(labels, range(len(CLASSES))).all():
            raise UserError(
                "labels must be a list of 0 (entailment), 1 (neutral) and 2 (contradiction)"
            )
        object.__setattr__(self, "labels", labels.astype(np.int32))
        for name in ("premises", "hypotheses", "groups"):
            given = getattr(self, name)
            if name == "groups" and given is None:
                continue
            # A list, because a filtered pandas Series would be indexed by its own labels.
            texts = list(given)
            if isinstance(given, str) or not all(isinstance(text, str) for text in texts):
                raise UserError(f"{name} must be a list of strings, with no missing value")
            if len(texts) != len(labels):
                raise UserError(
                    f"got {len(texts)} {name} and {len(labels)} labels; give one of each a pair"
                )
            object.__setattr__(self, name, texts)

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, indices: ArrayLike | slice) -> "Pairs":
        """The pairs at these positions, in that order. A slice or a boolean mask works too."""
        if not isinstance(indices, slice):
            indices = np.asarray(indices) if np.size(indices) else slice(0)
        rows = np.arange(len(self))[indices].tolist()
        return replace(
            self,
            premises=[self.premises[row] for row in rows],
            hypotheses=[self.hypotheses[row] for row in rows],
            labels=self.labels[rows],
            groups=None if self.groups is None else [self.groups[row] for row in rows],
        )

    def sample(self, n: int, seed: int = 0) -> "Pairs":
        """`n` pairs drawn without replacement and kept in order; all of them if there are fewer."""
        if n < 1:
            raise UserError(f"cannot sample {n} pairs; ask for 1 or more")
        return self.take(np.sort(np.random.default_rng(seed).permutation(len(self))[:n]))

    @staticmethod
    def concat(parts: Sequence["Pairs"]) -> "Pairs":
        """One set after another. The whole is two-way if any part is."""
        if not parts:
            raise UserError("there are no pairs to join; name at least one file or data set")
        if len(parts) == 1:
            return parts[0]
        groups = [group for part in parts for group in part.groups or [""] * len(part)]
        return Pairs(
            premises=[text for part in parts for text in part.premises],
            hypotheses=[text for part in parts for text in part.hypotheses],
            labels=np.concatenate([part.labels for part in parts]),
            name=" + ".join(part.name for part in parts),
            dropped=sum(part.dropped for part in parts),
            groups=groups if any(groups) else None,
            two_way=any(part.two_way for part in parts),
        )

    def to_dataset(
        self,
        batch_size: int = 32,
        shuffle: bool = False,
        seed: int = 0,
        targets: Literal["class", "score"] = "class",
    ) -> Any:
        """A `tf.data.Dataset` of `({"premise": ..., "hypothesis": ...}, y)` batches for `fit`.

        `y` is the class number, or with `targets="score"` +1, 0 or -1. `shuffle` draws a new order
        of the whole set for each epoch, so that sources given one after another are mixed.
        """
        if targets not in ("class", "score"):
            raise UserError(f"targets must be 'class' or 'score', not {targets!r}")
        if batch_size < 1:
            raise UserError(f"batch_size must be 1 or more, not {batch_size}")
        from tf_nli.backend import tf

        texts = {
            "premise": tf.constant(self.premises, tf.string),
            "hypothesis": tf.constant(self.hypotheses, tf.string),
        }
        y = self.labels if targets == "class" else np.array(SCORES, np.float32)[self.labels]
        columns = (texts, tf.constant(y))
        # Shuffling row numbers keeps the buffer small, and one gather a batch beats one a row.
        rows = tf.data.Dataset.range(len(self))
        if shuffle:
            rows = rows.shuffle(max(len(self), 1), seed=seed)
        batches = rows.batch(batch_size).map(
            lambda batch: tf.nest.map_structure(lambda column: tf.gather(column, batch), columns)
        )
        return batches.prefetch(tf.data.AUTOTUNE)
