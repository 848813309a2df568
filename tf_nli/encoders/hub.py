"""TF Hub text encoders as a Keras 3 layer, which `hub.KerasLayer` is not."""

import logging
import re
import shutil
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from tf_nli.backend import keras, tf
from tf_nli.encoders.base import TextEncoder
from tf_nli.encoders.hub_files import locate, model_files
from tf_nli.encoders.hub_graph import TextGraph, named_variables, restore
from tf_nli.encoders.source import Source
from tf_nli.errors import UserError
from tf_nli.layers.base import Tensor, serializable
from tf_nli.settings import configure

logger = logging.getLogger(__name__)

# The first that any name matches is used: beside Layer_0, tanh_layer_0 is a projection on top.
_LAYER_NUMBERS = (
    re.compile(r"(?:^|/)(?:layer|block|residualhidden)[_.-]*(\d+)/", re.IGNORECASE),
    re.compile(r"(?:layer|block)[_.-]*(\d+)/", re.IGNORECASE),
)


@dataclass(frozen=True)
class Options:
    output: str | None = None  # Which entry holds the vectors, if the model returns several.


@serializable
class HubEncoder(TextEncoder):
    """Its weights are the restored graph's own variables, so nothing is copied between them."""

    def __init__(self, source: Source, trainable: bool | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        options = configure(Options, source.options, "the encoder")
        folder, digest = locate(source)
        self.source = replace(source, sha256=digest)
        self.graph = TextGraph(source, folder, options.output)
        self.dimension = self.graph.dimension
        offered = {id(v) for v in getattr(self.graph.restored, "trainable_variables", ())}
        self._named = {
            name: keras.Variable(
                variable,
                # A gradient tape does not watch a variable that was created frozen.
                trainable=id(variable) in offered and variable.trainable,
                autocast=False,
                name=re.sub(r"[^A-Za-z0-9]+", "_", name).strip("_"),
            )
            for name, variable in named_variables(self.graph.restored).items()
        }
        self._tunable = bool(self.trainable_weights)
        self.trainable = False  # Keras skips the setter for a value that is unchanged.
        self.trainable = self._tunable if trainable is None else trainable

    @classmethod
    def load(cls, source: Source, dtype: str | None = None) -> "HubEncoder":
        if dtype not in (None, "float32"):
            logger.warning("A TF Hub encoder keeps the precision it was saved in, not %s", dtype)
        return cls(source, dtype="float32", name="encoder")

    @property
    def trainable(self) -> bool:
        return bool(super().trainable)

    @trainable.setter
    def trainable(self, value: bool) -> None:
        if value and not self._tunable:
            raise UserError(
                f"cannot fine-tune the encoder {self.source.name}: it has no trainable variables; "
                "keep it frozen, or choose another"
            )
        keras.layers.Layer.trainable.fset(self, value)

    def embed(self, inputs: Tensor, training: bool = False) -> Tensor:
        # A frozen encoder neither drops out nor updates its statistics.
        learning = bool(training) and any(weight.trainable for weight in self.weights)
        return self.graph(tf.convert_to_tensor(inputs, tf.string), learning)

    def named_weights(self) -> dict[str, keras.Variable]:
        return dict(self._named)

    def pretrained_weights(self) -> Iterator[tuple[str, NDArray[Any]]]:
        restored = restore(self.source, locate(self.source)[0])
        for name, variable in named_variables(restored).items():
            yield name, variable.numpy()

    def blocks(self) -> list[list[str]]:
        for pattern in _LAYER_NUMBERS:
            layers: dict[int, list[str]] = {}
            for name in self._named:
                if match := pattern.search(name):
                    layers.setdefault(int(match[1]), []).append(name)
            if layers:
                return [layers[number] for number in sorted(layers)]
        return []

    def copy_source(self, folder: Path) -> None:
        origin, _ = locate(self.source)
        for name in model_files(origin):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(origin / name, folder / name)

    def resources(self) -> Any:
        return self.graph.restored

    def identity(self) -> Any:
        return [self.source.sha256, self.graph.output]

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"source": asdict(self.source)}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "HubEncoder":
        config = dict(config)
        return cls(Source(**config.pop("source")), **config)
