"""The `answer` signature: what `tf-nli query` says of whole reviews, for fixed queries."""

from typing import Any

import numpy as np

from tf_nli.backend import tf
from tf_nli.layers.base import Tensor
from tf_nli.passages.graph import split_in_graph
from tf_nli.questions.labels import Labels
from tf_nli.questions.queries import Queries
from tf_nli.scoring import rules_graph
from tf_nli.scoring.sharpening import SHORTEST, learn
from tf_nli.serving.network import Network, as_utf8
from tf_nli.serving.signatures import Outputs, labelled, signature, strings
from tf_nli.tables.cells import KEY_LENGTH, match_key


def answer_signature(network: Network, queries: Queries, labels: Labels, combine: str) -> Any:
    model, names = network.model, list(queries)
    hypotheses = [[model.encode([wording])[0] for wording in queries[name]] for name in names]
    owners = np.repeat(np.arange(len(names), dtype=np.int32), list(map(len, hypotheses)))
    columns = owners if combine == "vote" else np.arange(len(names))
    directions = np.zeros((len(names), model.dimension), np.float32)
    biases = np.zeros(len(names), np.float32)
    for number, name in enumerate(names):
        if found := learn(model, hypotheses[number], labels.get(name, {}), model.encode):
            directions[number], biases[number] = found.direction, found.bias

    def answer(text: Tensor) -> Outputs:
        count, split = tf.size(text), split_in_graph(text)
        rows = tf.cast(split.value_rowids(), tf.int32)
        distinct, places = tf.unique(split.values)
        u = network.encode(distinct)
        scores = network.cross(u, tf.constant(np.concatenate(hypotheses)))
        if combine == "mean":
            by_wording = tf.transpose(scores, (1, 0, 2))
            means = tf.math.unsorted_segment_mean(by_wording, owners, len(names))
            scores = tf.transpose(means, (1, 0, 2))
        if labels:
            units = u / tf.maximum(tf.norm(u, axis=1, keepdims=True), SHORTEST)
            scores = rules_graph.shifted(scores, units @ directions[columns].T + biases[columns])
        scores = tf.gather(scores, places)
        if labels:
            verdicts = tf.gather(_verdicts(text, names, labels), columns, axis=1)
            scores = rules_graph.obey(scores, rows, count, verdicts)
        probabilities, chosen = rules_graph.decide(scores, rows, count)
        if combine == "vote":
            probabilities, chosen = rules_graph.vote(probabilities, chosen, owners, len(names))
        return labelled(tf.ensure_shape(probabilities, (None, len(names), 3))) | {
            "evidence": tf.gather(tf.concat([split.values, [""]], 0), chosen),
            "query": tf.tile([names], (count, 1)),  # Every output needs a row a review.
        }

    return signature(answer, text=strings())


def _verdicts(texts: Tensor, names: list[str], labels: Labels) -> Tensor:
    """(reviews, queries): 1 for a user's yes, -1 for a no. The export holds only hashes."""
    keys = list(dict.fromkeys(match_key(text) for name in labels for text in labels[name]))
    with tf.init_scope():
        hashes = _hashed(keys).numpy()
    position = {key: number for number, key in enumerate(keys)}
    table = np.zeros((len(keys), len(names)), np.int32)
    for name, answered in labels.items():
        for text, match in answered.items():
            table[position[match_key(text)], names.index(name)] = 1 if match else -1
    order, wanted = np.argsort(hashes), _hashed(_match_keys(texts))
    nearest = tf.minimum(tf.searchsorted(hashes[order], wanted), len(keys) - 1)
    known = tf.gather(hashes[order], nearest) == wanted
    return tf.where(known[:, None], tf.gather(table[order], nearest), 0)


def _hashed(keys: Tensor) -> Tensor:
    return tf.strings.to_hash_bucket_fast(keys, 2**63 - 1)


def _match_keys(texts: Tensor) -> Tensor:
    """`match_key`, in a graph."""
    import tensorflow_text

    gaps = r"[\p{Cc}\p{Z}\x{feff}\x{fffe}\x{ffff}]+"
    texts = tf.strings.regex_replace(as_utf8(texts), gaps, " ")
    texts = tf.strings.regex_replace(tensorflow_text.normalize_utf8(texts, "NFC"), "^[' ]+| $", "")
    return tf.strings.substr(texts, 0, KEY_LENGTH, "UTF8_CHAR")
