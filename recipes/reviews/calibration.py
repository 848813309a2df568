"""A temperature and a bias for each class, fitted on reviews that were not trained on."""

import logging
from random import Random

import numpy as np
from scipy import optimize, special

from recipes.reviews.domains import Domain
from recipes.reviews.sources import Reviews
from tf_nli.classes import ENTAILMENT, NEUTRAL
from tf_nli.datasets import Pairs
from tf_nli.evaluation import metrics
from tf_nli.models.runtime import Runtime
from tf_nli.training.fit import fresh_vectors

logger = logging.getLogger("tf_nli.recipes")

SENTENCES = 150


def certain_pairs(domains: list[Domain]) -> Pairs:
    """Sentences against every claim, so that silence is as common as it is in use."""
    rng, rows = Random(0), []
    for domain in domains:
        for sentence in rng.sample(domain.sentences, min(SENTENCES, len(domain.sentences))):
            for opinion, claims in domain.claims.items():
                claim = rng.choice(claims + domain.indirect.get(opinion, []))
                if (target := domain.target(sentence, opinion)) and max(target) == 1:
                    rows.append((sentence.text, claim, target.index(1)))
    premises, hypotheses, labels = zip(*rows, strict=True)
    return Pairs(premises, hypotheses, np.array(labels))


def calibrate(model: Runtime, unseen: Reviews) -> None:
    """Folds them into the head's last layer.

    The label is the likeliest class, and the fit of greatest likelihood would miss many matches.
    So neutral's bias is then lowered to where the same pairs' F1 is best.
    """
    pairs = fresh_vectors(model.runner, certain_pairs(unseen.written + unseen.public))
    logits = np.log(np.concatenate([model.compare(u, v) for u, v in pairs.chunks()]) + 1e-30)

    def loss(x: np.ndarray) -> float:
        logs = special.log_softmax(logits * x[0] + x[1:], axis=1)
        return float(-logs[np.arange(len(logs)), pairs.labels].mean())

    fitted = optimize.minimize(loss, [1, 0, 0, 0]).x
    scale, neutral = fitted[0], np.eye(3)[NEUTRAL]

    def f1(biases: np.ndarray) -> float:
        said = (logits * scale + biases).argmax(1)
        return metrics.f1(pairs.labels == ENTAILMENT, said == ENTAILMENT) or 0

    biases = max((fitted[1:] - shift * neutral for shift in np.linspace(0, 2, 21)), key=f1)
    logger.info("Neutral's bias is %.1f below its fit", (fitted[1:] - biases)[NEUTRAL])
    last = model.head.get_layer("classes")
    last.kernel.assign(last.kernel.numpy() * scale)
    last.bias.assign(last.bias.numpy() * scale + biases)
