"""The composed encoders in training, distillation, searches, saved models and exports."""

import json
import shutil

import numpy as np
import pytest

import tf_nli
from tests.checkpoints import SENTENCES, toy_pairs, write_pairs
from tf_nli.backend import keras, tf
from tf_nli.cli import main
from tf_nli.distillation.lesson import Lesson
from tf_nli.distillation.run import distill
from tf_nli.encoders import SHORT_NAMES, pretrained
from tf_nli.encoders.designs import DESIGNS
from tf_nli.errors import UserError
from tf_nli.models.network import parts
from tf_nli.models.storage import load_model, save_model
from tf_nli.training import run
from tf_nli.training.hypermodel import HyperModel, keras_tuner
from tf_nli.training.settings import Settings, resolved
from tf_nli.training.setup import starting_model
from tf_nli.training.space import Space
from tf_nli.training.trainable import trainable_part

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

PAIRS, TEXTS = toy_pairs(), [*SENTENCES[:4], "Parole nuove!", ""]


def accuracy(folder):
    guesses = tf_nli.load(folder).predict(PAIRS.premises, PAIRS.hypotheses).argmax(1)
    return np.mean(guesses == PAIRS.labels)


def test_infersent_learns_without_being_told_to_fine_tune(tmp_path):
    data = write_pairs(tmp_path / "pairs.tsv", PAIRS)
    flags = (
        "--encoder bilstm-max --encoder-option units=12 --encoder-option vocabulary=40 --epochs 20 "
        "--head-option features=u,v,abs_d,p --head-option units=32 --learning-rate 0.01"
    )
    assert not main(["train", str(data), "-o", str(tmp_path / "model"), *flags.split()])
    assert accuracy(tmp_path / "model") > 0.9


def test_an_svm_gets_an_encoder_that_was_trained_first(tmp_path):
    options = {"vocabulary": 40, "width": 8}
    settings = Settings("bow", options, "svm", {"gamma": "scale"}, learning_rate=0.01, epochs=2)
    run.train(PAIRS, tmp_path, settings)
    start = starting_model(resolved(settings))[0].encoder.word_table.numpy()
    assert np.abs(np.load(tmp_path / "encoder.npz")["embedding/words"] - start).max() > 0.01
    assert accuracy(tmp_path) > 0.9


def test_part_of_an_untrained_encoder_is_refused():
    with pytest.raises(UserError, match="all or left out for lstm, which starts untrained"):
        resolved(Settings("lstm", fine_tune="lora"))


@pytest.mark.parametrize("name", ["dynamic-conv", "restricted-transformer", "elmo"])
def test_a_gradient_reaches_every_weight(name):
    options = {"vocabulary": 40, "units": 16, "layers": 1}
    encoder = starting_model(resolved(Settings(name, options)))[0].encoder
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(tf.sin(encoder(tf.constant(TEXTS), training=True)))
    for gradient in map(tf.convert_to_tensor, tape.gradient(loss, encoder.trainable_weights)):
        assert np.isfinite(gradient).all()
        assert np.any(gradient)


def test_a_model_opens_without_its_vector_file_and_can_be_compressed(tmp_path):
    rng, words = np.random.default_rng(0), sorted(set(" ".join(SENTENCES).split()))
    path = tmp_path / "vectors.txt"
    path.write_text("".join(f"{w} {' '.join(map(str, rng.normal(size=6)))}\n" for w in words))
    network = tf_nli.build_model(
        "sif", "cosine", encoder_options={"vectors": path}, texts=SENTENCES
    )
    path.unlink()
    encoder, head = parts(network)
    assert not encoder.trainable_weights
    expected = encoder(tf.constant(TEXTS)).numpy()
    save_model(encoder, head, tmp_path / "exact")
    save_model(encoder, head, tmp_path / "small", step=0.05)
    np.testing.assert_allclose(tf_nli.load(tmp_path / "exact").encode(TEXTS), expected, atol=1e-6)
    error = np.abs(load_model(tmp_path / "small")[0].encode(TEXTS) - expected).max()
    assert 0 < error < 0.1 * np.abs(expected).max()
    (tmp_path / "exact/encoder/encoder.json").write_text("{}")
    with pytest.raises(UserError, match="does not match its checksum"):
        tf_nli.load(tmp_path / "exact")


def test_a_downloaded_table_is_frozen_and_is_not_copied(tiny_checkpoint, tmp_path, monkeypatch):
    names = []
    monkeypatch.setattr(pretrained, "fetch", lambda name, _: names.append(name) or tiny_checkpoint)
    options = {"vectors": "minilm", "units": 8, "project": 16}
    teacher = tmp_path / "teacher"
    tf_nli.save(tf_nli.build_model(tiny_checkpoint, "cosine"), teacher)
    lesson = Lesson(str(teacher), parallel=list(zip(SENTENCES, SENTENCES, strict=True)))
    distill(lesson, tmp_path / "student", Settings("dan", options, learning_rate=0.03, epochs=40))
    assert set(names) == {SHORT_NAMES["minilm"]}
    assert "embedding/words" not in np.load(tmp_path / "student/encoder.npz")
    assert (tmp_path / "student/encoder/encoder.json").stat().st_size < 1500
    runner = load_model(tmp_path / "student")[0]
    ours, theirs = runner.encode(SENTENCES), tf_nli.load(teacher).encode(SENTENCES)
    assert np.mean((ours - theirs) ** 2) < 0.1 * np.mean(theirs**2)
    for whole in (False, True):
        part = trainable_part(runner.encoder, Settings(fine_tune="all", train_vocabulary=whole))
        assert any(weight is runner.encoder.word_table for weight in part.weights) == whole


