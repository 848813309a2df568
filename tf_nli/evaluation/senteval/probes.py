"""Logistic regressions on frozen vectors, with the penalty never chosen on the rows scored."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from tf_nli.evaluation.senteval.tasks import SEED, Protocol
from tf_nli.interfaces import Floats
from tf_nli.parallel import products_on_every_core
from tf_nli.progress import progress


class Examples(NamedTuple):
    features: Floats
    targets: NDArray[Any]

    def take(self, rows: NDArray[np.intp]) -> "Examples":
        return Examples(self.features[rows], self.targets[rows])


class Outcome(NamedTuple):
    """The chosen penalty's score while choosing, and a prediction for each row scored."""

    dev: float | None
    predicted: NDArray[Any]


def correlation(a: NDArray[Any], b: NDArray[Any], ranks: bool = False) -> float | None:
    """Pearson's, or Spearman's on `ranks`. It is undefined if either side is constant."""
    if np.ptp(a) == 0 or np.ptp(b) == 0:
        return None
    return float(np.corrcoef(stats.rankdata([a, b], axis=1) if ranks else [a, b])[0, 1])


@contextmanager
def bounded_iterations() -> Iterator[None]:
    """Stopping at the limit is part of the protocol. Enter this outside any thread."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        yield


def _fit(train: Examples, penalty: float, protocol: Protocol, weights: Any = None) -> Any:
    return LogisticRegression(C=penalty, max_iter=protocol.iterations).fit(*train, weights)


def _folds(examples: Examples, protocol: Protocol) -> list[Any]:
    return list(StratifiedKFold(protocol.folds, shuffle=True, random_state=SEED).split(*examples))


def _cross_validated(
    train: Examples, test: Floats, penalties: Sequence[float], protocol: Protocol
) -> Outcome:
    def trial(job: tuple[float, Any]) -> float:
        penalty, (fitted, held) = job
        return _fit(train.take(fitted), penalty, protocol).score(*train.take(held))

    folds = _folds(train, protocol)[: protocol.trials]
    scores = products_on_every_core(
        trial, [(penalty, fold) for penalty in penalties for fold in folds]
    )
    means = np.reshape(scores, (len(penalties), -1)).mean(axis=1)
    probe = _fit(train, penalties[means.argmax()], protocol)
    return Outcome(float(means.max()), probe.predict(test))


def classify(
    splits: Mapping[str, Examples], penalties: Sequence[float], protocol: Protocol
) -> Outcome:
    """Chooses on the dev split; or on folds of train; or, with no split, on folds within folds."""
    if "dev" in splits:
        probes = products_on_every_core(
            lambda penalty: _fit(splits["train"], penalty, protocol), penalties
        )
        scores = [probe.score(*splits["dev"]) for probe in probes]
        return Outcome(max(scores), probes[np.argmax(scores)].predict(splits["test"].features))
    if "train" in splits:
        return _cross_validated(splits["train"], splits["test"].features, penalties, protocol)
    examples, dev = splits["all"], 0.0
    predicted = np.empty_like(examples.targets)
    with progress(protocol.folds, "Cross-validating", "folds") as bar:
        for fitted, held in _folds(examples, protocol):
            score, predicted[held] = _cross_validated(
                examples.take(fitted), examples.features[held], penalties, protocol
            )
            dev += (score or 0) / protocol.folds
            bar.update()
    return Outcome(dev, predicted)


def relate(
    splits: Mapping[str, Examples], penalties: Sequence[float], protocol: Protocol
) -> Outcome:
    """A softmax over the scores 1 to 5, whose expectation is the prediction.

    A score of 3.6 is the target 0.4 on 3 and 0.6 on 4, given to scikit-learn as two weighted rows.
    """
    features, scores = splits["train"]
    shares = 1 - np.abs(scores[:, None] - np.arange(1, 6))
    rows, levels = np.nonzero(shares > 0)
    train = Examples(features[rows], levels + 1)
    probes = products_on_every_core(
        lambda penalty: _fit(train, penalty, protocol, shares[rows, levels]), penalties
    )

    def expected(probe: Any, split: str) -> NDArray[Any]:
        return probe.predict_proba(splits[split].features) @ probe.classes_

    devs = [correlation(expected(probe, "dev"), splits["dev"].targets) for probe in probes]
    best = np.argmax([-np.inf if dev is None else dev for dev in devs])
    return Outcome(devs[best], expected(probes[best], "test"))
