"""Small SavedModels with the habits of published ones, and those that must be refused."""

import shutil
import socket
from dataclasses import replace

import numpy as np
import pytest

import tf_nli
from tests.hub_server import serve
from tf_nli.backend import keras, tf
from tf_nli.encoders import Source, find_source, hub_files, load_encoder
from tf_nli.errors import UserError
from tf_nli.serving.hub import pack

TEXTS = ["la camera è bella", "la", "la cena è pessima"]
PAIRS = {"premise": tf.constant(TEXTS), "hypothesis": tf.constant(TEXTS[::-1])}
STRINGS = tf.TensorSpec((None,), tf.string)
USE_NAMES = [
    "Embeddings/sharded_0",
    "Embeddings/sharded_1",
    "Encoder/Layer_10/kernel/part_0",
    "Encoder/Layer_2/kernel/part_0",
    "Encoder/Layer_2/kernel/part_1",
    "Encoder/Layer_2/kernel/part_1",
    "hidden_layers/tanh_layer_0/weights",
]


def features(texts):
    return tf.sin(tf.cast(tf.strings.length(texts), tf.float32)[:, None] * [1.0, 2.0, 3.0, 4.0])


def write(folder, function, spec=STRINGS, **attributes):
    root = tf.train.Checkpoint()
    root.__call__ = tf.function(function, input_signature=[spec], autograph=False)
    for name, value in attributes.items():
        setattr(root, name, value)
    tf.saved_model.save(root, str(folder), signatures={})
    return folder


def load(name, **options):
    return load_encoder(find_source(name, options))


