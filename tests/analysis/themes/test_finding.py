import pandas as pd
import pytest

from tests.fakes import WordModel
from tests.theme_fixtures import REVIEWS, saying
from tf_nli import UserError
from tf_nli.analysis.themes import sample
from tf_nli.models.reading import Reading
from tf_nli.tables.table import Privacy, Table

pytestmark = pytest.mark.usefixtures("tiny_bank")
FOUND = [
    ("Lo schermo è luminoso", "praise", 12),
    ("La batteria dura poco", "complaint", 8),
    ("Consegna arrivata tardi", "complaint", 4),
]


def listed(themes):
    return [(theme.name, theme.kind, theme.reviews) for theme in themes.themes]


@pytest.mark.parametrize("reading", [Reading(), Reading(clauses=True, length=0.5)])
def test_finds_the_themes_with_the_sizes_that_a_query_gives(reading):
    model = WordModel()
    model.reading = reading
    corpus = model.index(REVIEWS)
    themes = corpus.themes()
    assert listed(themes) == FOUND
    assert (themes.language, themes.counted, themes.total) == ("it", 25, 25)
    assert themes.uncovered == 1 / 25
    answers = corpus.query(themes.queries())
    for theme in themes.themes:
        assert (answers.labels(theme.name) == "entailment").sum() == theme.reviews
        assert theme.share == theme.reviews / 25
        assert len(theme.examples) == 3
        assert all(text in REVIEWS and text.startswith(theme.name) for text in theme.examples)


def test_a_second_run_gives_the_same_and_encodes_no_review_or_bank_again(tmp_path):
    first, model = WordModel().index(REVIEWS, index=tmp_path).themes(), WordModel()
    assert model.index(REVIEWS, index=tmp_path).themes() == first
    assert not {*REVIEWS, "Piscina sempre sporca"} & set(model.encoded)


def test_keeps_her_queries_and_finds_what_they_miss():
    hers = {"schermo": "schermo luminoso", "vuota": {"contains": ["xyz"]}, "b": "batteria poco"}
    themes = WordModel().index(REVIEWS).themes(queries=hers)
    assert [(t.name, t.reviews, t.new) for t in themes.themes] == [
        ("schermo", 12, False),
        ("vuota", 0, False),
        ("b", 8, False),
        ("Consegna arrivata tardi", 4, True),
    ]
    assert WordModel().index(REVIEWS).themes(0, hers).uncovered == 5 / 25


def test_a_clause_from_the_file_names_what_the_bank_lacks():
    reviews = [
        *REVIEWS,
        "ma il cinturino si rompe subito!",
        *saying("Il cinturino si rompe subito", 5),
    ]
    assert "Il cinturino si rompe subito" in WordModel().index(reviews).themes().queries()


def test_bare_verdicts_take_one_theme_each_way():
    reviews = [*REVIEWS, *saying("Prodotto ottimo", 20), *saying("Acquisto consigliato", 15)]
    names = WordModel().index(reviews).themes().queries()
    assert len({"Prodotto ottimo", "Acquisto consigliato"} & set(names)) == 1


def test_complaints_get_room_in_a_file_of_praise():
    complaints = saying("Consegna arrivata tardi", 4)
    reviews = [*saying("Lo schermo è luminoso", 30), *saying("Personale molto gentile", 20)]
    reviews += [*saying("Comprato come regalo", 12), *complaints]
    assert "complaint" in WordModel().index(reviews).themes(3).kinds().values()


def test_names_are_in_the_language_of_most_reviews_or_the_one_asked_for():
    english = (
        saying("The battery dies quickly", 1) * 2
        + ["The battery dies quickly when it is cold"] * 30
    )
    corpus = WordModel().index([*english, *saying("Consegna arrivata tardi", 3)])
    assert next(iter(corpus.themes().queries())) == "The battery dies quickly"
    assert list(corpus.themes(language="it").queries()) == ["Consegna arrivata tardi"]


def test_one_repeated_text_is_one_theme():
    themes = WordModel().index(["La batteria dura poco"] * 50).themes()
    assert listed(themes) == [("La batteria dura poco", "complaint", 50)]
    assert themes.uncovered == 0


@pytest.mark.parametrize("reviews", [[], ["", None], ["niente", "n/a"], REVIEWS[:1], ["12", "7"]])
def test_a_file_with_nothing_in_common_says_so(reviews):
    with pytest.raises(UserError, match="no themes"):
        WordModel().index(reviews).themes()


@pytest.mark.parametrize("options", [{"count": -1}, {"count": 2.5}, {"language": "de"}])
def test_bad_options_are_refused(options):
    with pytest.raises(UserError, match="cannot"):
        WordModel().index(REVIEWS).themes(**options)


def test_a_large_file_is_sampled(monkeypatch):
    monkeypatch.setattr(sample, "COUNTED_ROWS", 100)
    monkeypatch.setattr(sample, "SEARCHED_VECTORS", 60)
    themes = WordModel().index(REVIEWS * 20).themes()
    assert (themes.counted, themes.total) == (100, 500)
    assert list(themes.queries()) == [name for name, _, _ in FOUND]
    assert themes.themes[0].share == pytest.approx(12 / 25, abs=0.12)


def test_hidden_rows_are_counted_but_none_of_their_words_is_shown():
    secret = ["Il capo ruba soldi"] * 5 + ["La batteria dura poco segreto"]
    privacy = Privacy(hidden_rows=frozenset(range(len(secret))))
    table = Table(pd.DataFrame({"text": secret + REVIEWS}), "r.xlsx", privacy=privacy)
    themes = WordModel().index(table).themes()
    assert ("La batteria dura poco", "complaint", 9) in listed(themes)
    assert "ruba" not in repr(themes) and "segreto" not in repr(themes)


def test_examples_from_a_column_of_complaints_have_no_frame():
    frame = pd.DataFrame({"contro": [*saying("Consegna arrivata tardi", 4), ""]})
    themes = WordModel().index(frame, complaint="contro").themes(language="it")
    assert set(themes.themes[0].examples) <= set(frame["contro"])
