import textwrap
from pathlib import Path

import pytest

import tf_nli
from tf_nli.passages.sentences import split
from tf_nli.passages.spelling import respelled
from tf_nli.tables import read_table

WRAPPED = [
    "Il menù non è\nmolto vario",
    "The parcel was never\r\ndelivered",
    "Il tecnico non<br>si è presentato",
    "Il treno delle sette parte quasi ogni giorno con venti minuti\nabbondanti di ritardo",
    "We walked every morning from our room to\nPiazza Navona.",
    "Das Zimmer war überhaupt nicht\nlaut.",
    "DOPO DUE SETTIMANE DI ATTESA IL PACCO RISULTA ANCORA FERMO PRESSO\nIL DEPOSITO",
]
LISTS = [
    "Colazione ottima\nCamera sporca",
    "colazione ottima\ncamera sporca\nletto duro",
    "The room was spacious and the bed was really very comfortable\nBreakfast was cold",
    "Difetti che ho trovato dopo un mese intero di utilizzo quotidiano:\nbatteria\nschermo",
    "La batteria dura a malapena mezza giornata anche senza giocare\n- schermo buio",
    "Il menù non è\n\nmolto vario",
]
ADDED = [
    "(Tradotto da Google) Caro.\n\n(Originale)\nTeuer.",
    "(Traduit par Google) Caro. (Avis d'origine) Teuer.",
    "✅ Trip Verified | Caro. Teuer.\nSent from my iPhone",
    "[This review was collected as part of a promotion.] Caro. Teuer.",
]


def read(text):
    return [respelled(text[start:end]) for start, end in split(text)]


@pytest.mark.parametrize("text", WRAPPED)
def test_a_line_break_inside_a_sentence_ends_nothing(text):
    assert split(text) == [(0, len(text))]


@pytest.mark.parametrize("text", LISTS)
def test_a_list_has_a_passage_a_line(text):
    assert read(text) == [line.removeprefix("- ") for line in text.splitlines() if line]


@pytest.mark.parametrize("text", ADDED)
def test_what_a_platform_adds_is_dropped(text):
    assert read(text) == ["Caro.", "Teuer."]


def test_the_sample_is_read_the_same_when_wrapped_or_in_capitals():
    path = Path(tf_nli.__file__).parent / "examples/recensioni.csv"
    for text in read_table(path).texts("recensione"):
        wrapped = "\n".join(textwrap.fill(line, 72) for line in text.splitlines())
        assert read(wrapped) == read(text)
        for shouted in (text.upper(), wrapped.upper()):
            assert [p.lower() for p in read(shouted)] == [p.lower() for p in read(text)]
