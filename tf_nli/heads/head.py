"""A head as a Keras functional model that knows how it was made."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from tf_nli.backend import keras
from tf_nli.classes import CONTRADICTION, ENTAILMENT
from tf_nli.heads.registry import head_kind
from tf_nli.layers import Standardize, Thresholds
from tf_nli.layers.base import Tensor, serializable
from tf_nli.settings import configure


@serializable
class Head(keras.Model):
    """[u, v] to a dict of `logits`, `probabilities` and `score`.

    The score is a scalar head's own number, or else P(entailment) - P(contradiction).
    """

    def __init__(
        self, kind: str, dimension: int, options: Mapping[str, Any] | None = None, **kwargs: Any
    ) -> None:
        entry = head_kind(kind)
        settings: Any = configure(entry.options, options or {}, f"the {kind} head")
        u, v = (keras.Input((dimension,), name=name) for name in "uv")
        wired = entry.wire(u, v, settings)
        logits, score = wired if isinstance(wired, tuple) else (wired, None)
        probabilities = keras.ops.softmax(keras.ops.cast(logits, "float32"))
        if score is None:
            score = probabilities[:, ENTAILMENT] - probabilities[:, CONTRADICTION]
        outputs = {"logits": logits, "probabilities": probabilities, "score": score}
        super().__init__([u, v], outputs, **{"name": "head", **kwargs})
        self.kind, self.dimension, self.options = kind, dimension, settings

    def adapt(self, u: Tensor, v: Tensor) -> None:
        """Sets the standardisation, if the head has one, from a sample of pairs."""
        for layer in self.layers:
            if isinstance(layer, Standardize):
                layer.adapt(keras.Model(self.inputs, layer.input)([u, v]))

    def copy(self) -> "Head":
        """An equal head with weights of its own."""
        head = Head.from_config(self.get_config())
        head.set_weights(self.get_weights())
        return head

    @property
    def thresholds(self) -> Thresholds | None:
        return next((layer for layer in self.layers if isinstance(layer, Thresholds)), None)

    def get_config(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "dimension": self.dimension,
            "options": asdict(self.options),
            "trainable": self.trainable,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Head":
        return cls(**config)
