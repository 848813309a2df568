"""A temperature and a bias for each class, fitted on reviews that were not trained on."""

from random import Random

import numpy as np
from scipy import optimize, special

from recipes.reviews.domains import Domain
from recipes.reviews.sources import Reviews
from tf_nli.datasets import Pairs
from tf_nli.models.runtime import Runtime
from tf_nli.training.fit import fresh_vectors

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
    """Folds them into the head's last layer."""
    pairs = fresh_vectors(model.runner, certain_pairs(unseen.written + unseen.public))
    logits = np.log(np.concatenate([model.compare(u, v) for u, v in pairs.chunks()]) + 1e-30)

    def loss(x: np.ndarray) -> float:
        logs = special.log_softmax(logits * x[0] + x[1:], axis=1)
        return float(-logs[np.arange(len(logs)), pairs.labels].mean())

    scale, *biases = optimize.minimize(loss, [1, 0, 0, 0]).x
    last = model.head.get_layer("classes")
    last.kernel.assign(last.kernel.numpy() * scale)
    last.bias.assign(last.bias.numpy() * scale + biases)
