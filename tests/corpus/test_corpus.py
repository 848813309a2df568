import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fakes import WordModel
from tf_nli.classes import CLASSES
from tf_nli.corpus import Corpus
from tf_nli.errors import UserError
from tf_nli.index import spans
from tf_nli.index import vectors as index
from tf_nli.scoring import scorer

REVIEWS = ["Camera pulita. Bella vista.", "Camera non pulita.", "Bella vista.", "Letto comodo"]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path / "cache"))


def ask(reviews, queries="camera pulita", combine="mean", **options):
    return Corpus(WordModel(), reviews, **options).query(queries, combine)


def test_labels_probabilities_and_evidence():
    answers = ask(REVIEWS)
    assert answers.names == ["camera pulita"]
    assert answers.labels().tolist() == ["entailment", "contradiction", "neutral", "neutral"]
    assert answers.evidence().tolist()[:2] == ["Camera pulita.", "Camera non pulita."]
    assert answers.probabilities().shape == (4, 3)
    assert answers.probabilities().dtype == np.float32


def test_n_passages_and_q_hypotheses_cost_n_plus_q():
    model = WordModel()
    corpus = Corpus(model, REVIEWS)
    corpus.query({"a": ["camera pulita", "letto comodo"], "b": "camera pulita", "c": "vista"})
    assert len(model.encoded) == 4 + 3
    corpus.query(["vista", "colazione"])
    assert model.encoded[7:] == ["colazione"]


def test_a_second_corpus_encodes_only_what_is_new():
    Corpus(WordModel(), REVIEWS)
    model = WordModel()
    corpus = Corpus(model, [*REVIEWS, "Bella vista. Wifi lento."])
    assert model.encoded == ["Wifi lento."]
    assert (len(corpus), corpus.distinct, corpus.encoded) == (5, 5, 1)


def test_a_query_does_not_depend_on_the_others():
    class Swayed(WordModel):
        def encode(self, texts):
            return super().encode(texts) * np.float32(1 - len(texts) / 100)

    alone = Corpus(Swayed(), REVIEWS).query("camera pulita")
    together = Corpus(Swayed(), REVIEWS).query(["vista", "camera pulita", "letto"])
    np.testing.assert_array_equal(alone.probabilities(), together.probabilities("camera pulita"))


def test_chunks_bound_what_the_head_sees(monkeypatch):
    whole, sizes = ask(REVIEWS).probabilities(), []

    class Watched(WordModel):
        def compare(self, premises, hypotheses):
            sizes.append(len(premises))
            return super().compare(premises, hypotheses)

    monkeypatch.setattr(scorer, "CHUNK", 3)
    monkeypatch.setattr(scorer, "CHUNKS_A_TASK", 1)
    chunked = Corpus(Watched(), REVIEWS).query("camera pulita").probabilities()
    np.testing.assert_array_equal(chunked, whole)
    assert sorted(sizes) == [1, 3]


@pytest.mark.parametrize("wrap", [list, tuple, iter, np.array, pd.Series, pd.Index])
def test_any_sequence_of_reviews(wrap):
    assert ask(wrap(REVIEWS)).labels().tolist() == ask(REVIEWS).labels().tolist()


def test_a_bare_string_is_one_review():
    assert ask("Camera pulita").labels().tolist() == ["entailment"]


@pytest.mark.parametrize("combine", ["mean", "vote"])
def test_rows_with_no_text_stay_and_are_empty(combine):
    answers = ask([None, "Camera pulita", float("nan"), " \n", pd.NA], combine=combine)
    empty = [True, False, True, True, True]
    assert np.isnan(answers.probabilities()).all(1).tolist() == empty
    assert answers.labels().isna().tolist() == empty
    assert answers.evidence().isna().tolist() == empty
    assert answers.summary().iloc[0][["reviews", "no_text"]].tolist() == [1, 4]


@pytest.mark.parametrize("combine", ["mean", "vote"])
@pytest.mark.parametrize("reviews", [[], [None, ""]])
def test_a_corpus_with_no_text_at_all(reviews, combine):
    answers = ask(reviews, combine=combine)
    assert answers.to_frame().shape == (len(reviews), 6)
    assert "Reviews: 0" in repr(answers)


def test_a_filtered_series_keeps_its_index():
    reviews = pd.Series(REVIEWS, [7, 3, 3, 9], name="recensione").iloc[1:]
    answers = ask(reviews)
    frame = answers.to_frame()
    assert frame.index.tolist() == answers.labels().index.tolist() == [3, 3, 9]
    assert frame["recensione"].tolist() == REVIEWS[1:]
    assert frame["camera pulita:label"].tolist() == ["contradiction", "neutral", "neutral"]


def test_later_edits_to_the_reviews_or_results_change_nothing():
    frame = pd.DataFrame({"text": REVIEWS})
    corpus = Corpus(WordModel(), frame)
    frame["text"] = REVIEWS[::-1]
    answers = corpus.query("camera pulita")
    answers.probabilities()[:] = 0
    assert answers.to_frame()["text"].tolist() == REVIEWS
    assert answers.probabilities().sum() == pytest.approx(4)


def test_a_complaint_ends_a_review_of_2000_words():
    praise = " ".join(f"Il giorno {n} la camera non era mai sporca davvero." for n in range(200))
    answers = ask([praise, praise + " Camera sporca."], "camera sporca")
    assert answers.labels().tolist() == ["contradiction", "entailment"]
    assert answers.evidence()[1] == "Camera sporca."


