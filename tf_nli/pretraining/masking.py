"""BERT's way of hiding tokens."""

from collections.abc import Sequence

import numpy as np

from tf_nli.encoders.tokenizers import PADDING, Ids

CHOSEN, HIDDEN, SWAPPED = 0.15, 0.8, 0.1


def mask(
    ids: Ids, mask_id: int, ends: Sequence[int], words: Ids, rng: np.random.Generator
) -> tuple[Ids, Ids]:
    """The changed ids, and the targets: the true id of each chosen token, and -1 elsewhere.

    15% of the tokens between the `ends` are chosen, and at least one. Of those, 80% become the
    mask, 10% become one of `words`, and 10% stay.
    """
    places = np.flatnonzero(~np.isin(ids, (PADDING, *ends)))
    chosen = rng.permutation(places)[: max(1, round(CHOSEN * len(places)))]
    changed, targets, fate = ids.copy(), np.full_like(ids, PADDING), rng.random(len(chosen))
    targets.flat[chosen] = ids.flat[chosen]
    changed.flat[chosen[fate < HIDDEN]] = mask_id
    swapped = chosen[fate >= 1 - SWAPPED]
    changed.flat[swapped] = rng.choice(words, len(swapped))
    return changed, targets
