import re
import subprocess
import sys
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tf_nli.passages import patterns as rules
from tf_nli.passages import sentences as module
from tf_nli.passages.sentences import split

SEEDED = settings(derandomize=True, deadline=None, max_examples=300, database=None)

# Invented reviews. "|" stands where one passage ends and the next begins.
SENTENCES = [
    "Camera pulita. |Personale scortese! |Tornarci? |Mai",
    "camera pulita.|personale gentile.|Io ci tornerei",
    "Il sig. Bianchi e la sig.ra Neri, con il Dott. Ing. Verdi, ci hanno accolto.",
    "A 5 min. da p.zza S. Marco, al n. 12, ca. 300 m. dal molo.",
    "Frutta, dolci ecc. a volontà. |Succhi, tè ecc. |Tutto fresco.",
    "Gestito da Alberghi S.p.A. con cura. |P.S. Portate i tappi.",
    "Mr. Brown was kind, e.g. Sunday at 9 a.m. he waited. |Thanks.",
    "Voto 8.5. |Pagati 1.200,50 euro alle 10.30. |Troppo.",
    "Pagati 20.|Ottimo.|5 stelle",
    "Il prezzo ci sta. |Consigliato",
    "Vedi https://hotel.example/a.b?c=1.2 o www.hotel.example. |Poi booking.com e basta.",
    "Ho scritto a nome.cognome@posta.example. |Silenzio.",
    "Bello... ma caro… davvero... |Peccato",
    'Ci ha detto "arrivo!" ed è sparito (davvero!) per ore. |"Mai più." |Ecco.',
    "Che vista!!! 😍😍 |Che prezzi?! |Boh",
    "1. Camera ampia. |2. Bagno piccolo.",
    "Letto molto comodo|La doccia perde, lo scrivo su TripAdvisor dal mio iPhone",
    "房间很干净。|服务很差！|还会来吗？",
    "Prezzo <50 euro, <p troppo caro> e <b>bello</b>",
]
TOKENS = [
    *"aeSgwè😀房0 5.,;:!?…•-*\"')(»@/<>\n\r\t\x00\x1c\xa0\u200b\ufeff\uffff。İſK",
    *("sig.", "ecc. ", ". ", "...", " ma ", " PERÒ ", "www.", "://", "com", "ra", "1.", "- "),
    *(" camera", "Bello", ", ", "parola " * 12, "X" * 70, " " * 70, "la camera era ampia, " * 6),
]
MARKUP = ["<br>", "<BR />", "</p>", '<p class="a. B">', "&lt;br&gt;", "_x000D_"]
plain_texts = st.lists(st.sampled_from(TOKENS), max_size=40).map("".join) | st.text()
texts = st.lists(st.sampled_from(TOKENS + MARKUP), max_size=40).map("".join) | st.text()
HOSTILE = [".", " ", "a", "a.", "1.", "@a.", "w", "<p", " a=1", ". ", "sig. ", "😀", "a ", "a\n"]


def passages(text):
    return [text[start:end] for start, end in split(text)]


def alphanumeric(text):
    return [character for character in text if character.isalnum()]


@pytest.mark.parametrize("marked", SENTENCES)
def test_sentences(marked):
    assert passages(marked.replace("|", "")) == [part.strip() for part in marked.split("|")]


@pytest.mark.parametrize("gap", [*MARKUP, "\n", "\r\n\r\n", " • ", "\n- ", "\n-----\n* "])
def test_breaks_and_bullets_part_passages_and_are_dropped(gap):
    assert passages(f"{gap}camera ampia{gap}bagno piccolo{gap}") == [
        "camera ampia",
        "bagno piccolo",
    ]


def test_a_span_is_never_inside_markup():
    assert split("<br>br") == [(4, 6)]


@pytest.mark.parametrize("text", ["", " \t\n\xa0\u3000", "<br><p></p>", "\ufeff"])
def test_blank_text_has_no_passage(text):
    assert split(text) == []


@pytest.mark.parametrize("text", ["👍", "...", "-", "•", "?!", ":)", "\ud800"])
def test_text_without_words_is_still_a_passage(text):
    assert passages(f" {text} ") == [text]


@pytest.mark.parametrize(
    ("middle", "end", "start"),
    [
        ("uno; due, tre ma quattro", "uno;", "due"),
        ("uno due, tre ma 4,5", "due,", "tre"),
        ("uno due tre ma quattro", "tre", "ma"),
    ],
)
def test_a_long_sentence_is_cut_at_the_best_boundary(middle, end, start):
    first, second = passages("parola " * 25 + middle + " parola" * 25)
    assert first.endswith(end)
    assert second.startswith(start)


def test_text_without_punctuation_is_cut_between_words():
    found = passages("parola " * 2000 + "rumoroso")
    assert " ".join(found).split() == ["parola"] * 2000 + ["rumoroso"]
    assert all(25 <= len(passage) <= 300 for passage in found)


@pytest.mark.parametrize("unit", ["房", "😀", "1234567 ", "房间很干净a"])
def test_text_that_is_costly_in_tokens_is_cut_shorter(unit):
    assert max(map(len, passages(unit * 400))) <= 120


@pytest.mark.parametrize("unit", HOSTILE)
def test_a_huge_repetitive_cell_loses_nothing(unit):
    # Long enough that a quadratic pattern would hang the suite.
    text = "<p x" + unit * (100_000 // len(unit)) + " fine"
    found = passages(text)
    assert alphanumeric("".join(found)) == alphanumeric(text)
    assert max(map(len, found)) <= 300


@SEEDED
@given(texts)
def test_passages_are_ordered_trimmed_pieces_of_the_review(text):
    previous = 0
    for start, end in split(text):
        assert previous <= start < end <= min(len(text), start + 300)
        assert text[start:end] == text[start:end].strip()
        previous = end


@SEEDED
@given(plain_texts)
def test_no_letter_or_digit_is_lost(text):
    found = passages(text)
    assert alphanumeric("".join(found)) == alphanumeric(text)
    assert bool(found) == bool(text.strip(rules.SPACES))


@SEEDED
@given(st.from_regex(module._PLAIN, fullmatch=True))
def test_the_shortcut_agrees_with_the_rules(text):
    quick = split(text)
    with mock.patch.object(module, "_PLAIN", re.compile("(?!)")):
        assert split(text) == quick


def test_spaces_include_all_that_python_strips():
    assert {c for c in map(chr, range(0x10000)) if c.isspace()} <= set(rules.SPACES)


def test_splitting_and_indexing_need_no_tensorflow():
    imports = "import sys, tf_nli.passages.sentences, tf_nli.index.vectors"
    code = f"{imports}; sys.exit('tensorflow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
