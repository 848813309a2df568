"""Batches in which each of a few dozen sentences meets each of a few dozen claims."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Literal, NamedTuple

from recipes.reviews.domains import (
    CONTRADICTS,
    ENTAILS,
    SILENT,
    Domain,
    Opinion,
    Sentence,
    Target,
)
from recipes.reviews.sources import Sources
from recipes.reviews.statements import Statement

Ingredient = Literal["written", "public", "indirect", "graded", "joined", "statements", "general"]
SENTENCES, STATEMENTS, GENERAL = 32, 4, 3  # For each group of a batch.
PUBLIC_SHARE = 0.25
# Nearly all of a group's pairs are silent, so each counts for less. Calibration sets the bias anew.
SILENT_WEIGHT = 0.3
LONE_WEIGHT = 4.0  # For a pair whose texts meet no others, and so teach little otherwise.
JOINTS = (", ", ", ", " ", " - ", "; ", ". ")


class Row(NamedTuple):
    premise: str
    hypothesis: str
    target: Target
    weight: float


def _joined(parts: Sequence[Sentence], rng: Random) -> Sentence:
    text = parts[0].text
    for part in parts[1:]:
        text = text.rstrip(".!") + rng.choice(JOINTS) + part.text[0].lower() + part.text[1:]
    opinions = frozenset().union(*(part.opinions for part in parts))
    return Sentence(text, opinions, frozenset().union(*(part.unknown for part in parts)))


def retyped(text: str, rng: Random) -> str:
    """As another person might type it."""
    draw = rng.random()
    if draw < 0.15:
        return text.lower()
    if draw < 0.3:
        return text.rstrip(".") if text.endswith(".") else text + "."
    return text[0].upper() + text[1:] if draw < 0.5 else text


def _statement_rows(statements: Sequence[Statement], rng: Random) -> Iterator[Row]:
    texts = [retyped(statement.text, rng) for statement in statements]
    for statement, (text, other) in zip(statements, pairwise([*texts, texts[0]]), strict=True):
        for claim, target in rng.sample(statement.claims, min(4, len(statement.claims))):
            claim = retyped(claim, rng)
            yield Row(text, claim, target, LONE_WEIGHT)
            yield Row(other, claim, SILENT, 1)


@dataclass(frozen=True)
class Mixture:
    sources: Sources
    without: frozenset[Ingredient] = frozenset()
    groups: int = 2
    seed: int = 0

    def rows(self, step: int) -> list[Row]:
        """What is left out is drawn all the same, so that the rest stays as it was."""
        rng, seen = Random(f"{self.seed} {step}"), self.sources.seen
        count = int(PUBLIC_SHARE * self.groups + rng.random())
        rows: list[Row] = []
        for domain in rng.choices(seen.public, [len(d.sentences) for d in seen.public], k=count):
            rows += self._kept("public", self._group(domain, rng))
        for domain in rng.sample(seen.written, self.groups - count):
            rows += self._kept("written", self._group(domain, rng))
        statements = rng.sample(seen.statements, STATEMENTS * self.groups)
        rows += self._kept("statements", _statement_rows(statements, rng))
        return rows + self._kept("general", self._general(rng))

    def _kept(self, ingredient: Ingredient, rows: Iterator[Row]) -> list[Row]:
        return [row for row in rows if ingredient not in self.without]

    def _group(self, domain: Domain, rng: Random) -> Iterator[Row]:
        def worded(opinion: Opinion) -> str:
            return rng.choice(domain.claims[opinion] + domain.indirect.get(opinion, []))

        opinions = list(domain.claims)
        sentences = rng.sample(domain.sentences, SENTENCES)
        # A claim is also a very plain review.
        stated = [
            Sentence(worded(opinion), frozenset([opinion]))
            for opinion in rng.choices([o for o in opinions if o[1] != "?"], k=SENTENCES // 2)
        ]
        short = [s for s in sentences if len(s.text) < 60] + stated
        joined = [_joined(rng.sample(short, rng.randint(2, 3)), rng) for _ in range(SENTENCES // 4)]
        premises = sentences + stated[: SENTENCES // 4] + joined
        named = {a for s in premises for n, _ in s.opinions for a in domain.lineage(n)}
        asked = [o for o in opinions if o[0] in named or rng.random() < 0.3]
        claims = [
            (opinion, (claim := worded(opinion)), retyped(claim, rng))
            for opinion in asked
            if opinion[1] != "?" or rng.random() < 0.4
        ]
        barred = {sentence.text for sentence in joined if "joined" in self.without}
        if "indirect" in self.without:
            barred.update(*domain.indirect.values())
        for premise in premises:
            text = retyped(premise.text, rng)
            for opinion, claim, typed in claims:
                target = domain.target(premise, opinion)
                sure = target and (max(target) == 1 or "graded" not in self.without)
                if target and sure and barred.isdisjoint((premise.text, claim)):
                    yield Row(text, typed, target, SILENT_WEIGHT if target == SILENT else 1)

    def _general(self, rng: Random) -> Iterator[Row]:
        """Ordinary NLI pairs, and crossed ones: an unrelated text is silent, not opposed."""
        pairs = self.sources.general
        chosen = rng.sample(range(len(pairs)), GENERAL * self.groups)
        for i, other in pairwise([*chosen, chosen[0]]):
            target = (ENTAILS, SILENT, CONTRADICTS)[pairs.labels[i]]
            yield Row(pairs.premises[i], pairs.hypotheses[i], target, LONE_WEIGHT)
            yield Row(pairs.premises[other], pairs.hypotheses[i], SILENT, 1)
