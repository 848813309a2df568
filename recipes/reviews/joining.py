"""Sentences of several opinions, made from short texts whose labels are known.

In a row, such a premise has its parts on separate lines. The loss can then hold each clause's
vector near that of the same text read alone, or it would take on the tone of its neighbours.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random

from recipes.reviews.domains import CONTRADICTS, ENTAILS, SILENT, Row

LONGEST_PART = 75
# What closes one clause, and what opens the next.
JOINTS = {
    "it": ((",", ""), (",", ""), ("", "ma "), (",", "ma "), (",", "però "), ("", "e "), (" -", "")),
    "en": ((",", ""), (",", ""), ("", "but "), (",", "but "), ("", "and "), (";", "")),
}
_ENGLISH = frozenset(["the", "is", "was", "and", "to", "it", "my", "of", "not", "are", "for"])


def clauses_of(parts: Sequence[str], rng: Random) -> list[str]:
    english = _ENGLISH.intersection(" ".join(parts).lower().split())
    clauses = [parts[0]]
    for part in parts[1:]:
        close, opening = rng.choice(JOINTS["en" if english else "it"])
        clauses[-1] = (clauses[-1].rstrip(".!") or clauses[-1]) + close
        clauses.append(opening + part[0].lower() + part[1:])
    return clauses


def joined_rows(rows: Sequence[Row], count: int, rng: Random) -> Iterator[Row]:
    """`count` pairs of the rows' premises, against each claim that both have a plain label for."""
    known: dict[str, dict[str, Row]] = {}
    for row in rows:
        if len(row.premise) < LONGEST_PART and row.target in (ENTAILS, SILENT, CONTRADICTS):
            known.setdefault(row.premise, {})[row.hypothesis] = row
    for first, second in pairwise(rng.sample(list(known), min(len(known), count + 1))):
        for claim in filter(known[second].__contains__, known[first]):
            sided = [r for text in (first, second) if (r := known[text][claim]).target != SILENT]
            if len({row.target for row in sided}) < 2:
                yield (sided or [known[first][claim]])[0]._replace(premise=f"{first}\n{second}")
