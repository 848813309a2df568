"""Ask a corpus of reviews a question: which entail it, contradict it, or are silent."""

import importlib
from typing import TYPE_CHECKING, Any

from tf_nli.classes import CLASSES
from tf_nli.errors import UserError

if TYPE_CHECKING:
    from tf_nli import datasets, layers
    from tf_nli.api import Model, custom_objects, load, save
    from tf_nli.app.server import App
    from tf_nli.corpus import Answers, Corpus, Themes
    from tf_nli.models.network import build_model
    from tf_nli.serving.hub import export_hub
    from tf_nli.training.hypermodel import HyperModel
    from tf_nli.training.losses import RootLoss
    from tf_nli.training.schedule import Warmup

__all__ = [
    "CLASSES",
    "Answers",
    "App",
    "Corpus",
    "HyperModel",
    "Model",
    "RootLoss",
    "Themes",
    "UserError",
    "Warmup",
    "build_model",
    "custom_objects",
    "datasets",
    "export_hub",
    "layers",
    "load",
    "save",
]

# Imported on first use, because TensorFlow takes seconds.
_PACKAGES = ("datasets", "layers")
_HOMES = {
    "Answers": "corpus",
    "App": "app.server",
    "Corpus": "corpus",
    "HyperModel": "training.hypermodel",
    "Model": "api",
    "RootLoss": "training.losses",
    "Themes": "corpus",
    "Warmup": "training.schedule",
    "build_model": "models.network",
    "custom_objects": "api",
    "export_hub": "serving.hub",
    "load": "api",
    "save": "api",
}


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return importlib.import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
