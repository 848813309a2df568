"""What every composed encoder must do, and the formulas of the bags of words."""

import gzip
import re
from collections import Counter

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from tests.checkpoints import SENTENCES, write_checkpoint
from tf_nli.backend import keras, tf
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.designs import DESIGNS, design_options
from tf_nli.encoders.runner import Runner
from tf_nli.encoders.tokenizers import pad
from tf_nli.encoders.vector_files import read_vectors
from tf_nli.errors import UserError
from tf_nli.training.settings import Settings

SMALL = {"vocabulary": 40, "width": 6, "units": 8, "block": 2, "filters": 2, "layers": 2}
TEXTS = ["la cena è ottima", "", "la vista, la sala e la doccia: tutto è brutto!", "bella"]
VECTORS = {word: np.random.default_rng(i).normal(size=4) for i, word in enumerate("abcde")}
BAGS = ["a b a", "b c", "a d e e", "c a"]


def new(name, texts=SENTENCES, **options):
    keras.utils.set_random_seed(0)
    encoder = load_encoder(find_source(name, options))
    encoder.adapt(texts)
    return encoder


def small(name, **options):
    known = {key: value for key, value in SMALL.items() if hasattr(DESIGNS[name].options, key)}
    return new(name, **known | options)


@pytest.fixture
def vectors(tmp_path):
    lines = [f"{word} {' '.join(map(str, vector))}\n" for word, vector in VECTORS.items()]
    (tmp_path / "glove.txt").write_text("".join(lines))
    return tmp_path / "glove.txt"


@pytest.mark.parametrize("name", DESIGNS)
def test_a_vector_is_finite_and_ignores_padding_and_the_batch(name):
    encoder = small(name)
    embed, rows = Runner(encoder)._embed, encoder.tokenizer(TEXTS)
    alone = np.concatenate([embed(tf.constant(pad([row]))) for row in rows])
    assert alone.shape == (4, encoder.dimension)
    assert np.isfinite(alone).all()
    assert len(np.unique(alone.round(4), axis=0)) == 4
    np.testing.assert_allclose(embed(tf.constant(pad(rows, 131))), alone, atol=1e-5)
    # A static shape, as under XLA, in which padding keeps its rows, and a row is all padding.
    fixed = pad([*rows, np.zeros(0, np.int32)])
    np.testing.assert_allclose(encoder.embed(fixed)[:4], alone, atol=1e-5)
    assert re.search(f" {name}\\b", Settings.__dataclass_fields__["encoder"].metadata["help"])


def test_dilation_doubles_the_reach_with_each_layer():
    encoder, ids = small("dilated-conv", layers=3), np.full((2, 20), 5, np.int32)
    ids[1, 9] = 6
    before, after = encoder.token_states(ids).numpy()
    assert np.flatnonzero(np.abs(before - after).max(1) > 1e-6).tolist() == list(range(2, 17))


def test_neither_direction_of_elmo_sees_the_token_that_it_predicts():
    encoder = small("elmo")
    inputs = pad(encoder.tokenizer(["la cena è molto bella", "la cena fu molto bella", "la"]))
    ids = encoder.token_ids(inputs)
    assert np.flatnonzero(ids[0] != ids[1]).tolist() == [3]
    assert (ids[2] >= 0).sum() == 3
    forward, backward = (states.numpy() for states in encoder.directional_states(inputs))
    assert forward.shape == (3, 7, encoder.direction_width)
    for states, readers in ((forward, [4, 5, 6]), (backward, [0, 1, 2])):
        assert np.flatnonzero(np.abs(states[0] - states[1]).max(1) > 1e-6).tolist() == readers
    assert encoder.mask_id is encoder.word_table is None


@pytest.mark.parametrize("name", ["transformer", "sentencepiece", "wordpiece"])
def test_token_states_are_what_the_mean_pools(name, tmp_path):
    if name in DESIGNS:
        encoder = small(name)
    else:
        encoder = new(write_checkpoint(tmp_path / "bert", pieces=name))
    ids = pad(encoder.tokenizer(TEXTS))
    states = encoder.token_states(ids).numpy()
    assert states.shape == (*ids.shape, encoder.token_width)
    means = states.sum(1) / (ids >= 0).sum(1, keepdims=True)
    np.testing.assert_allclose(means, encoder.embed(ids), atol=1e-5)
    assert encoder.mask_id < encoder.word_table.shape[0] == encoder.vocabulary_size
    assert encoder.mask_id not in ids
    with pytest.raises(UserError, match="not a two-way language model"):
        encoder.directional_states(ids)


@pytest.mark.parametrize("name", ["bow", "elmo"])
def test_words_are_split_alike_in_python_and_in_a_graph(name):
    pytest.importorskip("tensorflow_text")
    texts = [*TEXTS, "L’ETÀ e\u0300\u00a0[x]\\^ 3,5€ 😀中文 ΟΔΟΣ İ हिन्दी\0\t", "é" * 40, "la " * 50]
    tokenizer = small(name, max_length=32).tokenizer
    np.testing.assert_array_equal(tokenizer.in_graph(tf.constant(texts)), pad(tokenizer(texts)))
    assert tokenizer.too_long(["la " * 30, "la " * 31]).tolist() == [False, True]