def test_keras_files_copies_and_exports_give_the_same_vectors(tmp_path):
    pytest.importorskip("tensorflow_text")
    options = {"vocabulary": 40, "units": 4, "layers": 1, "filters": 2, "dropout": 0.1}
    network = tf_nli.build_model("elmo", "cosine", encoder_options=options, texts=SENTENCES)
    texts, encoder = tf.constant(TEXTS), parts(network)[0]
    assert encoder.trainable_weights
    network.save(tmp_path / "model.keras")
    reopened = keras.saving.load_model(tmp_path / "model.keras", tf_nli.custom_objects())
    tf_nli.save(reopened, tmp_path / "model")
    model = tf_nli.load(tmp_path / "model")
    shutil.rmtree(tmp_path / "model")
    served = tf.saved_model.load(str(model.export(tmp_path / "served")))
    for found in (
        model.encode(TEXTS),
        parts(model.to_keras())[0](texts),
        served.signatures["encode"](text=texts)["embedding"],
    ):
        np.testing.assert_allclose(found, encoder(texts), atol=1e-5)


def test_an_encoder_option_varies_only_under_encoders_that_have_it():
    varied = {"encoder.units": "4,8", "encoder": "tfidf,gru"}
    space = Space(varied, {"encoder_options": {"vocabulary": 40, "width": 4}})
    assert space.dimensions["encoder.units"] == [4, 8]
    for name, more in (("tfidf", {}), ("gru", {"width": 4, "units": 4})):
        hp = keras_tuner.HyperParameters()
        hp.values["encoder"] = name
        assert space.settings(space.declare(hp)).encoder_options == {"vocabulary": 40} | more
    with pytest.raises(UserError, match=r"no encoder in the search \(bow\) has the option units"):
        Space({"encoder.units": "4,8"}, {"encoder": "bow"})
    assert Space({"encoder": list(DESIGNS)}, {}).dimensions["encoder"] == list(DESIGNS)


def test_a_search_saves_the_model_that_it_scored(tmp_path):
    data = str(write_pairs(tmp_path / "pairs.tsv", PAIRS))
    flags = (
        "--trials 1 --encoder dan --vary encoder.units=8,12 --encoder-option vocabulary=40 "
        "--head dense --head-option units=16 --learning-rate 0.02"
    )
    assert not main(["tune", data, "--validation", data, "-o", str(tmp_path), *flags.split()])
    about = json.loads((tmp_path / "best/model.json").read_text())["about"]
    assert accuracy(tmp_path / "best") == pytest.approx(about["validation_accuracy"])


def test_a_tuners_weights_carry_the_words_and_their_counts(tmp_path):
    hypermodel = HyperModel(encoder="tfidf", encoder_options={"vocabulary": 40}, head="cosine")
    hp = keras_tuner.HyperParameters()
    trained, blank = hypermodel.build(hp), hypermodel.build(hp)
    hypermodel.fit(hp, trained, PAIRS)
    trained.save_weights(tmp_path / "trial.h5")
    vectors = [parts(trained)[0](tf.constant(TEXTS)), parts(blank)[0](tf.constant(TEXTS))]
    assert not np.allclose(*vectors)
    blank.load_weights(tmp_path / "trial.h5")
    np.testing.assert_array_equal(parts(blank)[0](tf.constant(TEXTS)), vectors[0])


def test_keras_fits_a_recurrent_encoder_in_batches_of_a_known_size():
    keras.utils.set_random_seed(0)
    network = tf_nli.build_model("gru", "dot", encoder_options={"vocabulary": 400, "units": 8})
    network.compile(keras.optimizers.Adam(0.02), "sparse_categorical_crossentropy")
    few = toy_pairs(64)
    texts = {"premise": tf.constant(few.premises), "hypothesis": tf.constant(few.hypotheses)}
    losses = network.fit(texts, few.labels, epochs=10, verbose=0).history["loss"]
    assert losses[-1] < 0.8 * losses[0]


def test_a_text_of_unknown_words_does_not_break_a_cosine_heads_training(tmp_path):
    (tmp_path / "vectors.txt").write_text("bella 1 2\nbrutta 2 -1\n")
    options = {"vectors": str(tmp_path / "vectors.txt"), "units": 4}
    run.train(PAIRS, tmp_path / "model", Settings("dan", options, "cosine", epochs=1))
    assert np.isfinite(tf_nli.load(tmp_path / "model").predict(SENTENCES, "la cena")).all()
