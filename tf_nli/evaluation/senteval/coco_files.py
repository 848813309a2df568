"""COCO's captions and image features, which SentEval ships as pickles."""

import pickle
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.errors import UserError
from tf_nli.evaluation.senteval.rows import Rows

CAPTIONS = 5  # Of each image.
_DATA = {
    "builtins": ("dict", "list", "set"),
    "__builtin__": ("dict", "list", "set"),
    "collections": ("OrderedDict", "defaultdict"),
    "_codecs": ("encode",),
    "numpy": ("dtype", "ndarray"),
    "numpy.core.multiarray": ("_reconstruct", "scalar"),
    "numpy.core.numeric": ("_frombuffer",),
}


class _DataOnly(pickle.Unpickler):
    """A pickle can call any function that it names, so this one may name only containers."""

    def find_class(self, module: str, name: str) -> Any:
        if name not in _DATA.get(module.replace("numpy._core", "numpy.core"), ()):
            raise pickle.UnpicklingError(f"it holds {module}.{name}, which is not plain data")
        return super().find_class(module, name)


def read_coco(path: Path) -> Rows:
    """A row for each of an image's first five captions."""
    with path.open("rb") as file:
        try:
            data = _DataOnly(file, encoding="latin1").load()  # Python 2 wrote them.
            images = np.array([data["features"][i] for i in range(len(data["features"]))], "f4")
            if images.ndim != 2 or not images.size or not np.isfinite(images).all():
                raise ValueError("the features are not a matrix of finite numbers")
            captions = []
            for image in range(len(images)):
                keys = data["image_to_caption_ids"][image][:CAPTIONS]
                if len(keys) < CAPTIONS:
                    raise ValueError(f"image {image} has fewer than {CAPTIONS} captions")
                captions += [[data["captions"][key]["cleaned_caption"] + " ."] for key in keys]
        except Exception as error:  # A damaged pickle can raise nearly anything.
            raise UserError(
                f"{path} is not SentEval's COCO file ({type(error).__name__}: {error!s:.200}); "
                "get a fresh copy"
            ) from None
    targets = np.arange(len(images)).repeat(CAPTIONS)
    return Rows(np.array(captions, object), targets, np.full(len(targets), ""), images=images)
