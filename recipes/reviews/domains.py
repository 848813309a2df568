"""Domains: aspects, the claims that can be made of each, and sentences labelled by aspect."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

WRITTEN = Path(__file__).parents[1] / "data" / "written"
OVERALL = "overall"
Opinion = tuple[str, str]  # An aspect, and "+", "-", "0" (no judgement) or, in a claim, "?".
Target = tuple[float, float, float]  # Entailment, neutral, contradiction.

ENTAILS, SILENT, CONTRADICTS = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
# How far a judgement carries: from a part to the verdict, from a whole to its part, and from one
# part to another of the same whole.
TO_VERDICT, TO_PART, TO_SIBLING = 0.7, 0.35, 0.15


class Row(NamedTuple):
    premise: str
    hypothesis: str
    target: Target
    weight: float


def leaning(share: float, agrees: bool) -> Target:
    return (share, 1 - share, 0.0) if agrees else (0.0, 1 - share, share)


@dataclass(frozen=True)
class Sentence:
    """`unknown` names the aspects on which the sentence's labels cannot be trusted."""

    text: str
    opinions: frozenset[Opinion]
    unknown: frozenset[str] = frozenset()


@dataclass
class Domain:
    name: str
    parents: dict[str, str] = field(default_factory=dict)
    facts: set[str] = field(default_factory=set)
    claims: dict[Opinion, list[str]] = field(default_factory=dict)
    indirect: dict[Opinion, list[str]] = field(default_factory=dict)
    sentences: list[Sentence] = field(default_factory=list)

    def lineage(self, aspect: str) -> Iterator[str]:
        """The aspect, and each broader one that it is part of."""
        while aspect:
            yield aspect
            aspect = self.parents.get(aspect, "")

    def target(self, sentence: Sentence, claim: Opinion) -> Target | None:
        """The pair's probabilities, or None where nothing can be said."""
        aspect, sign = claim
        signs = {s for named, s in sentence.opinions if aspect in self.lineage(named)}
        if sign in signs or (signs and sign == "?"):
            return ENTAILS
        if signs - {"0"}:
            return CONTRADICTS
        judged = {(n, s) for n, s in sentence.opinions if s != "0" and n not in self.facts}
        wholes = set(self.lineage(aspect))
        for share, kin in (
            (TO_VERDICT, judged if aspect == OVERALL else set()),
            (TO_PART, {(n, s) for n, s in judged if n in wholes}),
            (TO_SIBLING, {(n, s) for n, s in judged if wholes.intersection(self.lineage(n))}),
        ):
            if signs := {s for _, s in kin}:
                return None if len(signs) > 1 or sign == "?" else leaning(share, sign in signs)
        return None if aspect in sentence.unknown else SILENT


def read_domain(path: Path) -> Domain:
    domain, aspect = Domain(path.stem), ""
    for line in path.read_text("utf-8").splitlines():
        if opened := re.match(r"@ (\w+)(?: < (\w+))?( fact)?", line):
            aspect, domain.parents[opened[1]] = opened[1], opened[2] or ""
            domain.facts |= {aspect} if opened[3] else set()
        elif listed := re.match(r"([-+?])(\1?) (.*)", line):
            kind = domain.indirect if listed[2] else domain.claims
            kind[aspect, listed[1]] = [claim.strip() for claim in listed[3].split("|")]
        elif " :: " in line:
            labels, text = line.split(" :: ", 1)
            opinions = frozenset((word[:-1], word[-1]) for word in labels.split() if word != "none")
            if strange := {named for named, _ in opinions} - domain.parents.keys():
                raise ValueError(f"{path} labels {text!r} with the undeclared {strange}")
            domain.sentences.append(Sentence(text.strip(), opinions))
    return domain


def written_domains() -> dict[str, Domain]:
    return {path.stem: read_domain(path) for path in sorted(WRITTEN.glob("*.txt"))}