def test_means_leave_out_the_words_that_a_file_lacks(vectors):
    found = Runner(new("power-means", vectors=vectors)).encode(["A zebra b, c", "zebra"])
    h = np.array([VECTORS[word] for word in "abc"])
    expected = np.r_[h.mean(0), h.max(0), h.min(0), np.cbrt((h**3).mean(0))]
    np.testing.assert_allclose(found, [expected, np.zeros(16)], atol=1e-5)


def test_sif(vectors):
    counts = Counter(" ".join(BAGS).split())
    weights = {word: 0.1 / (0.1 + count / counts.total()) for word, count in counts.items()}
    v = np.array([np.mean([weights[w] * VECTORS[w] for w in bag.split()], 0) for bag in BAGS])
    u = np.linalg.svd(v).Vh[0]
    found = Runner(new("sif", BAGS, vectors=vectors, smoothing=0.1)).encode(BAGS)
    np.testing.assert_allclose(found, v - np.outer(v @ u, u), atol=1e-5)


def test_tfidf_is_scikit_learns():
    encoder, texts = new("tfidf", BAGS, vocabulary=16), [*BAGS, "a zebra"]
    theirs = TfidfVectorizer(token_pattern=r"\w+").fit(BAGS)
    columns = [ids[1] for ids in encoder.tokenizer(theirs.get_feature_names_out())]
    found = Runner(encoder).encode(texts)[:, columns]
    np.testing.assert_allclose(found, theirs.transform(texts).toarray(), atol=1e-6)


def test_dan_is_a_mean_and_two_layers(vectors):
    encoder = new("dan", vectors=vectors, units=5)
    w, x = {k: v.numpy() for k, v in encoder.named_weights().items()}, VECTORS["a"] + VECTORS["b"]
    x = np.tanh(np.tanh(x / 2 @ w["block_0_dense/kernel"]) @ w["block_1_dense/kernel"])
    np.testing.assert_allclose(Runner(encoder).encode(["a b"])[0], x, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", "Perché 1 2\n. . . 7 7\nperché 8 8\n\u00a0 9 9\n2 3 4e0\nlater 5 6\nbad"),
        ("fasttext.vec", "\ufeff4 2\r\nperché 1 2 \r\n\r\n2\t3\t4 \r\nlater 5 6\r\n"),
        ("word2vec.txt.gz", "2 2\nperché 1.0 2.0\n2 3 4\n"),
    ],
)
def test_vector_files(name, content, tmp_path):
    (tmp_path / name).write_bytes((gzip.compress if "gz" in name else bytes)(content.encode()))
    found = read_vectors(tmp_path / name, 2, lower_case=True)
    assert {word: v.tolist() for word, v in found.items()} == {"perché": [1, 2], "2": [3, 4]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"a 1 2\n\nb 1\n", "line 3: 1 numbers follow the word, and the file began with 2"),
        (b"a 1 2\nb 1 2 3\n", "line 2: 3 numbers"),
        (b"9 3\na 1 2\n", "line 2: 2 numbers"),
        (b"a 1 2\nb 1,5 2\n", "line 2: '1,5' is not a finite number"),
        (b"a 1 2\nb 1 nan\n", "line 2: 'nan'"),
        (b"a 1 2\nb 1 1e99\n", "line 2: '1e99'"),
        (b"a,1,2\n", "line 1: a word with no numbers"),
        (b"1 2\na \x00\x00\x80\x3f", "line 2: not UTF-8 text"),
        (b"\n", "has no word vectors"),
    ],
)
def test_a_malformed_vector_file_names_its_line(content, message, tmp_path):
    (tmp_path / "v.txt").write_bytes(content)
    with pytest.raises(UserError, match=message):
        new("bow", vectors=tmp_path / "v.txt")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("bow", {"units": 8}, "the bow encoder has no option 'units'"),
        ("lstm", {"units": "0"}, "units must be 1 or more"),
        ("lstm", {"pooling": "attention"}, "pooling must be some of mean, max, min, last and"),
        ("transformer", {"heads": 3}, "heads must be a divisor of 128"),
        ("dynamic-conv", {"block": 3}, "block must be a divisor of 128"),
        ("bow", {"vectors": "minilm", "width": 8}, "width must be left out"),
    ],
)
def test_bad_options(name, options, message):
    with pytest.raises(UserError, match=message):
        design_options(name, options)


def test_only_a_checkpoints_folder_hides_a_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dan").mkdir()
    assert find_source("dan").kind == "composed"
    (tmp_path / "dan/config.json").touch()
    assert find_source("dan").kind == "sentence-bert"