def refusal(name, **options):
    with pytest.raises(UserError) as caught:
        load(name, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.fixture(autouse=True)
def _hub_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TFHUB_CACHE_DIR", str(tmp_path / "hub cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture(scope="module")
def use(tmp_path_factory):
    """Sharded and repeated names, no `training`, a dict of outputs, and an open width."""
    rng = np.random.default_rng(0)
    matrices = [tf.Variable(rng.normal(size=(4, 4)).astype("f") / 2, name=n) for n in USE_NAMES]
    others = [tf.Variable(7, False, name="step", dtype=tf.int64), tf.Variable("v3", False)]

    def encode(inputs):
        x = features(inputs)
        for matrix in matrices:
            x += tf.tanh(x @ matrix)
        return {"outputs": tf.raw_ops.PlaceholderWithDefault(input=x, shape=None), "aux": x[:, :2]}

    folder = tmp_path_factory.mktemp("use") / "use"
    return write(folder, encode, variables=matrices + others, trainable_variables=matrices)


@pytest.fixture(scope="module")
def archive(use):
    pack(use, use.with_name("use.tar.gz"))
    return use.with_name("use.tar.gz").read_bytes()


def test_the_short_name_is_multilingual_use():
    url = "https://tfhub.dev/google/universal-sentence-encoder-multilingual-large/3"
    assert find_source("tfh") == Source("hub", url)


def test_names_are_distinct_and_grouped_by_layer(use):
    with tf.name_scope("outer"):
        encoder = load(use)
    names = [*USE_NAMES[:5], f"{USE_NAMES[5]}#2", USE_NAMES[6], "step"]
    assert list(encoder.named_weights()) == names
    assert encoder.blocks() == [names[3:6], [names[2]]]
    for trainable in (False, True):
        encoder.trainable = trainable
        flags = [weight.trainable for weight in encoder.named_weights().values()]
        assert flags == [trainable] * 7 + [False]


def test_fine_tuned_weights_are_saved_with_a_copy_of_the_folder(use, tmp_path):
    shutil.copytree(use, tmp_path / "use")
    network = tf_nli.build_model(tmp_path / "use", head_options={"units": [8]}, fine_tune=True)
    network.compile(keras.optimizers.SGD(0.1), "sparse_categorical_crossentropy")
    network.fit(PAIRS, np.arange(3), verbose=0)
    tf_nli.save(network, tmp_path / "model")
    shutil.rmtree(tmp_path / "use")
    with np.load(tmp_path / "model/encoder.npz") as changed:
        assert len(changed) == len(USE_NAMES)
    model = tf_nli.load(tmp_path / "model")
    np.testing.assert_allclose(model.predict(TEXTS, TEXTS[::-1]), network(PAIRS), atol=1e-5)
    np.testing.assert_allclose(model.to_keras()(PAIRS), network(PAIRS), atol=1e-5)


def test_it_can_be_part_of_another_saved_model(use, tmp_path):
    encoder = load(use)
    encoder.named_weights()[USE_NAMES[0]].assign(np.eye(4))
    write(tmp_path / "m", lambda texts: encoder.embed(texts), inner=encoder.graph.restored)
    outer = tf.saved_model.load(str(tmp_path / "m"))
    np.testing.assert_allclose(outer(TEXTS), encoder.embed(TEXTS), atol=1e-6)


def test_an_output_can_be_chosen(use, tmp_path):
    usual, other = load(use), load(use, output="aux")
    assert (usual.dimension, other.dimension) == (4, 2)
    assert usual.identity() != other.identity()
    assert refusal(use, output="absent").endswith("one of: aux, outputs")
    write(tmp_path / "two", lambda texts: {"a": features(texts), "b": features(texts)})
    assert refusal(tmp_path / "two").endswith("one of: a, b")
    assert "no option 'max_length'" in refusal(use, max_length=8)


def test_only_a_trainable_encoder_is_told_that_it_is_training(tmp_path):
    root, scale = tf.train.Checkpoint(), tf.Variable(1.0)
    root.trainable_variables = [scale]
    root.__call__ = tf.function(lambda texts, training: features(texts) * scale + float(training))
    for training in (False, True):
        root.__call__.get_concrete_function(STRINGS, training)
    tf.saved_model.save(root, str(tmp_path / "m"))
    encoder, plain = load(tmp_path / "m"), features(TEXTS)
    np.testing.assert_allclose(encoder.embed(TEXTS, training=True), plain + 1)
    np.testing.assert_allclose(encoder.embed(TEXTS), plain)
    encoder.trainable = False
    np.testing.assert_allclose(encoder.embed(TEXTS, training=True), plain)
    assert encoder.blocks() == []


def test_a_tf1_model_works_through_its_signature(tmp_path):
    v1 = tf.compat.v1
    with tf.Graph().as_default(), v1.Session() as session:
        texts = v1.placeholder(tf.string, (None,))
        vectors = features(texts) * tf.Variable(2.0)
        session.run(v1.global_variables_initializer())
        v1.saved_model.simple_save(session, str(tmp_path / "m"), {"text": texts}, {"v": vectors})
    encoder = load(tmp_path / "m")
    np.testing.assert_allclose(encoder.embed(TEXTS), features(TEXTS) * 2)
    assert not encoder.trainable


def test_one_without_trainable_variables_stays_frozen(tmp_path):
    folder = write(tmp_path / "m", features)
    with pytest.raises(UserError, match="no trainable variables; keep it frozen"):
        tf_nli.build_model(folder, fine_tune=True)
    network = tf_nli.build_model(folder, head_options={"units": [4]})
    network.save(tmp_path / "m.keras")
    loaded = keras.saving.load_model(tmp_path / "m.keras")
    np.testing.assert_allclose(loaded(PAIRS), network(PAIRS))
    assert not loaded.get_layer("encoder").trainable


@pytest.mark.parametrize(
    ("function", "spec", "reason"),
    [
        (lambda x: x * 2, tf.TensorSpec((None, 4)), "takes no batch of strings"),
        (lambda x: {"ids": tf.strings.length(x)[:, None]}, STRINGS, "no output is"),
        (lambda x: features(x)[:, None], STRINGS, "no output is"),
        (lambda x: tf.strings.to_number(x)[:, None], STRINGS, "InvalidArgumentError"),
    ],
)
def test_other_saved_models_are_refused(function, spec, reason, tmp_path):
    message = refusal(write(tmp_path / "m", function, spec))
    assert "not a text encoder" in message
    assert reason in message


@pytest.mark.parametrize("name", ["saved_model.pb", "variables/variables.data-00000-of-00001"])
def test_changed_files_are_refused(name, use, tmp_path):
    folder = shutil.copytree(use, tmp_path / "use")
    pinned = replace(load(use).source, name=str(folder))
    (folder / "variables/.DS_Store").write_text("not part of the model")
    assert hub_files.locate(pinned) == (folder, pinned.sha256)
    (folder / name).write_bytes((folder / name).read_bytes()[:100])
    with pytest.raises(UserError, match="checksum differs"):
        load_encoder(pinned)
    assert "cannot be loaded" in refusal(folder)


def test_the_users_own_hub_cache_is_shared(use, archive, tmp_path):
    with serve({"use": archive}) as server:
        url = f"{server.url}/use.tar.gz"
        folder = hub_files.tensorflow_hub().resolve(url)
        assert load(url).identity() == load(use).identity()
    assert folder.startswith(str(tmp_path / "hub cache"))
    assert len(server.requests) == 1


def test_a_failed_download_gets_one_line_and_can_be_tried_again(archive):
    with serve({"page": b"<html>Sign in</html>", "use": archive[: len(archive) // 2]}) as server:
        assert "answered 404" in refusal(f"{server.url}/absent")
        assert "not a whole tar archive" in refusal(f"{server.url}/page")
        assert "not a whole tar archive" in refusal(f"{server.url}/use")
        server.archives["use"] = archive
        assert load(f"{server.url}/use").dimension == 4


def test_an_archive_with_an_outer_folder_is_refused(use, tmp_path):
    shutil.copytree(use, tmp_path / "outer/use")
    pack(tmp_path / "outer", tmp_path / "nested.tar.gz")
    with serve({"nested": (tmp_path / "nested.tar.gz").read_bytes()}) as server:
        assert "no saved_model.pb directly in" in refusal(f"{server.url}/nested")


@pytest.mark.parametrize("listening", [False, True])
def test_a_host_that_refuses_or_stays_silent_gets_one_line(listening, monkeypatch):
    monkeypatch.setattr(hub_files, "TIMEOUT", 0.1)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        if listening:
            ours.listen()
        assert "needs to reach that host" in refusal(f"http://127.0.0.1:{ours.getsockname()[1]}/m")


def test_other_schemes_are_refused(use):
    assert "only http and https" in refusal(use.as_uri())
