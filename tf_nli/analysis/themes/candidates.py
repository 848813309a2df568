"""Statements that might be themes: the bank's nearest, and typical clauses of the file's own."""

import re
from dataclasses import dataclass

import numpy as np

from tf_nli.analysis.themes import bank
from tf_nli.analysis.themes.kinds import indexed_vectors
from tf_nli.analysis.themes.language import language_of
from tf_nli.analysis.themes.sample import BLOCK, Mask, Sample
from tf_nli.interfaces import Floats
from tf_nli.passages.framing import unframed
from tf_nli.questions.queries import tidy
from tf_nli.scoring.sharpening import unit

FROM_BANK, FROM_FILE = 400, 120
VOTES = 5  # Each vector votes for so many of the bank's statements.
FEWEST_WORDS, MOST_WORDS = 3, 10

_OPENER = re.compile(
    r"^(?:(?:ma|però|e|ed|poi|inoltre|purtroppo|comunque|infatti|insomma|tuttavia|invece|"
    r"but|and|also|however|unfortunately|so|yet|plus|overall)\b[ ,]*)+",
    re.I,
)
# A clause that opens so leans on another, or on something said before.
_DEPENDENT = re.compile(
    r"(?:che|se|perch[eé]|quando|mentre|anche|come|con|per|dopo|senza|quindi|o|cosa|dove|quest\w|"
    r"which|that|if|because|when|while|although|though|as|with|for|after|or|to|even|then|"
    r"he|she|it|this|these|they|who|what|why|how)\b",
    re.I,
)
_PLAIN = re.compile(r"[^\W\d_]+(?:[ '’-]+[^\W\d_]+)*")  # No number, address or question.


@dataclass(frozen=True)
class Candidate:
    text: str
    direction: Floats
    matches: Mask  # Of the sample's passages.
    statement: bank.Statement | None  # None for a clause from the file.
    can_name: bool  # A clause in another language can only be a further wording.


def candidates(sample: Sample, language: str, quotable: Mask) -> list[Candidate]:
    """`quotable` says which of the sample's reviews a clause may come from."""
    statements = bank.statements(language)
    vectors = indexed_vectors(sample.scorer, [statement.text for statement in statements])
    found = [
        _candidate(sample, statements[i].text, vectors[i], statements[i], True)
        for i in _most_voted(sample.directions, unit(vectors))
    ]
    known = {statement.text for statement in statements}
    clauses = [text for text in _typical_clauses(sample, quotable) if text not in known]
    for text, vector in zip(clauses, indexed_vectors(sample.scorer, clauses), strict=True):
        found.append(_candidate(sample, text, vector, None, language_of(text) == language))
    return found


def as_statement(clause: str) -> str | None:
    """The clause as a theme would put it, if it is short and stands on its own.

    >>> as_statement("ma la batteria dura poco!"), as_statement("che non funziona mai")
    ('La batteria dura poco', None)
    """
    text = _OPENER.sub("", tidy(unframed(clause)[0]))
    words = text.split()
    if not FEWEST_WORDS <= len(words) <= MOST_WORDS or _DEPENDENT.match(text):
        return None
    return text[0].upper() + text[1:] if _PLAIN.fullmatch(text) else None


def _candidate(
    sample: Sample, text: str, vector: Floats, statement: bank.Statement | None, can_name: bool
) -> Candidate:
    direction = unit(vector[None])[0]
    return Candidate(text, direction, sample.matches(text, vector), statement, can_name)


def _most_voted(directions: Floats, statements: Floats) -> list[int]:
    votes = np.zeros(len(statements))
    for start in range(0, len(directions), BLOCK):
        cosines = directions[start : start + BLOCK] @ statements.T
        nearest = np.argpartition(-cosines, VOTES)[:, :VOTES]
        np.add.at(votes, nearest, np.take_along_axis(cosines, nearest, 1) ** 4)
    return np.argsort(-votes, kind="stable")[: min(FROM_BANK, np.count_nonzero(votes))].tolist()


def _typical_clauses(sample: Sample, quotable: Mask) -> list[str]:
    """Those with the most near neighbours, each unlike the ones before."""
    layout = sample.layout
    numbers = np.unique(layout.vector_of[np.repeat(quotable, layout.counts)])
    usable = {text: i for i in numbers.tolist() if (text := as_statement(sample.texts[i]))}
    texts = list(usable)[:: 1 + len(usable) // 3000]
    cosines = sample.directions[[usable[text] for text in texts]]
    cosines = cosines @ sample.directions[:: 1 + len(sample.directions) // 3000].T
    covered, found = np.full(cosines.shape[1], 0.5, np.float32), []
    gains = np.maximum(cosines - covered, 0).sum(1)
    while len(found) < min(FROM_FILE, len(texts)) and gains.max() > 0:
        best = int(gains.argmax())
        found.append(texts[best])
        changed = np.flatnonzero(cosines[best] > covered)
        gains -= (
            np.clip(cosines[:, changed], covered[changed], cosines[best, changed])
            - covered[changed]
        ).sum(1)
        covered[changed], gains[best] = cosines[best, changed], 0
    return found
