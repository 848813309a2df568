"""What fine-tuning changed in an encoder, as arrays that can be stored and applied again."""

from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from tf_nli.encoders.base import TextEncoder

Arrays = dict[str, NDArray[Any]]


def changes(encoder: "TextEncoder", step: float | None = None) -> Arrays:
    """The weights that differ from the pretrained ones, or that have none.

    With `step`, a matrix is stored as its difference, rounded to multiples of `step` times the
    difference's root mean square. A step of 0.25 deflates to about 4 bits a weight.
    """
    weights, arrays = encoder.named_weights(), {}
    for name, pretrained in chain(encoder.pretrained_weights(), ((n, None) for n in list(weights))):
        if name not in weights:
            continue
        value = weights.pop(name).numpy()
        if pretrained is not None and np.array_equal(value, pretrained):
            continue
        if step is None or value.ndim < 2 or not value.any():
            arrays[name] = value
            continue
        difference, form = (
            (value, "levels") if pretrained is None else (value - pretrained, "steps")
        )
        unit = max(step * np.sqrt(np.mean(difference**2)), np.abs(difference).max() / 127)
        arrays[f"{name}:{form}"] = np.round(difference / unit).astype(np.int8, order="C")
        arrays[f"{name}:unit"] = np.array(unit, np.float32)
    return arrays


def changed(arrays: Arrays, pretrained: Callable[[str], NDArray[Any]]) -> Arrays:
    """The new value of each weight that `arrays` changes."""
    values = {}
    for key, array in arrays.items():
        if key.endswith(":steps"):
            name = key.removesuffix(":steps")
            values[name] = pretrained(name) + array * arrays[f"{name}:unit"]
        elif key.endswith(":levels"):
            name = key.removesuffix(":levels")
            values[name] = array * arrays[f"{name}:unit"]
        elif not key.endswith(":unit"):
            values[key] = array
    return values


def apply_changes(encoder: "TextEncoder", arrays: Arrays) -> None:
    """The encoder must hold its pretrained weights."""
    weights = encoder.named_weights()
    for name, value in changed(arrays, lambda name: weights[name].numpy()).items():
        weights[name].assign(value)
