"""The functional model that joins an encoder and a head."""

import logging
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from tf_nli.backend import keras
from tf_nli.encoders import find_source, is_untrained, load_encoder
from tf_nli.encoders.base import TextEncoder
from tf_nli.errors import UserError
from tf_nli.heads import Head, head_kind
from tf_nli.settings import require
from tf_nli.texts import as_texts

logger = logging.getLogger(__name__)

Output = Literal["probabilities", "logits", "score"]


def join(encoder: TextEncoder, head: Head, output: Output = "probabilities") -> keras.Model:
    texts = {name: keras.Input((), dtype="string", name=name) for name in ("premise", "hypothesis")}
    outputs = head([encoder(texts["premise"]), encoder(texts["hypothesis"])])
    return keras.Model(texts, outputs[output], name="nli")


def copy_joined(encoder: TextEncoder, head: Head, fine_tune: bool) -> keras.Model:
    """A network with weights of its own, since training the originals would outdate an index."""
    new_encoder = encoder.twin()
    weights = encoder.named_weights()
    for name, weight in new_encoder.named_weights().items():
        weight.assign(weights[name])
    new_encoder.trainable = fine_tune
    return join(new_encoder, head.copy())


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
    fine_tune: bool | None = None,
    output: Output = "probabilities",
    texts: Iterable[Any] | None = None,
) -> keras.Model:
    """A Keras model from {"premise": strings, "hypothesis": strings}, with an untrained head.

    Args:
        encoder: minilm, sbert, tfh, a Hugging Face name, a TF Hub URL, a folder of either kind,
            or the name of one to train, such as bilstm-max.
        head: The name of a comparing algorithm.
        encoder_options: Such as {"max_length": 64}.
        head_options: Such as {"units": [256, 64]}.
        fine_tune: Whether `fit` also trains the encoder. By default, only an untrained one.
        output: (n, 3) "probabilities" or "logits", or the (n,) "score" that `RootLoss` takes.
        texts: Training texts, from which a new encoder takes its words and their frequencies.

    >>> network = build_model("dan", texts=["La camera è pulita", "Era tutto sporco"])
    >>> network.output.shape
    (None, 3)
    """
    outputs = ("probabilities", "logits", "score")
    require(output in outputs, "output", " or ".join(outputs), output)
    if head_kind(head).fit == "svm":
        raise UserError(f"the {head} head is not fitted by Keras; use 'tf-nli train --head {head}'")
    source = find_source(encoder, encoder_options)
    text_encoder = load_encoder(source)
    text_encoder.trainable = is_untrained(source) if fine_tune is None else fine_tune
    if texts is not None:
        text_encoder.adapt(as_texts(texts))
    elif getattr(text_encoder, "counts_words", False):
        logger.warning("Without texts=, the %s encoder weighs every word alike", encoder)
    return join(text_encoder, Head(head, text_encoder.dimension, head_options), output)
