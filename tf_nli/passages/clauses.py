"""Dividing a passage into clauses, each of which may hold an opinion of its own.

The encoder still reads the passage whole, so a clause's vector knows of a negation outside it. A
passage of k > 1 clauses has k + 1 vectors, its own first.
"""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tf_nli.passages.patterns import any_case

_CONTRAST = any_case(
    "ma però pero mentre invece tuttavia peccato purtroppo tranne but while although though "
    "however except yet unfortunately mais cependant sauf aber jedoch sondern leider aunque "
    "mas porém maar tapi"
)
_ADDITION = any_case("e ed and et und y poi inoltre")
_MARK = r"[,;:] |[^0-9 ][,;]| [-–—/|+] |\.\. ?|… ?"
_SUBJECT = any_case("il lo la le gli the we our my der die das les el los")
LOST_STOP = "|(?:Il|Lo|La|Le|Gli|The) [a-z]{3}"  # The one part that depends on case.
# Successive matches tile a respelled passage, under the rules in `patterns`. A break goes before
# group 3 or 4, which look ahead to see that enough follows. Where a text runs on with no mark at
# all, it goes after the space of group 6, which is before a likely subject, or else of group 8.
CLAUSE = (
    f"(.{{6,80}}?)(?:({_MARK})([^ ,;.].{{3}})"
    f"|( (?:{_CONTRAST} .{{4}}|{_ADDITION} [^,;]{{17}}{LOST_STOP})))"
    f"|(.{{1,90}}$)|(.{{18,64}}? )({_SUBJECT} )|(.{{30,56}} )|(.{{1,80}})"
)
_CLAUSE = re.compile(CLAUSE)


def clause_spans(passage: str) -> list[tuple[int, int]]:
    """The (start, end) of each clause of a respelled passage, without spaces at its ends."""
    spans, start = [], 0
    for match in _CLAUSE.finditer(passage):
        cut = max(match.start(3), match.start(4), match.end(6), match.end(8))
        if cut > 0:
            spans.append((start, cut - (passage[cut - 1] == " ")))
            start = cut + (passage[cut] == " ")
    return [*spans, (start, len(passage))]


def with_clause_breaks(passage: str) -> str:
    """
    >>> with_clause_breaks("Camera pulita ma personale scortese")
    'Camera pulita\\nma personale scortese'
    """
    return "\n".join(passage[start:end] for start, end in clause_spans(passage))


def vector_counts(passages: Sequence[str], clauses: bool = True) -> NDArray[np.int64]:
    """How many vectors each has, given with its clause breaks. Without `clauses`, one."""
    if not clauses:
        return np.ones(len(passages), np.int64)
    breaks = np.fromiter((text.count("\n") for text in passages), np.int64, len(passages))
    return 1 + breaks + (breaks > 0)


def vector_positions(counts: NDArray[np.int64], chosen: NDArray[np.integer]) -> NDArray[np.int64]:
    """Where the vectors of the `chosen` passages are, among those of all."""
    sizes = counts[chosen]
    offsets = np.cumsum(counts)[chosen] - np.cumsum(sizes)
    return np.repeat(offsets, sizes) + np.arange(sizes.sum())


def vector_texts(passages: Sequence[str]) -> list[str]:
    """The text behind each vector."""
    texts = []
    for passage in passages:
        texts.append(passage)
        if "\n" in passage:
            texts += passage.split("\n")
    return texts
