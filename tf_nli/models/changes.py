"""What fine-tuning changed in an encoder, as arrays that can be stored and applied again."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.encoders import TextEncoder

Arrays = dict[str, NDArray[Any]]


def changes(encoder: TextEncoder, step: float | None = None) -> Arrays:
    """The weights that differ from the pretrained ones.

    With `step`, a matrix is stored as its difference, rounded to multiples of `step` times the
    difference's root mean square. A step of 0.25 deflates to about 4 bits a weight.
    """
    weights, arrays = encoder.named_weights(), {}
    for name, pretrained in encoder.pretrained_weights():
        value = weights[name].numpy()
        if np.array_equal(value, pretrained):
            continue
        if step is None or value.ndim < 2:
            arrays[name] = value
            continue
        difference = value - pretrained
        unit = max(step * np.sqrt(np.mean(difference**2)), np.abs(difference).max() / 127)
        arrays[f"{name}:steps"] = np.round(difference / unit).astype(np.int8, order="C")
        arrays[f"{name}:unit"] = np.array(unit, np.float32)
    return arrays


def apply_changes(encoder: TextEncoder, arrays: Mapping[str, NDArray[Any]]) -> None:
    """`encoder` must hold its pretrained weights."""
    weights = encoder.named_weights()
    for key in arrays:
        if key in weights:
            weights[key].assign(arrays[key])
        elif not key.endswith(":unit"):
            name = key.removesuffix(":steps")
            weights[name].assign_add(arrays[key] * arrays[f"{name}:unit"])
