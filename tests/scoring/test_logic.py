import numpy as np
import pandas as pd
import pytest

from tests.fakes import WordModel
from tf_nli.corpus import Corpus
from tf_nli.index.sources import Uncached
from tf_nli.questions.queries import as_queries
from tf_nli.scoring import logic, numpy_ops
from tf_nli.scoring.decision import Decision

REVIEWS = [
    "Bella vista. Prezzo alto. Cibo buono.",
    "Prezzo alto. Cibo buono. Reso fatto.",
    "Prezzo alto. Cibo non buono.",
    "Meglio di Google. Prezzo alto.",
    "N/A",
    None,
]
BOTH = {"all": ["prezzo alto", "cibo buono"]}


def ask(query, reviews=REVIEWS, **options):
    model = WordModel()
    return Corpus(model, reviews, index=Uncached(model)).query({"q": query}, **options)


@pytest.mark.parametrize(
    ("query", "labels"),
    [
        (BOTH, "eecnn"),
        ({"any": ["reso fatto", "cibo buono"]}, "eennn"),
        ({"not": "cibo buono"}, "cceen"),
        ({"not": ["reso fatto", "bella vista"]}, "cceen"),
        ({"contains": ["GOOGLE", "vista", "n/a"]}, "ennen"),
        ({"all": [BOTH, {"not": {"contains": "reso"}}]}, "eccnn"),
    ],
)
def test_parts_are_decided_over_the_whole_review(query, labels):
    answers = ask(query)
    assert "".join(label[0] for label in answers.labels()[:-1]) == labels
    assert np.isnan(answers.probabilities()[-1]).all()
    assert not len(ask(query, []).labels())


def test_each_part_has_its_evidence_and_an_absence_is_never_quoted():
    answers = ask({"all": [{"not": "reso fatto"}, "prezzo alto", {"contains": "cibo"}]})
    frame = answers.to_frame()
    assert answers.evidence()[:2].tolist() == ["Prezzo alto.", "Reso fatto."]
    assert frame["q:contains(cibo):evidence"][2:4].tolist() == ["Cibo non buono.", None]
    assert frame["q:reso fatto:evidence"][:2].tolist() == [None, "Reso fatto."]
    assert answers.wordings() == ("all(not(reso fatto); prezzo alto; contains(cibo))",)


def test_a_combination_is_saved_as_itself(tmp_path):
    ask(BOTH).save_queries(tmp_path / "q.yaml")
    model = WordModel()
    again = Corpus(model, REVIEWS, index=Uncached(model)).query(str(tmp_path / "q.yaml"))
    assert again.to_frame().equals(ask(BOTH).to_frame())


def test_answers_hold_and_sharpen_the_part_at_fault():
    reviews = [f"Prezzo alto. Cibo squisito {n}." for n in "abcdefgh"] + REVIEWS
    given = dict.fromkeys(reviews[:7], True) | {REVIEWS[0]: False, REVIEWS[3]: False}
    before, after = ask(BOTH, reviews), ask(BOTH, reviews, labels={"q": given})
    assert after.probabilities()[[0, 8], 0].tolist() == [1, 0]
    assert after.probabilities()[7, 0] > 3 * before.probabilities()[7, 0]
    words = ask({"contains": "cibo"}, labels={"q": {REVIEWS[0]: False, REVIEWS[3]: True}})
    assert words.labels()[:4].tolist() == ["neutral", *["entailment"] * 3]


def test_labels_follow_the_logic_even_where_no_class_has_half():
    rng = np.random.default_rng(0)
    scores = {name: rng.dirichlet([1, 1, 1], 2000).astype(np.float32) for name in "abc"}
    decided = {(name,): Decision(p, np.zeros(2000, int)) for name, p in scores.items()}
    a, b, c = (p.argmax(1) == 0 for p in scores.values())
    query = as_queries({"q": {"any": [{"all": ["a", {"not": "b"}]}, {"all": ["b", "c"]}]}})["q"]
    found = logic.combined(numpy_ops, query, decided, np.zeros(2000, bool)).probabilities
    assert ((found.argmax(1) == 0) == (a & ~b | b & c)).all()
    assert found.min() >= 0
    np.testing.assert_allclose(found.sum(1), 1, atol=1e-6)


def test_the_workbook_lists_each_part_s_passage(tmp_path):
    ask(BOTH).save(tmp_path / "a.xlsx")
    passages = pd.read_excel(tmp_path / "a.xlsx", 2, engine="openpyxl")
    listed = passages[passages.eq("q: cibo buono").any(axis=1)]
    assert listed.eq("Cibo buono.").any(axis=1).tolist() == [True, True]


@pytest.mark.parametrize("query", [BOTH, {"not": "cibo buono"}, {"contains": "cibo"}])
def test_a_combination_is_checked_like_any_query(query):
    reviews = [f"{REVIEWS[n % 4]} Visita {n}." for n in range(200)]
    sheet = ask(query, reviews).worth_asking(count=48)
    sheet["match"] = (ask(query, reviews).labels() == "entailment")[sheet.index].to_numpy()
    (row,) = ask(query, reviews, labels=sheet).summary().itertuples()
    truth = 0.75 if "contains" in query else 0.5
    assert row.checked == 48
    assert row.share_low <= truth <= row.share_high
