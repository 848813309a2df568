"""Batches in which each of a few dozen sentences meets each of a few dozen claims."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import numpy as np

from recipes.reviews.domains import Domain, Sentence
from tf_nli.classes import NEUTRAL
from tf_nli.datasets import Pairs

NEUTRALS_KEPT = 0.3  # Nearly all pairs are neutral; this share leaves about two to each other one.
JOINTS = (", ", ", ", " ", " - ", "; ", ". ")
Row = tuple[str, str, int]


def _joined(parts: Sequence[Sentence], rng: Random) -> Sentence:
    text = parts[0].text
    for part in parts[1:]:
        text = text.rstrip(".!") + rng.choice(JOINTS) + part.text[0].lower() + part.text[1:]
    return Sentence(text, frozenset().union(*(part.opinions for part in parts)), parts[0].unknown)


def _retyped(text: str, rng: Random) -> str:
    """As another person might type it."""
    draw = rng.random()
    if draw < 0.15:
        return text.lower()
    if draw < 0.3:
        return text.rstrip(".") if text.endswith(".") else text + "."
    return text[0].upper() + text[1:] if draw < 0.5 else text


def domain_rows(domain: Domain, rng: Random, count: int, vary: bool) -> list[Row]:
    """`vary` makes new texts, which a frozen encoder's cache would have to encode."""
    opinions = list(domain.claims)
    sentences = rng.sample(domain.sentences, count)
    # A claim is also a very plain review.
    stated = [
        Sentence(rng.choice(domain.claims[opinion]), frozenset([opinion]))
        for opinion in rng.choices([o for o in opinions if o[1] != "?"], k=count // 2)
    ]
    premises = sentences + stated[: count // 4]
    if vary:
        short = [s for s in sentences if len(s.text) < 60] + stated
        premises += [_joined(rng.sample(short, rng.randint(2, 3)), rng) for _ in range(count // 6)]
    named = sorted({a for s in premises for n, _ in s.opinions for a in domain.lineage(n)})
    asked = [o for o in opinions if (o[0] in named or rng.random() < 0.3)]
    claims = [(o, rng.choice(domain.claims[o])) for o in asked if o[1] != "?" or rng.random() < 0.5]
    typed = (lambda text: _retyped(text, rng)) if vary else str
    claims = [(opinion, typed(text)) for opinion, text in claims]
    rows = []
    for premise in premises:
        text = typed(premise.text)
        for opinion, claim in claims:
            label = domain.label(premise, opinion)
            if label is not None and (label != NEUTRAL or rng.random() < NEUTRALS_KEPT):
                rows.append((text, claim, label))
    return rows


def general_rows(pairs: Pairs, rng: Random, count: int) -> list[Row]:
    """Ordinary NLI pairs, and as many crossed ones: an unrelated text is silent, not opposed."""
    chosen = rng.sample(range(len(pairs)), count)
    rows = [(pairs.premises[i], pairs.hypotheses[i], int(pairs.labels[i])) for i in chosen]
    return rows + [(a[0], b[1], NEUTRAL) for a, b in pairwise(rows)]


@dataclass(frozen=True)
class Mixture:
    written: Sequence[Domain]
    public: Sequence[Domain]
    general: Pairs
    seed: int = 0

    def batch(self, step: int, vary: bool, general: int) -> Pairs:
        rng = Random(f"{self.seed} {step} {vary}")
        rows = domain_rows(rng.choice(self.written), rng, 24, vary)
        if step % 2:
            weights = [len(domain.sentences) for domain in self.public]
            rows += domain_rows(rng.choices(self.public, weights)[0], rng, 24, vary)
        else:
            rows += domain_rows(rng.choice(self.written), rng, 24, vary)
        premises, hypotheses, labels = zip(
            *rows, *general_rows(self.general, rng, general), strict=True
        )
        return Pairs(premises, hypotheses, np.array(labels))
