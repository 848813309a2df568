"""Statements that might be themes, and how well each would name the passages that entail it."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tf_nli.analysis.themes import bank
from tf_nli.analysis.themes.bank import Kind, Statement
from tf_nli.analysis.themes.clauses import typical_clauses
from tf_nli.analysis.themes.kinds import KindClassifier, indexed_vectors
from tf_nli.analysis.themes.sample import BLOCK, Mask, Sample
from tf_nli.interfaces import Floats
from tf_nli.scoring.sharpening import unit

FROM_BANK = 400
VOTES = 5  # Each vector votes for so many of the bank's statements.
FEWEST_REVIEWS = 2
# Against the nearest statement's: below this, the passages that entail one speak of other things.
LEAST_NEARNESS = 0.65
# A clause of n words is worth CLAUSE_WORTH / n of a bank statement in the file's main trade, since
# a long one tells one writer's story.
CLAUSE_WORTH = 2.0
# A statement is a verdict in other words if its cosine with one, or its F1, is over these.
VERDICT_COSINE, VERDICT_F1 = 0.75, 0.55


@dataclass(frozen=True)
class Candidate:
    text: str
    kind: Kind
    bare: bool  # A verdict with no subject.
    direction: Floats
    matches: Mask  # Of the sample's passages.
    worth: float = 0.0  # As a name, from 0 to 1.
    vector: Floats | None = None


def candidates(
    sample: Sample, language: str, quotable: Mask, classifier: KindClassifier
) -> list[Candidate]:
    """The bank's nearest statements, and typical clauses of the `quotable` reviews."""
    statements = bank.statements(language)
    vectors = indexed_vectors(sample.scorer, [statement.text for statement in statements])
    votes, trades = _votes(sample.directions, unit(vectors), statements)
    votes[[statement.bare for statement in statements]] = np.inf
    offered = [
        (statements[i], vectors[i], (trades[statements[i].trade] + 0.02) ** 0.3)
        for i in np.argsort(-votes, kind="stable")[:FROM_BANK]
        if not (statements[i].bare and statements[i].kind == "other")
    ]
    known = {statement.text for statement in statements}
    clauses = [text for text in typical_clauses(sample, language, quotable) if text not in known]
    own = zip(
        clauses, classifier.kinds(clauses), indexed_vectors(sample.scorer, clauses), strict=True
    )
    offered += [
        (Statement(text, kind, ""), vector, CLAUSE_WORTH / len(text.split()))
        for text, kind, vector in own
    ]

    stems = [_stems(sample.texts[number]) for number in sample.passage_vectors]
    chances = classifier.chances(sample.vectors[sample.passage_vectors])
    found, nearness = [], []
    for statement, vector, prior in offered:
        matches, cosines = sample.matches(statement.text, vector)
        if sample.reviews(matches) < FEWEST_REVIEWS:
            continue
        # A clause would vouch for itself, so its nearest passage has no say.
        held = np.flatnonzero(matches)
        held = held[np.argsort(-cosines[held], kind="stable")][not statement.trade :]
        # Two passages at a middling distance are added, since a few near ones may be chance.
        nearness.append(max((cosines[held].sum() + 2 * 0.4) / (len(held) + 2), 1e-3))
        echoed = _share_found(_stems(statement.text), [stems[i] for i in held[:300]])
        among_nearest = np.mean(cosines[matches] >= np.sort(cosines)[-matches.sum()])
        of_its_kind = chances[statement.kind][matches].mean()
        worth = prior * among_nearest * (0.3 + echoed) / 1.3 * (0.1 + of_its_kind) / 1.1
        worth = 1.0 if statement.bare else worth
        direction = unit(vector[None])[0]
        text, kind, _ = statement
        found.append(Candidate(text, kind, statement.bare, direction, matches, worth, vector))
    return _weighed(found, np.array(nearness) / max(nearness, default=1))


def f1(matches: Mask, other: Mask) -> Floats:
    """Of each row of `matches` against `other`."""
    return 2 * matches[:, other].sum(1) / np.maximum(matches.sum(1) + other.sum(), 1)


def _weighed(found: list[Candidate], nearness: Floats) -> list[Candidate]:
    """Without those far from their matches, and those that only reword a verdict."""
    matches, directions = (
        np.array([c.matches for c in found]),
        np.array([c.direction for c in found]),
    )
    kept = nearness > LEAST_NEARNESS
    for verdict in (c for c in found if c.bare):
        kept &= directions @ verdict.direction <= VERDICT_COSINE
        kept &= f1(matches, verdict.matches) <= VERDICT_F1
    return [
        replace(c, worth=c.worth * near ** (1 if c.bare else 3))
        for c, near, keep in zip(found, nearness, kept, strict=True)
        if keep or c.bare
    ]


def _votes(
    directions: Floats, offered: Floats, statements: Sequence[Statement]
) -> tuple[Floats, dict[str, float]]:
    """How much of the file is near each statement, and each trade against the foremost."""
    votes, firsts = np.zeros((2, len(offered)), np.float32)
    for start in range(0, len(directions), BLOCK):
        cosines = directions[start : start + BLOCK] @ offered.T
        nearest = np.argpartition(-cosines, VOTES)[:, :VOTES]
        np.add.at(votes, nearest, np.take_along_axis(cosines, nearest, 1) ** 4)
        np.add.at(firsts, cosines.argmax(1), cosines.max(1) ** 4)
    trades: dict[str, float] = defaultdict(float)
    for statement, weight in zip(statements, firsts.tolist(), strict=True):
        trades[statement.trade] += weight
    most = max(*trades.values(), 1e-9)
    return votes, {trade: weight / most for trade, weight in trades.items()}


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"\w{4,}", text.lower())}


def _share_found(stems: set[str], passages: list[set[str]]) -> float:
    return len(stems & set().union(*passages)) / max(len(stems), 1)
