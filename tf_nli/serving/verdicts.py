"""Finding, in a graph, the reviews that a user has answered."""

import numpy as np

from tf_nli.backend import tf
from tf_nli.layers.base import Tensor
from tf_nli.questions.labels import Labels
from tf_nli.serving.network import as_utf8
from tf_nli.tables.cells import KEY_DASHES, KEY_ENDS, KEY_IGNORED, KEY_LENGTH, match_key


def verdicts_in_graph(texts: Tensor, names: list[str], labels: Labels) -> Tensor:
    """(reviews, queries): 1 for a user's yes, -1 for a no. The export holds only hashes."""
    keys = list(dict.fromkeys(match_key(text) for name in labels for text in labels[name]))
    if not keys:
        return tf.zeros((tf.size(texts), len(names)), tf.int32)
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
