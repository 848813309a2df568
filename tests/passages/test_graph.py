import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.corpus.test_passages import HOSTILE, SEEDED, SENTENCES, passages, texts

from tf_nli.backend import tf
from tf_nli.passages.graph import split_in_graph


@pytest.fixture(scope="module")
def graph():
    return tf.function(split_in_graph).get_concrete_function(tf.TensorSpec([None], tf.string))


def run(graph, batch):
    rows = graph(tf.constant(batch, tf.string)).to_list()
    return [[passage.decode() for passage in row] for row in rows]


@settings(SEEDED, max_examples=200)
@given(batch=st.lists(texts, max_size=6))
def test_the_graph_agrees_with_python(graph, batch):
    assert run(graph, batch) == [passages(text) for text in batch]


def test_it_agrees_on_the_examples_and_on_repetitive_cells(graph):
    batch = [text.replace("|", "") for text in SENTENCES] + [unit * 2000 for unit in HOSTILE]
    assert run(graph, batch) == [passages(text) for text in batch]


def test_empty_batches_and_blank_rows_keep_their_shape(graph):
    assert run(graph, []) == []
    assert run(graph, ["", " ", "<br>"]) == [[], [], []]
    assert run(graph, ["", "Bello", ""]) == [[], ["Bello"], []]


def test_invalid_utf8_is_replaced(graph):
    assert run(graph, [b"caff\xe8 buono. Ok\xff"]) == [["caff\ufffd buono.", "Ok\ufffd"]]


def test_the_graph_has_no_python_callbacks_and_compiles_its_patterns_once(graph):
    ops = {node.op for node in graph.graph.as_graph_def().node}
    assert "StaticRegexReplace" in ops
    assert not ops & {"PyFunc", "EagerPyFunc", "RegexReplace", "RegexFullMatch"}
