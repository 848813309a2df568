import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.passages.test_clauses import CLAUSES
from tests.passages.test_lines import ADDED, LISTS, WRAPPED
from tests.passages.test_sentences import HOSTILE, SEEDED, SENTENCES, passages, texts
from tf_nli.backend import tf
from tf_nli.passages.clauses import with_clause_breaks
from tf_nli.passages.graph import read_in_graph, split_in_graph
from tf_nli.passages.non_answers import is_non_answer
from tf_nli.passages.sentences import blanked
from tf_nli.passages.spelling import respelled


@pytest.fixture(scope="module")
def graph():
    return tf.function(split_in_graph).get_concrete_function(tf.TensorSpec([None], tf.string))


def spaced(text):
    """In the graph, a line break inside a sentence becomes a space."""
    return " ".join(blanked(text).split())


def run(graph, batch):
    rows = graph(tf.constant(batch, tf.string)).to_list()
    return [[spaced(passage.decode()) for passage in row] for row in rows]


@settings(SEEDED, max_examples=200)
@given(batch=st.lists(texts, max_size=6))
def test_the_graph_agrees_with_python(graph, batch):
    assert run(graph, batch) == [list(map(spaced, passages(text))) for text in batch]


def test_it_agrees_on_the_examples_and_on_repetitive_cells(graph):
    batch = [text.replace("|", "") for text in SENTENCES] + [unit * 2000 for unit in HOSTILE]
    batch += [*WRAPPED, *LISTS, *ADDED]
    assert run(graph, batch) == [list(map(spaced, passages(text))) for text in batch]


def test_spelling_clauses_and_non_answers_agree_with_python():
    batch = [
        text.replace("|", " ") for text in [*SENTENCES, *CLAUSES, *WRAPPED, "N/A", "Non so", ""]
    ]
    batch += [text.upper() for text in batch] + [f"{text} PESSIMO" for text in batch]
    batch += [unit * 150 for unit in HOSTILE]
    read, spelled = read_in_graph(tf.constant(batch), True), list(map(respelled, batch))
    assert [text.decode() for text in read.texts.numpy()] == list(map(with_clause_breaks, spelled))
    assert read.silent.numpy().tolist() == list(map(is_non_answer, spelled))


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
