"""Runs exports in a TensorFlow session, as the server does. It never imports tf_nli.

    python session.py REQUESTS REPLIES

Both files are pickles that a test owns: {export: {key: (signature, inputs)}} in, and
{export: {key: outputs, or the error's message}} out.
"""

import pickle
import sys
from pathlib import Path

import tensorflow as tf
import tensorflow_text  # noqa: F401 (The server links these ops.)


def replies(export, requests):
    with tf.compat.v1.Session(graph=tf.Graph()) as session:
        signatures = tf.compat.v1.saved_model.load(session, ["serve"], export).signature_def
        for key, (name, inputs) in requests.items():
            signature = signatures[name]
            feeds = {signature.inputs[given].name: value for given, value in inputs.items()}
            try:
                yield key, session.run({k: v.name for k, v in signature.outputs.items()}, feeds)
            except tf.errors.OpError as error:
                yield key, error.message


if __name__ == "__main__":
    asked = pickle.loads(Path(sys.argv[1]).read_bytes())
    found = {export: dict(replies(export, requests)) for export, requests in asked.items()}
    assert "tf_nli" not in sys.modules
    Path(sys.argv[2]).write_bytes(pickle.dumps(found))
