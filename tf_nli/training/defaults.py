"""The rates and head options that a run was not given.

The thesis's one rate suits a pretrained encoder on a million pairs. New weights need a higher one,
and a head over frozen vectors needs its features on one scale.
"""

from dataclasses import replace
from typing import Any

from tf_nli.heads import head_kind
from tf_nli.training.settings import Settings, starts_untrained

UNTRAINED_RATE, HEAD_RATE, FROZEN_DENSE_RATE = 2e-3, 1e-3, 3e-3
_FROZEN_OPTIONS: dict[str, dict[str, Any]] = {
    "dense": {"standardize": True, "units": (512,), "dropout": 0.3},
    **{kind: {"standardize": True, "dropout": 0.1} for kind in ("conv", "generalized-conv")},
    **{kind: {"gamma": "scale"} for kind in ("svm", "nystroem", "nystroem-sgd")},
}


def with_rates(settings: Settings, kind: str, saved_head: bool = False) -> Settings:
    """A given `learning_rate` stands, for the head too. A saved head is not new, so goes slowly."""
    if settings.learning_rate or settings.defaults == "thesis" or saved_head:
        return settings
    # Each of its entries adds to one score, so on pretrained vectors a step moves that very far.
    head_rate = settings.rate if kind == "bilinear" else HEAD_RATE
    if starts_untrained(settings):
        rate = head_rate = UNTRAINED_RATE
    elif settings.fine_tune:
        rate = settings.rate
    else:
        rate = head_rate = FROZEN_DENSE_RATE if kind == "dense" else head_rate
    head_rate = settings.head_learning_rate or head_rate
    return replace(settings, learning_rate=rate, head_learning_rate=head_rate)


def head_options(settings: Settings, kind: str, imitates: bool = False) -> dict[str, Any]:
    """For a new head. An encoder that trains would leave a head's standardisation behind.

    One that `imitates` a teacher has no noisy labels to guard against, and so no dropout.
    """
    fixed_vectors = not settings.fine_tune or head_kind(kind).fit == "svm"
    chosen = _FROZEN_OPTIONS.get(kind, {}) if settings.defaults == "auto" and fixed_vectors else {}
    chosen = {name: value for name, value in chosen.items() if name != "dropout" or not imitates}
    return chosen | settings.head_options
