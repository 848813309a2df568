import json
import subprocess
import sys
import tarfile

import numpy as np
import pytest
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel

import tf_nli
from tests.checkpoints import write_checkpoint
from tf_nli import cli
from tf_nli.backend import tf
from tf_nli.errors import UserError
from tf_nli.serving.hub import export_hub

pytest.importorskip("tensorflow_text")

TEXTS = ["la camera è bella", "", "Why? " * 100, "LA CENA, 中 è pessima!"]

# The stand-in is the one that docs/hub.md gives.
PLAIN_HUB = """
import json, sys, types, packaging.version
sys.modules["pkg_resources"] = types.SimpleNamespace(parse_version=packaging.version.parse)
import tensorflow as tf, tensorflow_hub as hub, tensorflow_text

folder, texts = sys.argv[1], json.loads(sys.argv[2])
model = hub.load(folder)
with tf.GradientTape() as tape:
    training = model(texts, training=True)
gradients = tape.gradient(training, model.trainable_variables)
layer = hub.KerasLayer(model)(tf.constant(texts))
print(json.dumps({
    "vectors": [v.numpy().tolist() for v in (model(texts), training, layer)],
    "no_texts": list(model(tf.constant([], tf.string)).shape),
    "bad_bytes": model(tf.constant([b"\\xff\\xfe"])).numpy().tolist(),
    "names": [v.name for v in model.variables],
    "gradients": sum(g is not None for g in gradients),
    "losses": len(model.regularization_losses),
    "imported": "tf_nli" in sys.modules,
}))
"""


@pytest.fixture(scope="module")
def tuned(tmp_path_factory):
    """A WordPiece model with a changed encoder, and its export by the command."""
    folder = tmp_path_factory.mktemp("tuned")
    checkpoint = write_checkpoint(folder / "checkpoint", pieces="wordpiece")
    network = tf_nli.build_model(checkpoint, head_options={"units": [4]})
    weights = network.get_layer("encoder").named_weights()
    weights["block_1/contract_norm/beta"].assign_add(np.ones(16, np.float32))
    tf_nli.save(network, folder / "model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cli, "COMMANDS", ("hub",))
        assert cli.main(["hub", "--model", str(folder / "model"), "-o", str(folder / "a/hub")]) == 0
    return tf_nli.load(folder / "model"), folder / "a/hub", weights


def test_plain_hub_load_gives_our_vectors(tuned):
    model, export, weights = tuned
    command = [sys.executable, "-c", PLAIN_HUB, str(export), json.dumps(TEXTS)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    for vectors in found["vectors"]:
        np.testing.assert_allclose(vectors, model.encode(TEXTS), rtol=0, atol=1e-5)
    assert found["no_texts"] == [0, 16]
    assert np.isfinite(found["bad_bytes"]).all()
    assert found["names"] == [f"{name}:0" for name in weights]
    assert (found["gradients"], found["losses"], found["imported"]) == (len(weights), 0, False)


def test_weights_are_stored_once_and_no_op_calls_python(tuned):
    _, export, weights = tuned
    stored = tf.train.list_variables(str(export / "variables/variables"))
    assert sorted(shape for name, shape in stored if name.endswith("VARIABLE_VALUE")) == sorted(
        list(weight.shape) for weight in weights.values()
    )
    graph = SavedModel.FromString((export / "saved_model.pb").read_bytes()).meta_graphs[0].graph_def
    ops = {node.op for function in graph.library.function for node in function.node_def}
    assert any("Wordpiece" in op for op in ops)
    assert not [op for op in ops if "PyFunc" in op or "Xla" in op]


def test_an_archive_has_hubs_layout_and_no_owner(tiny_checkpoint, tmp_path, monkeypatch):
    def write(encoder, folder):
        assert encoder.tokenizer.limit == 8
        (folder / "saved_model.pb").write_bytes(b"graph")

    monkeypatch.setattr("tf_nli.serving.reusable.write_reusable", write)
    path = export_hub(
        tmp_path / "m.tar.gz", encoder=tiny_checkpoint, encoder_options={"max_length": 8}
    )
    assert list(tmp_path.iterdir()) == [path]
    with tarfile.open(path, "r:gz") as tar:
        assert [(m.name, m.uname, m.uid) for m in tar] == [("saved_model.pb", "", 0)]


@pytest.mark.parametrize("name", ["hub", "hub.tar.gz"])
def test_a_failed_export_leaves_nothing(name, tiny_checkpoint, tmp_path, monkeypatch):
    def save(root, folder, signatures):
        tf.io.write_file(f"{folder}/saved_model.pb", "half")
        raise tf.errors.ResourceExhaustedError(None, None, "No space left on device")

    monkeypatch.setattr(tf.saved_model, "save", save)
    with pytest.raises(UserError, match="No space left"):
        export_hub(tmp_path / name, encoder=tiny_checkpoint)
    assert not list(tmp_path.iterdir())


def test_without_tensorflow_text_nothing_is_written(tiny_checkpoint, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow_text", None)
    with pytest.raises(UserError, match="needs tensorflow-text"):
        export_hub(tmp_path / "hub", encoder=tiny_checkpoint)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("output", "arguments", "message"),
    [
        (".", {}, "already exists"),
        ("kept.tar.gz", {}, "already exists"),
        ("kept.tar.gz/hub", {}, "inside a file"),
        ("new", {"encoder": "a", "model": "b"}, "name one of them"),
        ("new", {"model": "b", "encoder_options": {"max_length": 8}}, "keeps its own"),
        ("new", {"model": "absent"}, "neither a preset"),
    ],
)
def test_mistakes_change_nothing(output, arguments, message, tmp_path):
    (tmp_path / "kept.tar.gz").write_text("mine")
    with pytest.raises(UserError, match=message):
        export_hub(tmp_path / output, **arguments)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_hub_encoder_is_not_exported_again(tuned, tmp_path):
    with pytest.raises(UserError, match="in Hub's format already"):
        export_hub(tmp_path / "hub", encoder=tuned[1])
