from dataclasses import replace
from random import Random

import pytest

from tests.fakes import WordModel
from tf_nli.corpus import Corpus
from tf_nli.passages.clauses import with_clause_breaks
from tf_nli.passages.spelling import all_respelled, respelled

CLAUSES = [
    "Letto comodo|però il bagno perde",
    "Fast delivery,|sturdy box,|wrong colour.",
    "Ok, va bene così",
    "personale gentile e disponibile",
    "camera spaziosa|e colazione abbondante",
    "Costa 12,50 euro al chilo",
    "bello...|ma caro davvero",
    "Divano comodo|Il tessuto si macchia|La consegna puntuale",
    "Ho letto Il Gattopardo",
    "il pacco è arrivato dopo tre settimane|il corriere non risponde mai al telefono nessuno mi ha "
    "avvisato del ritardo",
    "pacco arrivato dopo tre settimane nessuno mi ha avvisato|ho chiamato due volte corriere che "
    "non risponde mai",
]


@pytest.mark.parametrize("marked", CLAUSES)
def test_where_clauses_end(marked):
    assert with_clause_breaks(marked.replace("|", " ")) == marked.replace("|", "\n")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("BAGNO SPORCO!", "Bagno sporco!"),
        ("Bagno Sporco, Letto Duro", "Bagno sporco, letto duro"),
        ("Il bagno era SPORCO", "Il bagno era sporco"),
        ("ОЧЕНЬ ДОРОГО", "Очень дорого"),
        ("La TV di Milano", "La TV di Milano"),
        ("non è<br>\n troppo\xa0caro", "non è troppo caro"),
    ],
)
def test_one_spelling(typed, read):
    assert respelled(typed) == read


def test_many_texts_are_respelled_as_each_is_alone():
    parts = [
        "letto",
        "Duro",
        "SPORCO",
        "ОЧЕНЬ",
        "<br>",
        "_x000D_",
        "\ud800",
        *"    \t\xa0\x1c\u200b",
    ]
    rng = Random(0)
    texts = ["".join(rng.choices(parts, k=rng.randrange(7))) for _ in range(3000)]
    assert all_respelled(texts) == list(map(respelled, texts))


def test_the_clause_is_the_evidence_as_written_and_is_encoded_once(tmp_path):
    model = WordModel()
    model.reading = replace(model.reading, clauses=True, length=0.0)
    texts = ["NON COSTA POCO MA IL\r\nLETTO È  COMODO. Tornerò.", "Letto comodo"]
    answers = Corpus(model, texts, index=tmp_path).query("letto comodo")
    assert answers.labels().tolist() == ["entailment"] * 2
    assert answers.evidence().tolist() == ["MA IL\r\nLETTO È  COMODO.", "Letto comodo"]
    assert texts[0].removesuffix(" Tornerò.") in answers.clearest()["sentence"].tolist()
    assert Corpus(model, texts[::-1], index=tmp_path).encoded == 0
