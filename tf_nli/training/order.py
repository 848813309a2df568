"""Which pairs each step trains on. It depends only on the seed and the step, so runs resume."""

from collections.abc import Sequence

import numpy as np

from tf_nli.training.vectors import Rows

BATCHES_A_BUCKET = 50  # Enough to even out lengths, and few enough to keep epochs different.


class Order:
    """Shuffled batches of row numbers, for any step of any epoch.

    With `premises` and each pair's `lengths`, the pairs that share a premise stay together, so
    that it is encoded once, and a batch holds pairs of like length.
    """

    def __init__(
        self,
        count: int,
        batch_size: int,
        seed: int,
        premises: Sequence[str] | None = None,
        lengths: Rows | None = None,
    ) -> None:
        self.count, self.batch_size, self.seed = count, batch_size, seed
        self.steps_an_epoch = -(-count // batch_size)
        self._groups = self._lengths = None
        if premises is not None and lengths is not None:
            numbers: dict[str, int] = {}
            self._groups = np.array([numbers.setdefault(text, len(numbers)) for text in premises])
            longest = np.zeros(len(numbers), int)
            np.maximum.at(longest, self._groups, lengths)
            self._lengths = longest[self._groups]
        self._epoch: tuple[int, list[Rows]] = (-1, [])

    def __call__(self, step: int) -> Rows:
        epoch, place = divmod(step, self.steps_an_epoch)
        if self._epoch[0] != epoch:
            self._epoch = epoch, self._batches(np.random.default_rng([self.seed, epoch]))
        return self._epoch[1][place]

    def _batches(self, rng: np.random.Generator) -> list[Rows]:
        rows = rng.permutation(self.count)
        if self._groups is not None and self._lengths is not None:
            rank = rng.permutation(self.count)[self._groups]
            rows = rows[np.argsort(rank[rows], kind="stable")]
            bucket = np.arange(self.count) // (BATCHES_A_BUCKET * self.batch_size)
            rows = rows[np.lexsort((self._lengths[rows], bucket))]
        starts = rng.permutation(self.steps_an_epoch) * self.batch_size
        return [rows[start : start + self.batch_size] for start in starts]
