"""The functional model that joins an encoder and a head."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from tf_nli.backend import keras
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.base import TextEncoder
from tf_nli.errors import UserError
from tf_nli.heads import Head, head_kind
from tf_nli.settings import require

Output = Literal["probabilities", "logits", "score"]


def join(encoder: TextEncoder, head: Head, output: Output = "probabilities") -> keras.Model:
    texts = {name: keras.Input((), dtype="string", name=name) for name in ("premise", "hypothesis")}
    outputs = head([encoder(texts["premise"]), encoder(texts["hypothesis"])])
    return keras.Model(texts, outputs[output], name="nli")


def copy_joined(encoder: TextEncoder, head: Head, fine_tune: bool) -> keras.Model:
    """A network with weights of its own, since training the originals would outdate an index."""
    new_encoder, new_head = load_encoder(encoder.source), Head.from_config(head.get_config())
    weights = encoder.named_weights()
    for name, weight in new_encoder.named_weights().items():
        weight.assign(weights[name])
    new_head.set_weights(head.get_weights())
    new_encoder.trainable = fine_tune
    return join(new_encoder, new_head)


def parts(network: keras.Model) -> tuple[TextEncoder, Head]:
    layers = getattr(network, "layers", [])
    encoders = [layer for layer in layers if isinstance(layer, TextEncoder)]
    heads = [layer for layer in layers if isinstance(layer, Head)]
    if len(encoders) != 1 or len(heads) != 1 or len(layers) != 4:
        raise UserError("this is not a model from tf_nli.build_model; use Keras's own save for it")
    return encoders[0], heads[0]


def build_model(
    encoder: str | Path = "minilm",
    head: str = "dense",
    *,
    encoder_options: Mapping[str, Any] | None = None,
    head_options: Mapping[str, Any] | None = None,
    fine_tune: bool = False,
    output: Output = "probabilities",
) -> keras.Model:
    """A Keras model from {"premise": strings, "hypothesis": strings}, with an untrained head.

    Args:
        encoder: minilm, sbert, tfh, a Hugging Face name, a TF Hub URL, or a folder of either kind.
        head: The name of a comparing algorithm.
        encoder_options: Such as {"max_length": 64}.
        head_options: Such as {"units": [256, 64]}.
        fine_tune: Whether `fit` also trains the encoder.
        output: (n, 3) "probabilities" or "logits", or the (n,) "score" that `RootLoss` takes.
    """
    outputs = ("probabilities", "logits", "score")
    require(output in outputs, "output", " or ".join(outputs), output)
    if head_kind(head).fit == "svm":
        raise UserError(f"the {head} head is not fitted by Keras; use 'tf-nli train --head {head}'")
    text_encoder = load_encoder(find_source(encoder, encoder_options))
    text_encoder.trainable = fine_tune
    return join(text_encoder, Head(head, text_encoder.dimension, head_options), output)
