"""From an encoder and the tasks' rows to features, probes and scores."""

import logging
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sklearn.preprocessing import StandardScaler, normalize

from tf_nli.evaluation import metrics
from tf_nli.evaluation.pairs import IndexFolder
from tf_nli.evaluation.senteval import probes, retrieval
from tf_nli.evaluation.senteval.probes import Examples, correlation
from tf_nli.evaluation.senteval.report import SentEvalReport, TaskScore, average
from tf_nli.evaluation.senteval.rows import Rows
from tf_nli.evaluation.senteval.suite import Splits, Suite, read_suite
from tf_nli.evaluation.senteval.tasks import QUICK, Protocol, Task
from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats, VectorEncoder

log = logging.getLogger(__name__)

Figures = dict[str, float | None]
_CHUNK = 4096


def merge(task: Task, u: Floats, v: Floats | None = None) -> Floats:
    """What the probe sees of a text or a pair."""
    if v is None:
        return u
    if task.kind == "cosine":  # Zero for a vector of zeros.
        return (normalize(u) * normalize(v)).sum(axis=1, keepdims=True)
    return np.hstack([u, v, abs(u - v), u * v] if task.name == "SNLI" else [abs(u - v), u * v])


def _features(task: Task, rows: Rows, index: Index) -> Floats:
    vectors = index.add(rows.texts.ravel().tolist())
    slots = np.arange(rows.texts.size).reshape(rows.texts.shape)

    def merged(chunk: slice) -> Floats:
        return merge(task, *(vectors[column] for column in slots[chunk].T))

    # Filled in chunks, since SNLI's matrix takes gigabytes and must not be held twice.
    features = np.empty((len(rows), merged(slice(1)).shape[1]), np.float32)
    for start in range(0, len(rows), _CHUNK):
        features[start : start + _CHUNK] = merged(slice(start, start + _CHUNK))
    return features


def _standardize(fitted: Floats, *others: Floats) -> None:
    """In place, to a mean squared length of 1, which is the scale that the penalties suit."""
    scaler = StandardScaler()
    for start in range(0, len(fitted), _CHUNK):
        scaler.partial_fit(fitted[start : start + _CHUNK])
    varying = int(np.count_nonzero(scaler.var_)) or 1
    for features in (fitted, *others):
        features -= scaler.mean_
        features /= scaler.scale_ * np.sqrt(varying)


def _similarity(rows: Rows, cosines: Floats) -> tuple[float | None, Figures]:
    """Correlations are taken within each subset, then averaged with and without weights."""
    members = {str(name): rows.subsets == name for name in np.unique(rows.subsets)}
    sizes = [member.sum() for member in members.values()]
    figures: Figures = {}
    for kind in ("pearson", "spearman"):
        values = [
            correlation(cosines[member], rows.targets[member], ranks=kind == "spearman")
            for member in members.values()
        ]
        for name, weights in ((kind, sizes), (f"unweighted_{kind}", None)):
            mean = np.average(np.array(values, float), weights=weights)
            figures[name] = None if None in values else float(mean)
        figures |= {f"{name}_{kind}": value for name, value in zip(members, values, strict=True)}
    return figures.pop("pearson"), figures


def _score(task: Task, splits: Splits, features: dict[str, Floats], plan: Protocol) -> TaskScore:
    examples = {name: Examples(features[name], rows.targets) for name, rows in splits.items()}
    scored = splits[task.splits[-1]]
    gold, train_rows = scored.targets, len(splits[task.splits[0]])
    dev: float | None
    more: Figures
    if task.kind == "cosine":
        metric, dev, train_rows = "pearson", None, 0
        test, more = _similarity(scored, features["test"][:, 0])
    elif task.kind == "retrieval":
        captioned = {
            name: retrieval.Captioned(*examples[name], rows.images)
            for name, rows in splits.items()
            if rows.images is not None
        }
        dev, ranks = retrieval.retrieve(captioned, plan.epochs)
        metric, test, more = "recall", retrieval.mean_recall(ranks), dict(ranks)
    elif task.kind == "relatedness":
        dev, predicted = probes.relate(examples, plan.penalties(task), plan)
        metric, test = "pearson", correlation(predicted, gold)
        error = float(np.mean((predicted - gold) ** 2))
        more = {"spearman": correlation(predicted, gold, ranks=True), "mse": error}
    else:
        dev, predicted = probes.classify(examples, plan.penalties(task), plan)
        accuracy = metrics.accuracy(gold, predicted)
        metric, test, more = "accuracy", accuracy.accuracy, {"majority": accuracy.majority}
        if task.name == "MRPC":
            more["f1"] = metrics.f1(gold == 1, predicted == 1)
    dev_rows = len(splits["dev"]) if "dev" in splits else train_rows
    dropped = sum(rows.dropped for rows in splits.values())
    return TaskScore(metric, train_rows, dev_rows, len(scored), dropped, dev, test, more)


def score_suite(
    encoder: VectorEncoder, suite: Suite, standardize: bool = False, index: IndexFolder = None
) -> SentEvalReport:
    store, scores = Index(encoder, index), {}
    for number, (task, splits) in enumerate(suite.data.items(), 1):
        log.info("Scoring %s (%d of %d)", task.name, number, len(suite.data))
        features = {name: _features(task, rows, store) for name, rows in splits.items()}
        if standardize and task.kind != "cosine":
            _standardize(*features.values())
        with probes.bounded_iterations():
            scores[task.name] = _score(task, splits, features, suite.protocol)
    quick = suite.protocol == QUICK
    return SentEvalReport(
        quick, standardize, encoder.dimension, scores, average(scores), suite.skipped
    )


def evaluate_senteval(
    encoder: VectorEncoder,
    folder: str | Path,
    *,
    tasks: str | Iterable[str] | None = None,
    quick: bool = False,
    standardize: bool = False,
    index: IndexFolder = None,
) -> SentEvalReport:
    """Scores the encoder on those of the tasks whose files are in `folder`.

    Args:
        encoder: A model from `tf_nli.load`, or anything else that turns texts into vectors.
        folder: SentEval's download, or a folder of tables.
        tasks: Names, such as MR and SICK-E; by default all 12.
        quick: Use fewer folds, penalties and training rows than SentEval does.
        standardize: Make the probes indifferent to the vectors' scale, which SentEval's are not.
        index: The folder that keeps vectors between runs, by default in the user's cache.

    >>> import tf_nli
    >>> report = evaluate_senteval(tf_nli.load(), "SentEval", tasks=["MR"])  # doctest: +SKIP
    """
    return score_suite(encoder, read_suite(folder, tasks, quick), standardize, index)
