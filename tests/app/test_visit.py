import json

import pytest

from tf_nli.app import panels
from tf_nli.app.events import SAMPLE
from tf_nli.app.phrases import PHRASES
from tf_nli.app.visit import RefusedError
from tf_nli.app.visitors import MOST, Visitors
from tf_nli.cli import main


def ready(visit):
    visit.open(SAMPLE)
    visit.start()
    visit.indexing.wait()
    return visit


@pytest.fixture
def visit(model):
    visit = ready(Visitors(model, None, None).find(None, "en")[1])
    visit.ask({"2": "camera", "1": "colazione"})
    return visit


def test_the_browser_s_copy_outlives_the_server(visit, model):
    first = visit.reviews()[0][0]
    visit.mark(first["id"], False)
    kept = json.loads(json.dumps({"token": "a" * 32, **visit.snapshot()}))
    token, again = Visitors(model, None, None).find(kept, "it")
    assert (token, again.language, again.snapshot()) == ("a" * 32, "en", visit.snapshot())
    assert ready(again).answers("2").labels().equals(visit.answers("2").labels())


def test_an_answer_can_be_changed_and_taken_back(visit):
    review = visit.reviews()[0][0]["id"]
    for match, expected in ((True, [True]), (False, [False]), (False, [])):
        visit.mark(review, match)
        assert list(visit.labels["2"].values()) == expected


@pytest.mark.parametrize("kept", [None, "x", {"token": 5}, {"language": [], "labels": 1}])
def test_a_damaged_copy_starts_a_new_visit(model, kept):
    token, visit = Visitors(model, None, None).find(kept, "it")
    assert (len(token), visit.language, visit.questions) == (32, "it", {})


def test_only_the_latest_visitors_are_remembered(model):
    visitors = Visitors(model, None, None)
    token, first = visitors.find(None, "en")
    assert visitors.find({"token": token}, "en")[1] is first
    for _ in range(MOST):
        visitors.find(None, "en")
    assert visitors.find({"token": token}, "en")[1] is not first


def test_mistakes_are_refused_and_change_nothing(visit, tmp_path):
    before = visit.snapshot(), visit.corpus
    for mistake in (
        lambda: visit.ask({" ": " "}),
        lambda: visit.add_wording("x" * 2000),
        lambda: visit.ask({str(n): "x" for n in range(50)}),
        lambda: visit.open(tmp_path / "gone.csv"),
    ):
        with pytest.raises(RefusedError) as refused:
            mistake()
        assert refused.value.args[0] in PHRASES["en"]
        assert str(tmp_path) not in str(refused.value)
    assert (visit.snapshot(), visit.corpus) == before


@pytest.mark.parametrize("view", ["entailment", "neutral", "unsure", "answered"])
def test_every_view_is_drawn_in_each_language(visit, view):
    assert PHRASES["it"].keys() == PHRASES["en"].keys()
    visit.mark(visit.reviews()[0][0]["id"], True)
    visit.show(view, 99)
    visit.by = "data"
    for visit.language in PHRASES:
        assert PHRASES[visit.language]["agrees"] in panels.reviews(visit)
        assert "2025-06" in panels.breakdown(visit)


def test_another_address_needs_a_password_or_a_flag(capsys, monkeypatch):
    monkeypatch.delenv("TF_NLI_PASSWORD", raising=False)
    assert main(["app", "--host", "0.0.0.0"]) == 2
    assert "--password" in capsys.readouterr().err


def test_only_drawn_reviews_check_a_share_and_they_outlive_the_server(visit, model):
    visit.mark(visit.reviews()[0][0]["id"], True)
    assert "95% range" not in panels.cards(visit) and "unchecked" in panels.cards(visit)
    visit.show("unsure")
    for review in visit.reviews()[0][:3]:
        visit.mark(review["id"], False)
    kept = json.loads(json.dumps({"token": "a" * 32, **visit.snapshot()}))
    assert "checks: 3" in panels.cards(ready(Visitors(model, None, None).find(kept, "en")[1]))
