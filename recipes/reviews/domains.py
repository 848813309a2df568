"""Domains: aspects, the claims that can be made of each, and sentences labelled by aspect."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tf_nli.classes import CONTRADICTION, ENTAILMENT, NEUTRAL

WRITTEN = Path(__file__).parents[1] / "data" / "written"
OVERALL = "overall"
Opinion = tuple[str, str]  # An aspect, and "+", "-", "0" (no judgement) or, in a claim, "?".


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
    claims: dict[Opinion, list[str]] = field(default_factory=dict)
    sentences: list[Sentence] = field(default_factory=list)

    def lineage(self, aspect: str) -> Iterator[str]:
        """The aspect, and each broader one that it is part of."""
        while aspect:
            yield aspect
            aspect = self.parents.get(aspect, "")

    def label(self, sentence: Sentence, claim: Opinion) -> int | None:
        """The class of the pair, or None where it is open to argument."""
        aspect, sign = claim
        signs = {s for named, s in sentence.opinions if aspect in self.lineage(named)}
        if sign in signs or (signs and sign == "?"):
            return ENTAILMENT
        if signs - {"0"}:
            return CONTRADICTION
        judged = {named for named, s in sentence.opinions if s != "0"}
        # Praise of a part says something of the whole, and praise of the whole of its parts.
        implied = judged if aspect == OVERALL else judged & set(self.lineage(aspect))
        return None if implied or aspect in sentence.unknown else NEUTRAL


def read_domain(path: Path) -> Domain:
    domain, aspect = Domain(path.stem), ""
    for line in path.read_text("utf-8").splitlines():
        if opened := re.match(r"@ (\w+)(?: < (\w+))?", line):
            aspect, domain.parents[opened[1]] = opened[1], opened[2] or ""
        elif line[:2] in ("+ ", "- ", "? "):
            domain.claims[aspect, line[0]] = [claim.strip() for claim in line[2:].split("|")]
        elif " :: " in line:
            labels, text = line.split(" :: ", 1)
            opinions = frozenset((word[:-1], word[-1]) for word in labels.split() if word != "none")
            if strange := {named for named, _ in opinions} - domain.parents.keys():
                raise ValueError(f"{path} labels {text!r} with the undeclared {strange}")
            domain.sentences.append(Sentence(text.strip(), opinions))
    return domain


def written_domains() -> dict[str, Domain]:
    return {path.stem: read_domain(path) for path in sorted(WRITTEN.glob("*.txt"))}
