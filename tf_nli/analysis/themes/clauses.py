"""The file's own clauses that could name a theme which the bank lacks."""

import re

import numpy as np

from tf_nli.analysis.themes.language import language_of
from tf_nli.analysis.themes.sample import Mask, Sample
from tf_nli.passages.clauses import with_clause_breaks
from tf_nli.passages.framing import unframed
from tf_nli.questions.queries import tidy

MOST_CLAUSES = 120
COMPARED = 3000  # The most clauses that are considered, and the most vectors that judge them.
NEIGHBOUR = 0.5  # The cosine from which a vector begins to count for a clause.
FEWEST_WORDS, MOST_WORDS = 4, 11

_OPENER = re.compile(
    r"^(?:(?:ma|però|e|ed|poi|inoltre|purtroppo|comunque|infatti|insomma|tuttavia|invece|"
    r"but|and|also|however|unfortunately|so|yet|plus|overall)\b[ ,]*)+",
    re.I,
)
_PLAIN = re.compile(r"[^\W\d_]+(?:[ '’-]+[^\W\d_]+)*")  # No number, address or question.
# A subject comes first, and then a common verb, or after an article a word that goes with a verb.
_SUBJECT = {
    "it": re.compile(
        r"(?:\w+\W+){1,3}(?:è|sono|ha|hanno|non)\b|(?:il|lo|la|i|gli|le|l)\b.* "
        r"(?:è|era|sono|ha|hanno|non|si|fa|va|troppo|poco|male|bene|spesso|subito|sempre|mai)\b"
    ),
    "en": re.compile(
        r"(?:\w+\W+){1,3}(?:is|are|was|were|has|does|do|should|can|must)\b"
        r"|the .* (?:is|are|was|were|has|have|keeps?|too|never|often|always|not|\w+n['’]t|\w+ly)\b"
    ),
}
# A clause with these speaks for one writer, leans on another clause, or was cut short.
_NOT_ALONE = {
    "it": re.compile(
        r"^(?:se|quando|mentre|anche|come|con|per|dopo|senza|quindi|o|a|in|da|di|non)\b"
        r"|\b(?:io|mi|mi[oae]|miei|me|ho|ci|noi|abbiamo|nostr\w|vi|ti|quest\w|quell\w|loro|lui|lei"
        r"|ciò|tutto|che|cui|perch[eé]|cosa|grazie)\b|^l[oaei] (?:consiglio|uso|adoro|trovo)\b"
        r"|\b(?:di|a|da|in|con|per|e|è|il|la|un|una|non|molto)$"
    ),
    "en": re.compile(
        r"^(?:if|when|while|although|though|as|with|for|after|or|to|even|then|there|in|on|at)\b"
        r"|\b(?:i|my|me|we|our|us|you|your|he|she|his|her|it|its|they|their|them|this|that|these"
        r"|those|which|who|what|why|how|because|thanks?)\b"
        r"|\b(?:the|an?|of|to|and|or|for|with|is|are|was|not|very|too|though|also)$"
    ),
}


def as_statement(clause: str, language: str) -> str | None:
    """The clause as a theme would put it, if it is short, says one thing and stands on its own.

    >>> as_statement("ma la batteria dura poco!", "it"), as_statement("che non si apre mai", "it")
    ('La batteria dura poco', None)
    >>> as_statement("The soup was hot and the bread was very fresh", "en")
    """
    text = _OPENER.sub("", tidy(unframed(clause)[0]))
    if not FEWEST_WORDS <= len(text.split()) <= MOST_WORDS or not _PLAIN.fullmatch(text):
        return None
    if not _SUBJECT[language].match(text.lower()) or _NOT_ALONE[language].search(text.lower()):
        return None
    if "\n" in with_clause_breaks(text):  # The model takes either half for the whole.
        return None
    return text[0].upper() + text[1:]


def typical_clauses(sample: Sample, language: str, quotable: Mask) -> list[str]:
    """Those with the most neighbours that no earlier one has, from the `quotable` reviews."""
    usable = _usable(sample, language, quotable)
    texts = list(usable)[:: 1 + len(usable) // COMPARED]
    judges = sample.directions[:: 1 + len(sample.directions) // COMPARED]
    cosines = sample.directions[[usable[text] for text in texts]] @ judges.T
    covered, found = np.full(len(judges), NEIGHBOUR, np.float32), list[str]()
    gains = np.maximum(cosines - covered, 0).sum(1)
    while len(found) < min(MOST_CLAUSES, len(texts)) and gains.max() > 0:
        best = int(gains.argmax())
        found.append(texts[best])
        won = np.flatnonzero(cosines[best] > covered)
        gains -= (np.clip(cosines[:, won], covered[won], cosines[best, won]) - covered[won]).sum(1)
        covered[won], gains[best] = cosines[best, won], 0
    return [text for text in found if language_of(text) == language]


def _usable(sample: Sample, language: str, quotable: Mask) -> dict[str, int]:
    """Statements, and the number of the vector that each comes from."""
    layout, found = sample.layout, {}
    endings = {passage.rpartition("\n")[2] for passage in layout.distinct}
    for number in np.unique(layout.vector_of[np.repeat(quotable, layout.counts)]).tolist():
        text = sample.texts[number]
        # A long sentence is also divided where it has no mark, and so in mid-thought.
        whole = "\n" in text or text in endings or not text[-1].isalnum()
        if whole and (statement := as_statement(text, language)):
            found[statement] = number
    return found
