import numpy as np
import pytest

from tests.fakes import WordModel
from tf_nli.corpus.corpus import Corpus
from tf_nli.datasets import Absita
from tf_nli.errors import UserError
from tf_nli.evaluation import evaluate_aspects, evaluate_thesis_tasks

TEXTS = ["stanza pulita", "stanza non pulita", "tutto lindo", "staff gentile", "misto", "il mare"]
GOLD = {
    "cleanliness_presence": [1, 1, 1, 0, 0, 0],
    "cleanliness_positive": [1, 0, 1, 0, 0, 0],
    "cleanliness_negative": [0, 1, 0, 0, 0, 0],
    "staff_positive": [0, 0, 0, 1, 1, 0],
    "other_negative": [0, 0, 0, 0, 1, 0],
    "wifi_positive": [0, 0, 0, 0, 0, 0],
}
DATA = Absita(TEXTS, list("012345"), {name: np.array(v, bool) for name, v in GOLD.items()})
QUERIES = {"cleanliness_positive": "pulita", "staff_positive": ["gentile"], "wifi_positive": "wifi"}


def test_map_and_micro_f1_beside_cosine(tmp_path):
    report = evaluate_aspects(WordModel(), DATA, QUERIES, index=tmp_path)
    clean, staff, wifi = report.queries.values()
    assert (clean.positives, clean.predicted, wifi.average_precision) == (2, 1, None)
    # One match comes first and the other ties with three rows. The row with "non" comes last.
    assert staff.average_precision == pytest.approx((1 + 2 / 5) / 2)
    assert report.map == pytest.approx((clean.average_precision + staff.average_precision) / 2)
    assert report.f1 == pytest.approx(2 * 2 / (4 + 2))
    assert report.cosine_map == pytest.approx((1 + 2 / 6) / 2)


def test_a_long_review_is_scored_by_its_passages_as_in_a_query(tmp_path):
    texts = ["La stanza era pulita. Il wifi non andava mai.", "Il mare era vicino."]
    data = Absita(texts, ["1", "2"], {"cleanliness_positive": np.array([True, False])})
    labels = Corpus(WordModel(), texts, index=tmp_path).query("pulita").labels()
    report = evaluate_aspects(WordModel(), data, {"cleanliness_positive": "pulita"}, index=tmp_path)
    assert (list(labels), report.f1) == (["entailment", "neutral"], 1)


def test_a_half_encodes_and_scores_only_its_rows(tmp_path):
    model = WordModel()
    report = evaluate_aspects(model, DATA, QUERIES, "development", tmp_path)
    assert (report.rows, report.queries["cleanliness_positive"].positives) == (3, 2)
    assert "staff gentile" not in model.encoded


def test_a_query_without_a_gold_column_is_refused_before_encoding(tmp_path):
    model = WordModel()
    with pytest.raises(UserError, match="no gold column 'price'"):
        evaluate_aspects(model, DATA, {"price": "caro"}, index=tmp_path)
    assert model.encoded == []


def test_the_three_tasks_with_one_wording_and_under_the_vote(tmp_path):
    tasks = {"topic": "pulita", "aspect": ["pulita", "lindo", "igiene"], "general": "pulita"}
    report = evaluate_thesis_tasks(WordModel(), DATA, tasks, index=tmp_path)
    found = {
        (t.task, t.wordings, t.thesis_mapping): (t.rows, t.accuracy, t.majority, t.f1)
        for t in report.tasks
    }
    assert found == {
        ("topic", 1, True): (6, 2 / 6, 3 / 6, 4 / 8),
        ("topic", 1, False): (6, 5 / 6, 3 / 6, 4 / 5),
        ("aspect", 1, True): (3, 2 / 3, 2 / 3, 2 / 3),
        ("aspect", 3, True): (3, 1, 2 / 3, 1),
        ("general", 1, True): (4, 1, 3 / 4, 1),
    }


def test_a_task_with_no_rows_is_named_as_skipped(tmp_path):
    report = evaluate_thesis_tasks(WordModel(), DATA.take(np.array([3, 4])), index=tmp_path)
    assert report.skipped == ("aspect",)
    assert {task.task for task in report.tasks} == {"topic", "general"}
