"""The `answer` signature: what `tf-nli query` says of whole reviews, for fixed queries."""

from typing import Any

import numpy as np

from tf_nli.backend import tf
from tf_nli.layers.base import Tensor
from tf_nli.passages.graph import split_in_graph
from tf_nli.questions.labels import Labels
from tf_nli.questions.queries import Queries
from tf_nli.scoring import graph_ops
from tf_nli.scoring.decision import answer
from tf_nli.scoring.graph_ops import Segments
from tf_nli.scoring.scorer import Scorer
from tf_nli.scoring.sharpening import learn
from tf_nli.serving.network import Encoded, Network, as_utf8
from tf_nli.serving.signatures import Outputs, labelled, signature, strings
from tf_nli.tables.cells import KEY_DASHES, KEY_ENDS, KEY_IGNORED, KEY_LENGTH, match_key


def answer_signature(
    network: Network, scorer: Scorer, queries: Queries, labels: Labels, combine: str
) -> Any:
    names, wordings = list(queries), list(dict.fromkeys(w for q in queries.values() for w in q))
    vectors = np.stack([scorer.hypothesis(wording) for wording in wordings])
    corrections = {name: learn(scorer, queries[name], labels[name]) for name in labels}

    def answers(text: Tensor) -> Outputs:
        passages, reviews = _read_reviews(network, text)
        asked = network.read(tf.constant(wordings), False)._replace(vectors=tf.constant(vectors))
        verdicts, found = _verdicts(text, names, labels) if any(labels.values()) else None, []
        for number, name in enumerate(names):
            correction = corrections.get(name)
            shifts = correction and correction.shifts(graph_ops, passages.vectors)
            found.append(
                answer(
                    graph_ops,
                    (network.scores(passages, asked, wordings.index(w)) for w in queries[name]),
                    reviews,
                    combine,
                    network.reading.length,
                    None if shifts is None else tf.where(passages.silent, 0.0, shifts),
                    None if verdicts is None else verdicts[:, number],
                )
            )
        probabilities, positions = (tf.stack(each, 1) for each in zip(*found, strict=True))
        return labelled(tf.ensure_shape(probabilities, (None, len(names), 3))) | {
            "evidence": tf.gather(passages.written, positions),
            "query": tf.tile([names], (tf.size(text), 1)),  # Every output needs a row a review.
        }

    return signature(answers, text=strings())


def _read_reviews(network: Network, texts: Tensor) -> tuple[Encoded, Segments]:
    """A blank review gets one blank passage."""
    split = split_in_graph(texts)
    blanks = tf.cast(split.row_lengths() == 0, tf.int64)
    filler = tf.RaggedTensor.from_row_lengths(tf.fill([tf.reduce_sum(blanks)], ""), blanks)
    split = tf.concat([split, filler], 1)
    passages = network.read(split.values, True)
    reviews = Segments(Segments(split.row_lengths()).sum(passages.counts))
    worded = reviews.sum(tf.cast(~passages.silent, tf.int32)) > 0
    return passages._replace(silent=~reviews.spread(worded)), reviews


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

    texts = tf.strings.regex_replace(as_utf8(texts), KEY_IGNORED, "")
    texts = tf.strings.regex_replace(tensorflow_text.case_fold_utf8(texts), KEY_DASHES, "-")
    return tf.strings.regex_replace(
        tf.strings.substr(texts, 0, KEY_LENGTH, "UTF8_CHAR"), KEY_ENDS, ""
    )
