"""Requests that TF Serving replays before it takes traffic."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.backend import tf
from tf_nli.models.runtime import Runtime

FILE = Path("assets.extra", "tf_serving_warmup_requests")
TEXTS = ["La camera era pulita, ma rumorosa. Tornerò.", "The price is fair"]


def write_warmup(folder: Path, name: str, signatures: Iterable[str], model: Runtime) -> None:
    vectors, prints = np.zeros((2, model.dimension), np.float32), [model.fingerprint] * 2
    requests: dict[str, dict[str, Any]] = {
        "serving_default": {"premise": TEXTS, "hypothesis": TEXTS[::-1]},
        "encode": {"text": TEXTS},
        "compare": {
            "premise_embedding": vectors,
            "hypothesis_embedding": vectors,
            "premise_fingerprint": prints,
            "hypothesis_fingerprint": prints,
        },
        "query": {"text": TEXTS, "hypothesis": TEXTS},
        "answer": {"text": TEXTS},
    }
    (folder / FILE).parent.mkdir(exist_ok=True)
    with tf.io.TFRecordWriter(str(folder / FILE)) as writer:
        for signature in signatures:
            writer.write(_prediction_log(name, signature, requests[signature]))


def _prediction_log(name: str, signature: str, inputs: dict[str, Any]) -> bytes:
    """PredictionLog{predict_log{request{model_spec{name, signature_name}, inputs}}}.

    tensorflow-serving-api has these messages, but each of its releases demands a TensorFlow and a
    protobuf, which an install would then replace. The tests parse the records with it.
    """
    request = _field(1, _field(1, name.encode()) + _field(3, signature.encode()))
    for key, value in inputs.items():
        tensor = tf.make_tensor_proto(value).SerializeToString()
        request += _field(2, _field(1, key.encode()) + _field(2, tensor))
    return _field(6, _field(1, request))


def _field(number: int, content: bytes) -> bytes:
    """A length-delimited field of a protocol buffer, for numbers below 16."""
    header, size = bytearray([number << 3 | 2]), len(content)
    while size > 127:
        header.append(size & 127 | 128)
        size >>= 7
    return bytes([*header, size]) + content
