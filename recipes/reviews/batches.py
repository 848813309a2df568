"""What one step learns from: groups in which a few dozen passages meet a few dozen claims."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, pairwise, product
from random import Random
from typing import Literal

from recipes.reviews.claims import ClaimGroups
from recipes.reviews.domains import CONTRADICTS, ENTAILS, SILENT, Domain, Opinion, Row, Sentence
from recipes.reviews.fragments import fragment_rows
from recipes.reviews.joining import conjoined_rows, joined_rows
from recipes.reviews.label_sets import LabelSet
from recipes.reviews.sources import Sources
from tf_nli.interfaces import Floats

Ingredient = Literal["real", "judged", "surveys", "sets", "domains", "statements", "anchor"]
REAL, STATEMENTS, SET_TEXTS, JUDGED_TEXTS, CODED_TEXTS, SENTENCES = 12, 12, 18, 9, 12, 12
JUDGED_GROUPS, SURVEYS, JOINED, CONTRASTS, GENERAL = 2, 3, 2, 8, 2
PUBLIC_SHARE, DEBATE_SHARE = 0.4, 0.25
SILENT_WEIGHT = 0.4  # Nearly all of a domain's pairs are silent. Calibration sets the bias anew.
RUN_ON_SHARE = 0.25  # Of joined sentences: no mark shows where a clause ends.


def _joined(parts: Sequence[Sentence], rng: Random) -> Sentence:
    texts = [part.text for part in parts]
    run_on = rng.random() < RUN_ON_SHARE
    text = " ".join(text.rstrip(".!") for text in texts) if run_on else "\n".join(texts)
    opinions = frozenset().union(*(part.opinions for part in parts))
    return Sentence(text, opinions, frozenset().union(*(part.unknown for part in parts)))


def _contrasts(sentences: Sequence[Sentence], rng: Random) -> list[tuple[Sentence, Sentence]]:
    """Praise of one thing beside blame of another, in either order, the shortest first."""
    signs = [{sign for _, sign in sentence.opinions} for sentence in sentences]
    sides = ([s for s, own in zip(sentences, signs, strict=True) if own == {x}] for x in "+-")
    pairs = [
        (a, b) if rng.random() < 0.6 else (b, a)
        for a, b in product(*sides)
        if dict(a.opinions).keys().isdisjoint(dict(b.opinions))
    ]
    return sorted(pairs, key=lambda p: (len(p[0].text) + len(p[1].text)) * rng.uniform(1, 2))


class Mixture:
    def __init__(
        self,
        sources: Sources,
        vectors: Mapping[str, Floats],
        without: frozenset[Ingredient] = frozenset(),
        seed: int = 0,
    ) -> None:
        self.sources, self.without, self.seed = sources, without, seed
        self._real = ClaimGroups(sources.real, vectors)
        self._statements = ClaimGroups(sources.statements, vectors)

    def rows(self, step: int) -> list[Row]:
        """What is left out is drawn all the same, so that the rest stays as it was."""
        rng, sources = Random(f"{self.seed} {step}"), self.sources
        rows = self._kept("real", self._real.rows(REAL, rng))
        for judged in rng.sample(sources.judged, JUDGED_GROUPS):
            rows += self._kept("judged", judged.rows(JUDGED_TEXTS, rng))
        coded: list[tuple[Ingredient, list[LabelSet]]] = [("judged", sources.coded)]
        for kind, sets in coded + [("surveys", sources.surveys)] * SURVEYS:
            own = list(rng.choice(sets).rows(CODED_TEXTS, rng))
            made = chain(joined_rows(own, JOINED, rng), conjoined_rows(own, rng))
            rows += self._kept(kind, chain(own, made))
        if step % 2:
            debate = rng.random() < DEBATE_SHARE
            sets = [each for each in sources.sets if each.name.startswith("debate") == debate]
            chosen = rng.choices(sets, [len(each.texts) ** 0.5 for each in sets])[0]
            rows += self._kept("sets", chosen.rows(SET_TEXTS, rng))
        else:
            rows += self._kept("statements", self._statements.rows(STATEMENTS, rng))
            rows += self._general(rng)
            rows += fragment_rows(sources.fragments, [row.hypothesis for row in rows], rng)
        domain = rng.choice(sources.public if rng.random() < PUBLIC_SHARE else sources.written)
        return rows + self._kept("domains", self._domain(domain, rng))

    def _kept(self, ingredient: Ingredient, rows: Iterator[Row]) -> list[Row]:
        return [row for row in rows if ingredient not in self.without]

    def _domain(self, domain: Domain, rng: Random) -> Iterator[Row]:
        def worded(opinion: Opinion) -> str:
            return rng.choice(domain.claims[opinion] + domain.indirect.get(opinion, []))

        opinions = [opinion for opinion, claims in domain.claims.items() if claims]
        sentences = rng.sample(domain.sentences, SENTENCES - 4)
        sentences += sorted(rng.sample(domain.sentences, 24), key=lambda s: len(s.text))[:6]
        # A claim is also a very plain review.
        stated = [
            Sentence(worded(opinion), frozenset([opinion]))
            for opinion in rng.choices([o for o in opinions if o[1] != "?"], k=SENTENCES // 2)
        ]
        short = [s for s in sentences if len(s.text) < 60] + stated
        joined = [_joined(rng.sample(short, rng.randint(2, 4)), rng) for _ in range(SENTENCES // 4)]
        joined += [_joined(pair, rng) for pair in _contrasts(short, rng)[:CONTRASTS]]
        premises = sentences + stated + joined
        named = {a for s in premises for n, _ in s.opinions for a in domain.lineage(n)}
        asked = [o for o in opinions if o[0] in named or rng.random() < 0.2]
        claims = [(o, worded(o)) for o in asked if o[1] != "?" or rng.random() < 0.4]
        for premise in premises:
            for opinion, claim in claims:
                if target := domain.target(premise, opinion):
                    yield Row(premise.text, claim, target, SILENT_WEIGHT if target == SILENT else 1)

    def _general(self, rng: Random) -> Iterator[Row]:
        """Ordinary NLI pairs, and crossed ones: an unrelated text is silent, not opposed."""
        pairs = self.sources.general
        chosen = rng.sample(range(len(pairs)), GENERAL)
        for i, other in pairwise([*chosen, chosen[0]]):
            target = (ENTAILS, SILENT, CONTRADICTS)[pairs.labels[i]]
            yield Row(pairs.premises[i], pairs.hypotheses[i], target, 2)
            yield Row(pairs.premises[other], pairs.hypotheses[i], SILENT, 1)