def test_several_text_columns():
    frame = pd.DataFrame({"Titolo": ["Camera pulita", None], 2: ["Bella vista", "Camera pulita!"]})
    assert ask(frame, text=["titolo", 2]).evidence().tolist() == ["Camera pulita", "Camera pulita!"]


def test_the_text_column_is_found_whatever_the_labels():
    frame = pd.DataFrame({0: [1, 2, 3, 4], 1: REVIEWS})
    assert ask(frame).labels().tolist() == ask(REVIEWS).labels().tolist()


@pytest.mark.parametrize(
    ("reviews", "options", "message"),
    [
        (REVIEWS, {"text": "a"}, "pass a DataFrame"),
        (pd.DataFrame({"a": REVIEWS}), {"text": "b"}, "no column"),
        (pd.DataFrame({"a": REVIEWS}), {"praise": "a", "complaint": "a"}, "choose one"),
        (pd.DataFrame([["x", "y"]], columns=["a", "a"]), {"text": "a"}, "no single column"),
        (REVIEWS, {"combine": "max"}, "'mean' or 'vote'"),
    ],
)
def test_mistakes(reviews, options, message):
    with pytest.raises(UserError, match=message):
        ask(reviews, **options)


def test_wordings_find_what_any_of_them_finds():
    query = {"q": ["camera pulita", "letto comodo", "wifi lento"]}
    each = [ask(["Letto comodo"], wording).probabilities() for wording in query["q"]]
    np.testing.assert_allclose(ask(["Letto comodo"], query).probabilities(), each[1], atol=1e-3)
    voted = ask(["Bella vista. Letto comodo"], query, "vote")
    assert (voted.labels()[0], voted.evidence()[0]) == ("entailment", "Letto comodo")


def test_a_hypothesis_that_would_be_cut_is_refused():
    with pytest.raises(UserError, match="too long"):
        ask(REVIEWS, "a " * 200)


@pytest.mark.parametrize("wrap", [str, lambda path: path, lambda path: [str(path)]])
def test_a_path_is_read_as_a_file(tmp_path, wrap):
    path = tmp_path / "file.tsv"
    with pytest.raises(UserError, match=r"file\.tsv"):
        ask(wrap(path))
    path.write_text("id\ttext\n1\tCamera pulita\n2\tLetto duro\n")
    assert ask(wrap(path), "camera pulita").labels().tolist() == ["entailment", "neutral"]


def test_scores_that_are_not_numbers_are_refused():
    class Broken(WordModel):
        def compare(self, premises, hypotheses):
            return super().compare(premises, hypotheses) * np.nan

    with pytest.raises(UserError, match="not numbers"):
        Corpus(Broken(), REVIEWS).query("vista")


def test_a_name_is_needed_only_among_several():
    answers = ask(REVIEWS, ["vista", "letto"])
    with pytest.raises(UserError, match=r"several queries.*'vista', 'letto'"):
        answers.labels()
    with pytest.raises(UserError, match="no query is named 'wifi'"):
        answers.evidence("wifi")


def test_clearest_passages_are_distinct_and_surest_first():
    reviews = pd.Series(["Ok. Camera pulita, sì.", "camera pulita", "Camera pulita!"], list("abc"))
    clearest = ask(reviews).clearest()
    assert clearest.index.tolist() == ["b", "a"]
    assert clearest["position"].tolist() == [1, 0]


PIECES = st.sampled_from(["camera", "pulita", "non", "niente", " ", ". ", "\n", "<br>", "😀", ","])
CELLS = st.none() | st.lists(PIECES, max_size=12).map("".join) | st.text(max_size=8)


def test_every_answer_is_coherent():
    @settings(derandomize=True, deadline=None, max_examples=40, database=None)
    @given(st.lists(st.tuples(CELLS, CELLS), max_size=5), st.sampled_from(["mean", "vote"]))
    def check(rows, combine):
        frame = pd.DataFrame(rows, columns=["a", "b"], dtype=object)
        query = {"q": ["camera pulita", "non camera", "pulita"]}
        answers = ask(frame, query, combine, text="a", complaint="b")
        results = answers.probabilities(), answers.labels(), answers.evidence()
        for cells, probabilities, label, evidence in zip(rows, *results, strict=True):
            if evidence is None:
                assert not any(
                    c.isalnum() for cell in cells for c in (cell or "").replace("<br>", "")
                )
            else:
                assert any(evidence in (cell or "") for cell in cells)
                assert probabilities.sum() == pytest.approx(1, abs=1e-5)
                assert label == CLASSES[probabilities.argmax()]

    check()


def test_a_large_column_is_split_only_once(tmp_path, monkeypatch):
    monkeypatch.setattr(spans, "WORTH_KEEPING", 2)
    monkeypatch.setattr(spans, "MOST_FILES", 2)
    texts = ["Bella vista. Camera pulita \ud800!", None, "Camera non pulita"]

    def evidence(reviews=texts):
        return Corpus(WordModel(), reviews, index=tmp_path).query("pulita").evidence().tolist()

    expected = evidence()
    with monkeypatch.context() as patched:
        patched.setattr(spans, "_split", None)
        assert evidence() == expected == ["Camera pulita \ud800!", None, "Camera non pulita"]
    (kept,) = tmp_path.glob("*/spans-*")
    for damage in (b"", kept.read_bytes()[:-4], kept.read_bytes()[:-1] + b"\1"):
        kept.write_bytes(damage)
        assert evidence() == expected
    assert evidence(["pulita. Bella", "vista"]) != evidence(["pulita.", " Bellavista"])
    assert len(list(tmp_path.glob("*/spans-*"))) == 2
    index.clear(tmp_path)
    assert not list(tmp_path.iterdir())
