"""Column names: comparing them, making them distinct, and those that usually mean a text."""

import re
import unicodedata
from collections.abc import Iterable

_TEXT = """text texts review reviews comment comments feedback sentence sentences opinion content
    body message verbatim suggestion suggestions remarks testo testi recensione recensioni commento
    commenti frase frasi opinione opinioni contenuto messaggio giudizio parere suggerimento
    suggerimenti osservazioni kommentar kommentare bewertung rezension commentaire commentaires avis
    texte comentario comentarios reseña opinión texto komentarz opinia recenze отзыв комментарий"""
# Columns that often hold several words, though seldom the review itself.
_ASIDE = """title titolo headline summary subject oggetto titel titre título reply response risposta
    replica antwort réponse respuesta hotel struttura product prodotto name nome author autore
    address indirizzo url link id date data score rating voto punteggio count language lingua type
    tipo category categoria tags description descrizione translation traduzione agent file sheet
    query evidence topic label"""
_OTHER = """premise hypothesis premessa ipotesi match stars stelle sentence1 sentence2
    note notes answer answers responses risposte pro pros contro cons"""

TEXT_WORDS = frozenset(_TEXT.split())
ASIDE_WORDS = frozenset(_ASIDE.split())
KNOWN_WORDS = TEXT_WORDS | ASIDE_WORDS | frozenset(_OTHER.split())
_FILLERS = frozenset({"di", "del", "della", "of", "the", "full", "guest", "customer", "cliente"})
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f"))


def tidy(name: str) -> str:
    return " ".join(name.translate(_INVISIBLE).split())


def name_key(name: str) -> str:
    return unicodedata.normalize("NFC", tidy(name)).casefold()


def words(name: str) -> list[str]:
    """`reviewText`, `review_text` and `Review text` give the same."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return [word for word in re.findall(r"[^\W_]+", name_key(spaced)) if word not in _FILLERS]


def is_text_name(name: str) -> bool:
    return _made_of(name, TEXT_WORDS)


def is_known_name(name: str) -> bool:
    return _made_of(name, KNOWN_WORDS)


def is_question(name: str) -> bool:
    """A survey's question, or its code, such as Q7."""
    return "?" in name or bool(re.fullmatch(r"[A-Za-z]{1,3}\d+[\w.]*", name))


def _made_of(name: str, vocabulary: frozenset[str]) -> bool:
    if len(name) > 60 or name.rstrip().endswith((":", ".", "!")):
        return False
    found = words(name)
    return bool(found) and vocabulary.issuperset(found)


def distinct(names: Iterable[str]) -> list[str]:
    """Repeats become `name_2`, `name_3` and so on; an empty name becomes `column_N`."""
    given = [name or f"column_{i}" for i, name in enumerate(names, 1)]
    taken = set(given)
    last: dict[str, int] = {}
    result = []
    for name in given:
        new = name
        if name in last:
            while new in taken:
                last[name] += 1
                new = f"{name}_{last[name]}"
            taken.add(new)
        last.setdefault(name, 1)
        result.append(new)
    return result
