import json
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.checkpoints import SENTENCES, write_checkpoint
from tf_nli import UserError
from tf_nli.backend import tensorflow_text, tf
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.checkpoint import Checkpoint
from tf_nli.encoders.runner import Runner, batches
from tf_nli.encoders.tokenizers import pad

TEXTS = [*SENTENCES[:5], "", "Perché?! L'ÉTÉ 中文 😀", "a" * 150, "la cena è ottima " * 30]


def load(folder, **options):
    return load_encoder(find_source(folder, options))


@pytest.fixture(scope="module", params=["sentencepiece", "uncased", "cased"])
def tokenizer(request, tmp_path_factory):
    folder = write_checkpoint(tmp_path_factory.mktemp("t") / "e", pieces=request.param)
    lower = {"do_lower_case": request.param == "uncased"}
    (folder / "tokenizer_config.json").write_text(json.dumps(lower))
    checkpoint = Checkpoint("tiny", folder)
    return checkpoint.tokenizer(checkpoint.architecture())


@pytest.mark.skipif(not tensorflow_text(), reason="needs tensorflow-text")
@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.text("la cenÈè,.'!$\t\n\0\xa0\u200b\u0301中😀Σ"), max_size=6))
def test_the_graph_tokenises_as_python_does(tokenizer, texts):
    texts = [*texts, *TEXTS]
    np.testing.assert_array_equal(tokenizer.in_graph(tf.constant(texts)), pad(tokenizer(texts)))


@pytest.mark.parametrize("hidden", [False, True])
def test_tokenising_in_tf_data_with_or_without_tensorflow_text(tokenizer, hidden, monkeypatch):
    if hidden:
        monkeypatch.setitem(sys.modules, "tensorflow_text", None)
    (ids,) = tf.data.Dataset.from_tensors(TEXTS).map(tokenizer.in_graph)
    np.testing.assert_array_equal(ids, pad(tokenizer(TEXTS)))
    assert ids.shape[1] == 32
    assert ids[-1, -1] == tokenizer.ends[1]


def test_a_vector_does_not_depend_on_its_batch(tiny_checkpoint):
    runner = Runner(load(tiny_checkpoint))
    runner.budget = 40
    texts = [*TEXTS, "lone \ud800 surrogate"]
    alone = np.concatenate([runner.encode([text]) for text in texts])
    np.testing.assert_allclose(runner.encode(texts), alone, atol=1e-5)
    assert runner.encode([]).shape == (0, 16)


@settings(derandomize=True)
@given(st.lists(st.integers(2, 128)), st.integers(1, 500))
def test_batches_hold_every_text_once_within_the_budget(lengths, budget):
    found = list(batches(lengths, budget))
    assert sorted(i for batch in found for i in batch) == list(range(len(lengths)))
    assert all(len(b) == 1 or len(b) * max(lengths[i] for i in b) <= budget for b in found)


def test_the_length_limit_is_the_checkpoint_s_and_part_of_the_fingerprint(tiny_checkpoint):
    own, short = Runner(load(tiny_checkpoint)), Runner(load(tiny_checkpoint, max_length="4"))
    assert own.too_long([TEXTS[0], TEXTS[-1]]).tolist() == [False, True]
    assert short.too_long([TEXTS[0]]).all()
    assert own.fingerprint != short.fingerprint
    with pytest.raises(UserError, match="max_length must be from 3 to 40"):
        load(tiny_checkpoint, max_length=41)


def with_modules(folder, pooling, *others):
    modules = [{"type": f"models.{n}", "path": f"1_{n}"} for n in ("Pooling", *others)]
    (folder / "modules.json").write_text(json.dumps(modules))
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps(pooling))
    return folder


def test_the_checkpoint_s_pooling_and_normalisation_are_used(tmp_path, tiny_checkpoint):
    pooling = {"pooling_mode_mean_tokens": True, "pooling_mode_cls_token": True}
    folder = with_modules(write_checkpoint(tmp_path / "e"), pooling, "Normalize")
    vectors, means = (Runner(load(f)).encode(TEXTS) for f in (folder, tiny_checkpoint))
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    scale = np.linalg.norm(means, axis=1) / np.linalg.norm(vectors[:, 16:], axis=1)
    np.testing.assert_allclose(vectors[:, 16:] * scale[:, None], means, atol=1e-4)


@pytest.mark.parametrize(
    ("changes", "damage", "reason"),
    [
        ({"model_type": "mpnet"}, None, "model_type is mpnet; choose one with bert or xlm"),
        ({"hidden_act": "relu"}, None, "hidden_act is relu"),
        ({"position_embedding_type": "relative_key"}, None, "relative_key"),
        ({"num_hidden_layers": 3}, None, "lacks encoder.layer.2"),
        ({"vocab_size": 91}, None, "config.json contradicts"),
        ({}, lambda f: (f / "model.safetensors").unlink(), "no model.safetensors"),
        ({}, lambda f: (f / "model.safetensors").write_bytes(b"junk"), "is damaged"),
        ({}, lambda f: (f / "config.json").write_text("{"), "is damaged"),
        ({}, lambda f: (f / "sentencepiece.bpe.model").unlink(), "tokenizer is neither"),
        ({}, lambda f: with_modules(f, {"pooling_mode": "mean"}, "Dense"), "Dense module"),
        ({}, lambda f: with_modules(f, {"pooling_mode_lasttoken": True}), "pooling is"),
    ],
)
def test_an_unsupported_checkpoint_is_refused_with_the_reason(tmp_path, changes, damage, reason):
    folder = write_checkpoint(tmp_path / "e", **changes)
    if damage:
        damage(folder)
    with pytest.raises(UserError, match=reason):
        load(folder)
