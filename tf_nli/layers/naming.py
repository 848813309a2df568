"""Names for a model's weights that do not depend on Keras's own, which vary."""

from tf_nli.backend import keras


def named_weights(model: keras.Model) -> dict[str, keras.Variable]:
    """Each weight as layer/weight or layer/sublayer/weight, by the names that we gave them."""
    named: dict[str, keras.Variable] = {}

    def visit(layer: keras.layers.Layer, prefix: str) -> None:
        children = [
            child for child in vars(layer).values() if isinstance(child, keras.layers.Layer)
        ]
        inner = {id(weight) for child in children for weight in child.weights}
        for weight in layer.weights:
            if id(weight) not in inner:
                named[f"{prefix}/{weight.name}"] = weight
        for child in children:
            visit(child, f"{prefix}/{child.name}")

    for layer in model.layers:
        visit(layer, layer.name)
    return named
