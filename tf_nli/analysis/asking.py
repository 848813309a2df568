"""Which reviews are most worth a person's yes or no."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from tf_nli.errors import UserError
from tf_nli.interfaces import Floats
from tf_nli.scoring.sharpening import unit

POOL = 400
MOST = 1000


def check_count(count: int) -> None:
    if not isinstance(count, int | np.integer) or not 0 <= count <= MOST:
        raise UserError(f"cannot ask about {count!r} reviews a query; ask for 0 to {MOST:,}")


def choose(
    entailment: Floats,
    passages: NDArray[np.integer],
    vectors: Callable[[NDArray[np.integer]], Floats],
    count: int,
) -> NDArray[np.intp]:
    """Positions of up to `count` reviews that are in doubt, typical of others in doubt, and unlike
    each other. `passages` numbers each review's deciding passage, equally for equal ones.
    """
    doubt = entailment.astype(np.float64) * (1 - entailment) + 1e-30
    order = np.argsort(-doubt, kind="stable")
    first = np.sort(np.unique(passages[order], return_index=True)[1])
    pool = order[first[: max(POOL, 2 * count)]]
    if not len(pool):
        return pool
    directions = unit(vectors(passages[pool]))
    directions = unit(directions - directions.mean(0))
    likeness = np.clip(directions @ directions.T, 0, 1).astype(np.float64) ** 2
    doubt, chosen = doubt[pool], list[int]()
    for _ in range(min(count, len(pool))):
        worth = doubt * np.sqrt(likeness @ doubt)
        worth[chosen] = -1
        chosen.append(int(worth.argmax()))
        doubt *= 1 - likeness[chosen[-1]]
    return pool[chosen]
