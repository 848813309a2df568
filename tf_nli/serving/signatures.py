"""The signatures that every export has: serving_default, encode, compare and query."""

from collections.abc import Callable
from typing import Any

from tf_nli.backend import tf
from tf_nli.classes import CLASSES, NEUTRAL
from tf_nli.layers.base import Tensor
from tf_nli.passages.patterns import SPACES
from tf_nli.scoring import graph_ops
from tf_nli.scoring.decision import answer
from tf_nli.scoring.graph_ops import Segments
from tf_nli.serving.network import Encoded, Network, in_parts

Outputs = dict[str, Tensor]
REFUSED = "refused"


def signature(function: Callable[..., Outputs], **inputs: tf.TensorSpec) -> Any:
    specs = [tf.TensorSpec(spec.shape, spec.dtype, name) for name, spec in inputs.items()]
    return tf.function(function, input_signature=specs, autograph=False).get_concrete_function()


def strings() -> tf.TensorSpec:
    return tf.TensorSpec((None,), tf.string)


def labelled(probabilities: Tensor) -> Outputs:
    return {
        "probabilities": probabilities,
        "label": tf.gather(CLASSES, tf.argmax(probabilities, -1)),
    }


def general_signatures(network: Network, batching: bool) -> dict[str, Any]:
    """With `batching`, only those in which a row of output depends on its own row of input."""
    fingerprint = network.model.fingerprint

    def decided(premises: Encoded, hypotheses: Encoded, partners: Tensor) -> Tensor:
        scores = network.scores(premises, hypotheses.vectors, hypotheses.ngrams, partners)
        texts = Segments(premises.counts)
        return answer(graph_ops, [scores], texts, length=network.reading.length).probabilities

    def predict(premise: Tensor, hypothesis: Tensor) -> Outputs:
        count = _one_length(premise=premise, hypothesis=hypothesis)
        premise, hypothesis = (tf.gather(texts, tf.range(count)) for texts in (premise, hypothesis))
        left, right = network.read(premise, True), network.read(hypothesis, False)
        found = decided(left, right, tf.repeat(tf.range(count), left.counts))
        return labelled(_silent_where(_blank(hypothesis), found))

    def encode(text: Tensor) -> Outputs:
        return {
            "embedding": network.encode(text),
            "fingerprint": tf.fill(tf.shape(text), fingerprint),
        }

    def compare(u: Tensor, v: Tensor, u_print: Tensor, v_print: Tensor) -> Outputs:
        rows = tf.range(_one_length(**dict(zip(compared, (u, v, u_print, v_print), strict=True))))
        u, v, u_print, v_print = (tf.gather(each, rows) for each in (u, v, u_print, v_print))
        current = (u_print == fingerprint) & (v_print == fingerprint)
        found = network.compare(u, v, rows, rows)
        finite = tf.reduce_all(tf.math.is_finite(tf.concat([u, v, found], 1)), 1)
        if batching:  # An error would also fail the other clients' requests in the batch.
            good = current & finite
            return {
                "probabilities": tf.where(good[:, None], found, 0.0),
                "label": tf.where(good, labelled(found)["label"], REFUSED),
            }
        stale = "an embedding is from another encoder version; encode its text again"
        broken = "an embedding is not finite, or is far too large; encode its text again"
        with tf.control_dependencies([_check(current, stale), _check(finite, broken)]):
            return labelled(tf.identity(found))

    def query(text: Tensor, hypothesis: Tensor) -> Outputs:
        left, right = network.read(text, True), network.read(hypothesis, False)
        count = tf.size(hypothesis)
        found = in_parts(count, lambda _: 1, lambda number, _: decided(left, right, number), 3)
        found = tf.transpose(tf.reshape(found, (count, tf.size(text), 3)), (1, 0, 2))
        return labelled(_silent_where(_blank(hypothesis), found))

    vectors = tf.TensorSpec((None, network.model.dimension))
    compared = {
        "premise_embedding": vectors,
        "hypothesis_embedding": vectors,
        "premise_fingerprint": strings(),
        "hypothesis_fingerprint": strings(),
    }
    signatures = {
        "serving_default": signature(predict, premise=strings(), hypothesis=strings()),
        "encode": signature(encode, text=strings()),
        "compare": signature(compare, **compared),
    }
    if not batching:
        signatures["query"] = signature(query, text=strings(), hypothesis=strings())
    return signatures


def _check(holds: Tensor, message: str) -> Tensor:
    return tf.debugging.Assert(tf.reduce_all(holds), [message])


def _one_length(**inputs: Tensor) -> Tensor:
    """The length that all share. TensorFlow would otherwise stretch an input of length 1."""
    lengths = tf.stack([tf.shape(value)[0] for value in inputs.values()])
    message = f"{', '.join(inputs)} must have the same length, but have"
    same = tf.debugging.Assert(tf.reduce_all(lengths == lengths[0]), [message, lengths], 4)
    with tf.control_dependencies([same]):
        return tf.reduce_min(lengths)


def _blank(texts: Tensor) -> Tensor:
    return tf.strings.regex_full_match(texts, f"[{SPACES}]*")


def _silent_where(blank: Tensor, probabilities: Tensor) -> Tensor:
    return tf.where(blank[..., None], tf.one_hot(NEUTRAL, 3), probabilities)
