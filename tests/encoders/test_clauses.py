"""A clause's vector is pooled from its passage's one forward pass."""

import numpy as np
import pytest

import tf_nli
from tests.checkpoints import write_checkpoint
from tests.encoders.test_sentence_bert import with_modules
from tf_nli.backend import tf
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.runner import Runner

PASSAGES = [
    ["la camera è bella,", "la cena è pessima"],
    ["la vista è ottima"],
    ["la sala", "", "è brutta"],
    [""],
    ["la doccia è bella " * 20, "la piscina"],
]


@pytest.fixture(scope="module", params=["sentencepiece", "wordpiece"])
def runner(request, tmp_path_factory):
    folder = write_checkpoint(tmp_path_factory.mktemp("tiny") / "e", pieces=request.param)
    return Runner(load_encoder(find_source(folder)))


def test_a_clause_is_the_mean_of_its_tokens_states(runner):
    tokenizer, found = runner.encoder.tokenizer, runner.encode_clauses(PASSAGES)
    assert len(found) == 3 + 1 + 4 + 1 + 3
    a, b = tokenizer.pieces(PASSAGES[0])
    ids = tf.constant([[tokenizer.ends[0], *a, *b, tokenizer.ends[1]]])
    states = runner.encoder.token_states(ids).numpy()[0]
    parts = states, states[1 : 1 + len(a)], states[1 + len(a) : -1]
    np.testing.assert_allclose(found[:3], [part.mean(0) for part in parts], atol=1e-5)
    alone = runner.encode([PASSAGES[1][0], "", PASSAGES[4][0]])
    np.testing.assert_allclose(found[[3, 8, 9]], alone, atol=1e-5)
    # An empty clause, and one past the length limit, take the whole's vector.
    np.testing.assert_array_equal(found[[6, 11]], found[[4, 9]])
    assert runner.encode_clauses([]).shape == (0, 16)


def test_the_graph_gives_the_same_vectors(runner):
    spec = tf.RaggedTensorSpec((None, None), tf.string)
    encode = tf.function(runner.encoder.encode_clauses, input_signature=[spec], autograph=False)
    passages = tf.ragged.constant(PASSAGES * 8)
    np.testing.assert_allclose(encode(passages), runner.encode_clauses(PASSAGES * 8), atol=1e-5)
    assert encode(passages[:0]).shape == (0, 16)


def test_another_pooling_is_refused(tmp_path):
    folder = write_checkpoint(tmp_path / "e")
    with_modules(folder, {"pooling_mode": ["cls"]})
    with pytest.raises(tf_nli.UserError, match="mean pooling"):
        Runner(load_encoder(find_source(folder))).encode_clauses(PASSAGES)
