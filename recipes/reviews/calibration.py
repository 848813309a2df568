"""A temperature, a bias and the lexical signal's weight, fitted on domains not trained on.

Texts are drawn at random and meet every statement, so matches are as rare as they are in use.
"""

import logging
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize
from sklearn.metrics import average_precision_score

from recipes.reviews.domains import Domain
from recipes.reviews.label_sets import UNKNOWN, LabelSet
from recipes.reviews.sources import Sources
from tf_nli.classes import CONTRADICTION, ENTAILMENT, NEUTRAL
from tf_nli.index.vectors import Index
from tf_nli.interfaces import VectorModel
from tf_nli.models.reading import NgramTable
from tf_nli.passages.clauses import vector_counts, with_clause_breaks
from tf_nli.passages.spelling import respelled
from tf_nli.scoring.numpy_ops import Segments
from tf_nli.scoring.overlap import WordCounts

logger = logging.getLogger("tf_nli.recipes")

TEXTS = 600
NEGLIGIBLE = 0.0015  # Of mAP.
WEIGHTS = (0, 1, 2, 3, 4, 6, 9)
Doubles = NDArray[np.float64]


class Calibration(NamedTuple):
    scale: float
    bias: float  # This and the overlap raise entailment and contradiction alike.
    overlap: float


@dataclass(frozen=True)
class Scored:
    """One set. Arrays have a row for each vector, or for each text, and a column a statement."""

    logits: Doubles  # Of entailment and of contradiction over neutral, on the last axis.
    overlaps: Doubles
    texts: Segments
    labels: NDArray[np.int8]

    def odds(self, by: Calibration) -> tuple[Doubles, Doubles]:
        """Each text's best log-odds of entailing, and of contradicting over silence."""
        subject = by.bias + by.overlap * self.overlaps
        entails, contradicts = np.moveaxis(self.logits * by.scale + subject[..., None], -1, 0)
        return self.texts.max(entails - np.logaddexp(0, contradicts)), self.texts.max(contradicts)

    def loss(self, by: Calibration) -> float:
        (entails, contradicts), labels = self.odds(by), self.labels
        first = np.logaddexp(0, np.where(labels == ENTAILMENT, -entails, entails))
        second = np.logaddexp(0, np.where(labels == CONTRADICTION, -contradicts, contradicts))
        total = (
            first[labels != UNKNOWN].sum() + second[np.isin(labels, (NEUTRAL, CONTRADICTION))].sum()
        )
        return float(total / (labels == ENTAILMENT).sum())

    def precision(self, by: Calibration) -> float:
        """The mean average precision."""
        columns = zip(self.odds(by)[0].T, self.labels.T, strict=True)
        known = [(odds[x != UNKNOWN], x[x != UNKNOWN] == ENTAILMENT) for odds, x in columns]
        return float(np.mean([average_precision_score(x, odds) for odds, x in known if x.any()]))

    def miscount(self, by: Calibration) -> float:
        """The mean size of the log of each count's ratio to the true one."""
        said = ((self.odds(by)[0] > 0) & (self.labels != UNKNOWN)).sum(0)
        return float(
            np.abs(np.log((said + 0.5) / ((self.labels == ENTAILMENT).sum(0) + 0.5))).mean()
        )


def _as_set(domain: Domain) -> LabelSet:
    opinions = [opinion for opinion, claims in domain.claims.items() if claims]
    targets = [[domain.target(s, opinion) for opinion in opinions] for s in domain.sentences]
    labels = [[t.index(1) if t and max(t) == 1 else UNKNOWN for t in row] for row in targets]
    texts, wordings = [s.text for s in domain.sentences], [domain.claims[o] for o in opinions]
    return LabelSet("written", texts, wordings, np.array(labels, np.int8))


def _scored(model: VectorModel, table: NgramTable, labelled: LabelSet) -> Scored:
    rng = Random(0)
    rows = rng.sample(range(len(labelled.texts)), min(TEXTS, len(labelled.texts)))
    passages = [with_clause_breaks(respelled(labelled.texts[row])) for row in rows]
    asked = [(i, w) for i, some in enumerate(labelled.wordings) for w in some[:2]]
    vectors = Index(model).add(passages, clauses=True)[:]
    hypotheses = model.encode([wording for _, wording in asked])
    logs = np.log([model.compare(vectors, v) + 1e-30 for v in hypotheses], dtype=np.float64)
    words = WordCounts(table, passages)
    return Scored(
        (logs[..., [ENTAILMENT, CONTRADICTION]] - logs[..., [NEUTRAL]]).swapaxes(0, 1),
        np.stack([words.cosines(wording) for _, wording in asked], 1).astype(np.float64),
        Segments(vector_counts(passages)),
        labelled.labels[rows][:, [column for column, _ in asked]],
    )


def calibrate(model: VectorModel, table: NgramTable, sources: Sources) -> Calibration:
    """The sets barely tell lexical weights apart, having few rare words, so the weight is the
    largest that costs them next to nothing.

    The temperature is fitted with a bias for each kind of set, or it would flatten to span their
    different rates. The one bias is then that at which the counts are nearest the true ones.
    """
    kinds: dict[str, list[Scored]] = {}
    for each in (*sources.unseen_sets, *map(_as_set, sources.unseen_domains)):
        kinds.setdefault(each.name, []).append(_scored(model, table, each))

    def mean(figure: str, by: Calibration) -> float:
        return float(
            np.mean([np.mean([getattr(s, figure)(by) for s in k]) for k in kinds.values()])
        )

    ranked = {weight: mean("precision", Calibration(1, 0, weight)) for weight in WEIGHTS}
    logger.info("mAP by the lexical weight: %s", {w: round(100 * p, 1) for w, p in ranked.items()})
    overlap = max(w for w in WEIGHTS if ranked[w] >= max(ranked.values()) - NEGLIGIBLE)

    def loss(x: Doubles) -> float:
        scale, *biases = x.tolist()
        each = (Calibration(scale, bias, scale * overlap) for bias in biases)
        pairs = zip(kinds.values(), each, strict=True)
        return float(np.mean([np.mean([s.loss(by) for s in sets]) for sets, by in pairs]))

    scale = float(optimize.minimize(loss, [1] + [0] * len(kinds), tol=1e-2).x[0])
    biased = (Calibration(scale, b, scale * overlap) for b in np.linspace(-4, 2, 61).tolist())
    best = min(biased, key=lambda by: mean("miscount", by))
    logger.info("%s", best)
    return best
