"""Passages that come with claims of their own: entailed, contradicted and nearly missed."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from recipes.data_files import OURS, items, records
from recipes.reviews.domains import CONTRADICTS, ENTAILS, SILENT, Row, Target
from tf_nli.interfaces import Floats

OWN_WEIGHT, CARRIED_WEIGHT, CROSSED_WEIGHT = 3.0, 1.0, 0.25
STRESSED = {"scope": 4, "direction": 4, "mixed": 2, "negation": 2, "reactions": 2}  # Drawn more.
CLAIMS_EACH, NEIGHBOURS = 4, 60
# By the teacher's cosine: a claim that is the SAME as one of a passage's own takes that one's
# label, and one that is NEAR one that the passage takes a side on may be true, so it is left out.
SAME, NEAR = 0.9, 0.62
# Nearly any passage of the right tone bears these out, whether or not its labels say so.
SWEEPING = (
    *("Sono soddisfatto", "Sono deluso", "Lo consiglio", "Lo sconsiglio", "Giudizio positivo"),
    *("Giudizio negativo", "È un buon prodotto", "Il prodotto è scadente", "C'è un problema"),
    *("The writer is angry", "The writer is happy", "The customer is complaining"),
    *("It does not work properly", "It works well", "The writer asks a question"),
    *("The writer makes a request", "The customer had a bad experience", "It mentions the product"),
)


@dataclass(frozen=True)
class Claimed:
    source: str
    text: str
    claims: tuple[tuple[str, Target], ...]


def _claims(
    fields: Sequence[str], targets: Sequence[Target], keep: Callable[[str], bool]
) -> tuple[tuple[str, Target], ...]:
    pairs = zip(fields, targets, strict=True)
    return tuple((claim, target) for f, target in pairs for claim in items(f) if keep(claim))


def labelled_passages(
    passages: Mapping[str, tuple[str, str]], keep: Callable[[str], bool]
) -> list[Claimed]:
    """Real text, from `real_passages`."""
    return [
        Claimed(*passages[key], _claims(fields, (ENTAILS, CONTRADICTS, SILENT), keep))
        for path in sorted(OURS.glob("labelled/*.txt"))
        for key, *fields in records(path)
        if key in passages and keep(passages[key][1])
    ]


def written_passages(keep: Callable[[str], bool]) -> list[Claimed]:
    return [
        Claimed(path.stem, text, _claims(fields, (ENTAILS, SILENT, CONTRADICTS), keep))
        for path in sorted(OURS.glob("statements/*.txt"))
        for text, *fields in records(path)
        if keep(text)
    ]


class ClaimGroups:
    """Draws passages on one subject, and crosses each with the others' claims too."""

    def __init__(self, passages: Sequence[Claimed], vectors: Mapping[str, Floats]) -> None:
        self._passages, self._vectors = [p for p in passages if p.claims], vectors
        self._matrix = self._stack([passage.text for passage in self._passages])
        self._weights = [STRESSED.get(passage.source, 1) for passage in self._passages]
        self._sweeping = self._stack(SWEEPING)
        self._by_source: dict[str, list[Claimed]] = {}
        for passage in self._passages:
            self._by_source.setdefault(passage.source, []).append(passage)

    def _stack(self, texts: Sequence[str]) -> Floats:
        return np.stack([self._vectors[text] for text in texts])

    def rows(self, count: int, rng: Random) -> Iterator[Row]:
        seed = rng.choices(range(len(self._passages)), self._weights)[0]
        nearest = np.argpartition(-self._matrix @ self._matrix[seed], NEIGHBOURS)[:NEIGHBOURS]
        group = [self._passages[i] for i in rng.sample(sorted(nearest), count // 3)]
        group += rng.choices(self._by_source[self._passages[seed].source], k=count - len(group))
        drawn = (rng.sample(p.claims, min(CLAIMS_EACH, len(p.claims))) for p in group)
        claims = list(dict.fromkeys(claim for some in drawn for claim, _ in some))
        matrix = self._stack(claims)
        sweeping = (matrix @ self._sweeping.T).max(1) > NEAR
        for passage in dict.fromkeys(group):
            own, targets = dict(passage.claims), [target for _, target in passage.claims]
            likeness = matrix @ self._stack([claim for claim, _ in passage.claims]).T
            sided = (likeness * [target != SILENT for target in targets]).max(1)
            for i, claim in enumerate(claims):
                if claim in own:
                    yield Row(passage.text, claim, own[claim], OWN_WEIGHT)
                elif likeness[i].max() > SAME:
                    yield Row(passage.text, claim, targets[likeness[i].argmax()], CARRIED_WEIGHT)
                elif sided[i] < NEAR and not sweeping[i] and rng.random() < 0.6:
                    yield Row(passage.text, claim, SILENT, CROSSED_WEIGHT)
