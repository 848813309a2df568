"""What all our layers share."""

from typing import Any, ClassVar

from tf_nli.backend import keras

Tensor = Any
Shape = tuple[int | None, ...]

serializable = keras.saving.register_keras_serializable(package="tf_nli")


class Layer(keras.layers.Layer):
    """A layer whose config is the attributes named in `settings`."""

    settings: ClassVar[tuple[str, ...]] = ()

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {name: getattr(self, name) for name in self.settings}
