"""Sentences of several opinions, made from short texts whose labels are known.

In a row, such a premise has its parts on separate lines. The loss can then hold each clause's
vector near that of the same text read alone, or it would take on the tone of its neighbours.
A claim of two parts is written in the same way.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from random import Random

from recipes.reviews.domains import CONTRADICTS, ENTAILS, SILENT, Row

LONGEST_PART = 75
# What closes one clause, and what opens the next.
JOINTS = {
    "it": ((",", ""), (",", ""), ("", "ma "), (",", "ma "), (",", "però "), ("", "e "), (" -", "")),
    "en": ((",", ""), (",", ""), ("", "but "), (",", "but "), ("", "and "), (";", "")),
}
_ENGLISH = frozenset(["the", "is", "was", "and", "to", "it", "my", "of", "not", "are", "for"])
_ITALIAN = frozenset(["il", "è", "sono", "ho", "di", "non", "che", "gli", "per", "troppo"])


def clauses_of(parts: Sequence[str], rng: Random) -> list[str]:
    english = _ENGLISH.intersection(" ".join(parts).lower().split())
    clauses = [parts[0]]
    for part in parts[1:]:
        close, opening = rng.choice(JOINTS["en" if english else "it"])
        clauses[-1] = (clauses[-1].rstrip(".!") or clauses[-1]) + close
        clauses.append(opening + part[0].lower() + part[1:])
    return clauses


def _plain_labels(rows: Sequence[Row]) -> dict[str, dict[str, Row]]:
    known: dict[str, dict[str, Row]] = {}
    for row in rows:
        if row.target in (ENTAILS, SILENT, CONTRADICTS):
            known.setdefault(row.premise, {})[row.hypothesis] = row
    return known


def joined_rows(rows: Sequence[Row], count: int, rng: Random) -> Iterator[Row]:
    """`count` pairs of the rows' premises, against each claim that both have a plain label for."""
    known = _plain_labels([row for row in rows if len(row.premise) < LONGEST_PART])
    for first, second in pairwise(rng.sample(list(known), min(len(known), count + 1))):
        for claim in filter(known[second].__contains__, known[first]):
            sided = [r for text in (first, second) if (r := known[text][claim]).target != SILENT]
            if len({row.target for row in sided}) < 2:
                yield (sided or [known[first][claim]])[0]._replace(premise=f"{first}\n{second}")


def conjunction(claims: Sequence[str]) -> str | None:
    """The two claims joined by "and", if both are sentences of English, or both of Italian."""
    first, second = claims
    for word, common in (("and", _ENGLISH), ("e", _ITALIAN)):
        if all(c[0].isupper() and common.intersection(c.lower().split()) for c in claims):
            return f"{first.rstrip('.')} {word} {second[0].lower()}{second[1:]}"
    return None


def conjoined_rows(rows: Sequence[Row], rng: Random) -> Iterator[Row]:
    """Two claims that one premise entails, as one, which a premise with only half does not."""
    known = _plain_labels(rows)
    holders: dict[str, set[str]] = {}
    for row in rows:
        if row.target == ENTAILS:
            holders.setdefault(row.hypothesis, set()).add(row.premise)
    pairs = [
        (a, b)
        for a, b in permutations(holders, 2)
        if holders[a] & holders[b] and holders[a] - holders[b] and holders[b] - holders[a]
        if conjunction([a, b])
    ]
    for pair in rng.sample(pairs, min(len(pairs), 1)):
        for premise, said in known.items():
            targets = {said[claim].target for claim in pair if claim in said}
            if all(claim in said for claim in pair) and CONTRADICTS not in targets:
                target = ENTAILS if targets == {ENTAILS} else SILENT
                yield Row(premise, "\n".join(pair), target, 1.5 if ENTAILS in targets else 0.4)
