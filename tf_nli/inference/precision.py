"""The arithmetic in which a Transformer runs."""

import os
from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.inference import litert
from tf_nli.settings import require

PRECISIONS = ("int8", "float32", "mixed_float16", "mixed_bfloat16")
_GPU_DRIVERS = ("/dev/nvidiactl", "/dev/dxg", "/dev/kfd")  # NVIDIA's, WSL's and AMD's.


def choose_precision(asked: str | None = None) -> tuple[str, bool]:
    """The one asked for, or TF_NLI_PRECISION, or the fastest; and whether LiteRT runs it."""
    name = "precision" if asked else "TF_NLI_PRECISION"
    asked = asked or os.environ.get(name)
    require(not asked or asked in PRECISIONS, name, " or ".join(PRECISIONS), asked)
    if asked != "int8" and _has_gpu():
        return asked or "mixed_float16", False
    if not litert.available():
        if asked == "int8":
            raise UserError("int8 needs the package ai-edge-litert; install it, or use float32")
        return asked or "float32", False
    return asked or "int8", asked in (None, "", "int8", "float32")


def _has_gpu() -> bool:
    if not any(Path(driver).exists() for driver in _GPU_DRIVERS):
        return False
    from tf_nli.backend import tf

    return bool(tf.config.list_physical_devices("GPU"))
