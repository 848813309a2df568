from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.fakes import WordModel
from tf_nli import UserError
from tf_nli.corpus import Corpus
from tf_nli.questions.labels import as_labels
from tf_nli.tables import read_table, write_table

# The model takes any "camera sporca" for a match, and half believes "camera lurida".
ROOMS = [f"camera {word} {n}" for n in range(12) for word in ("sporca", "lurida", "grande")]
QUERY = {"sporco": "camera sporca"}


class Unsure(WordModel):
    def compare(self, premises, hypotheses):
        shared = (premises * hypotheses).sum(-1) / hypotheses.sum(-1)
        entails = 0.02 + 0.9 * shared**1.5
        return np.stack([entails, (1 - entails) * 0.8, (1 - entails) * 0.2], -1).astype("f4")


@pytest.fixture
def corpus(tmp_path):
    return Corpus(Unsure(), ROOMS, index=tmp_path / "index")


def given(texts):
    return {"sporco": {text: "grande" not in text for text in texts}}


def matches(answers):
    return (answers.labels() == "entailment").tolist()


@pytest.mark.parametrize("combine", ["mean", "vote"])
def test_answers_teach_the_unanswered_rows_with_no_encoding(corpus, combine):
    assert matches(corpus.query(QUERY)) == ["sporca" in text for text in ROOMS]
    encoded = list(corpus._scorer.model.encoded)
    answers = corpus.query(QUERY, combine, labels=given(ROOMS[:15]))
    assert matches(answers) == ["grande" not in text for text in ROOMS]
    assert corpus._scorer.model.encoded == encoded
    np.testing.assert_allclose(answers.probabilities().sum(1), 1, atol=1e-6)


def test_answered_rows_keep_the_answer(tmp_path):
    texts = ["Bella vista. Camera grande.", "camera sporca", None, "camera  sporca ", "letto"]
    labels = {"sporco": {texts[0]: "sì", "camera sporca": 0}}
    answers = Corpus(Unsure(), texts, index=tmp_path).query(QUERY, labels=labels)
    np.testing.assert_array_equal(answers.probabilities()[:4, 0], [1, 0, np.nan, 0])
    assert answers.evidence()[0] == "Camera grande."
    assert answers.labels()[1] == "neutral"


@pytest.mark.parametrize("count", [1, 6])
def test_marking_only_mistakes_spares_the_rest(corpus, count):
    denied = [text for text in ROOMS if "sporca" in text][:count]
    answers = corpus.query(QUERY, labels={"sporco": dict.fromkeys(denied, False)})
    assert matches(answers) == ["sporca" in text and text not in denied for text in ROOMS]


def test_labels_touch_only_their_own_query(corpus):
    both = QUERY | {"spazio": "camera grande"}
    sharpened = corpus.query(both, labels=given(ROOMS[:15])).probabilities("spazio")
    np.testing.assert_array_equal(sharpened, corpus.query(both).probabilities("spazio"))


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl", "parquet"])
def test_a_saved_query_reads_another_file_the_same(corpus, tmp_path, suffix):
    answers = corpus.query(QUERY, labels=given(ROOMS[:15]))
    answers.save_queries(tmp_path / "q.yaml")
    answers.save_labels(tmp_path / f"l.{suffix}", ask=3)
    later = Corpus(Unsure(), ROOMS[20:], index=tmp_path / "another")
    found = later.query(tmp_path / "q.yaml", labels=tmp_path / f"l.{suffix}")
    np.testing.assert_allclose(found.probabilities(), answers.probabilities()[20:], atol=1e-6)


def test_asks_about_distinct_unanswered_reviews(tmp_path):
    reviews = pd.Series([*ROOMS, *ROOMS, "", "tutt'altro"], range(100, 174))
    answers = Corpus(Unsure(), reviews, index=tmp_path).query(QUERY, labels=given(ROOMS[:2]))
    asked = answers.worth_asking(count=8)
    assert asked["text"].tolist() == reviews[asked.index].tolist()
    assert asked["text"].nunique() == 8
    assert not any(text in ROOMS[:2] for text in asked["text"])
    assert len(answers.worth_asking("sporco", 500)) == len(ROOMS) - 2 + 1


def test_a_corpus_with_no_text_has_nothing_to_ask(tmp_path):
    answers = Corpus(Unsure(), [None], index=tmp_path).query(QUERY, labels=given(ROOMS[:3]))
    assert answers.worth_asking().empty


def test_a_row_of_several_columns_is_asked_about_as_it_is_read(tmp_path):
    frame = pd.DataFrame({"titolo": ["Mah", "Bello"], "contro": ["camera", "niente"]})
    model = Unsure()
    corpus = Corpus(model, frame, text="titolo", complaint="contro", index=tmp_path)
    asked = corpus.query(QUERY).worth_asking().sort_index()
    assert asked["text"].tolist() == ["Mah\n\ncamera: molto deludente", "Bello"]
    encoded = len(model.encoded)
    assert matches(corpus.query(QUERY, labels=asked.assign(match="yes"))) == [True, True]
    assert len(model.encoded) == encoded
    assert matches(corpus.query(QUERY, labels={"sporco": {"Mah camera": 1}}))[0]


@pytest.mark.parametrize("name", ["l.xlsx", "l.csv"])
def test_labels_still_match_after_a_trip_through_excel(tmp_path, name):
    texts = ["=1+1 letto", "- due\r\nrighe  ", "perché no", "'citato'"]
    corpus, path = Corpus(Unsure(), texts, index=tmp_path), tmp_path / name
    corpus.query("-camera").save_labels(path, ask=9, excel_csv=True)
    write_table(read_table(path).frame.assign(match="Sì"), path, excel_csv=True)
    assert corpus.query("-camera", labels=path).probabilities()[:, 0].tolist() == [1] * 4


def test_a_file_with_other_answers_is_not_replaced(corpus, tmp_path):
    path = tmp_path / "l.csv"
    corpus.query(QUERY).save_labels(path, ask=2)
    corpus.query(QUERY, labels=given(ROOMS[:2])).save_labels(path)
    corpus.query(QUERY, labels=[path, given(ROOMS[2:4])]).save_labels(path)
    with pytest.raises(UserError, match="would be lost"):
        corpus.query(QUERY, labels=given(ROOMS[:2])).save_labels(path)
    assert as_labels(path, QUERY) == given(ROOMS[:4])


def test_the_later_answer_counts_and_blanks_are_skipped(caplog):
    rows = [("a", "x", "yes"), ("a", " x", "NO"), ("a", "y", None), ("b", "x", 1.0)]
    frame = pd.DataFrame(rows, columns=["Query", "Testo", "match"])
    assert as_labels(frame, ["a"]) == {"a": {" x": False}}
    assert "both yes and no" in caplog.text
    assert "'b' are not used" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("query,text,match\na,x,yes\na,y,forse\n", "line 3: 'forse' is no answer"),
        ("query,text,match\na,,yes\n", "line 2 has an answer but no text"),
        ("query,text,match\nc,x,yes\n", "labels are for 'c'"),
        ("text,match\nx,yes\n", "no column 'query'"),
        ("query,text\na,x\n", "no column 'match'"),
    ],
)
def test_a_bad_labels_file_names_the_cause(tmp_path, content, message):
    Path(tmp_path / "l.csv").write_text(content, "utf-8")
    with pytest.raises(UserError, match=message):
        as_labels(tmp_path / "l.csv", ["a", "b"])


def test_labels_of_another_shape_are_refused():
    with pytest.raises(UserError, match="not this dict"):
        as_labels({"a text": True}, ["a"])
