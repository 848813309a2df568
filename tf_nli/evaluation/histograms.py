"""A histogram of scores for each class, with the thresholds that divide them."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tf_nli.classes import CLASSES, CONTRADICTION, ENTAILMENT, NEUTRAL
from tf_nli.datasets import Pairs
from tf_nli.errors import UserError
from tf_nli.evaluation import metrics
from tf_nli.evaluation.pairs import TWO_WAY, IndexFolder, gold_labels, over_pairs
from tf_nli.files import atomic_file
from tf_nli.interfaces import VectorModel
from tf_nli.tables import check_output, terminal_safe
from tf_nli.training.thresholds import best_thresholds

_FORMATS = ("png", "svg", "pdf")
_COLOURS = ("#0072B2", "#999999", "#D55E00")  # Distinct with any kind of colour blindness.


@dataclass(frozen=True)
class HistogramReport(metrics.Report):
    """`fitted` says that the thresholds are the best for these very rows, not the model's own."""

    path: str
    low: float | None
    high: float
    fitted: bool
    accuracy: float


def check_figure(path: str | Path, inputs: Sequence[str | Path] = ()) -> None:
    """Fails now, not after the encoding, if the figure cannot be drawn or saved."""
    if Path(path).suffix[1:].lower() not in _FORMATS:
        raise UserError(f"cannot draw to {path}; end its name with .png, .svg or .pdf")
    check_output(path, inputs, _FORMATS)
    try:
        import matplotlib  # noqa: F401
    except ImportError:
        raise UserError("histograms need Matplotlib; run 'pip install matplotlib'") from None


def plot_histograms(
    scores: ArrayLike,
    labels: ArrayLike,
    thresholds: Sequence[float] | None,
    path: str | Path,
    title: str = "",
    classes: Sequence[str] = CLASSES,
) -> Any:
    """Saves a PNG, SVG or PDF with a black line at each threshold, and returns the figure.

    >>> figure = plot_histograms([0.9, 0.1, -0.8], [0, 1, 2], (-0.25, 0.25), "scores.png")
    >>> Path("scores.png").is_file()
    True
    """
    check_figure(path)
    # A bare Figure needs no display, and leaves a notebook's pyplot state alone.
    from matplotlib.figure import Figure

    scores, labels = np.asarray(scores, float), np.asarray(labels)
    if scores.ndim != 1 or scores.shape != labels.shape or not np.isfinite(scores).all():
        raise UserError("a histogram needs one finite score for each label; check both arrays")
    figure = Figure(figsize=(8, 4.5), layout="constrained")
    axes = figure.add_subplot()
    bins = np.histogram_bin_edges(scores, int(np.clip(np.sqrt(len(scores)), 10, 80)))
    for label, (name, colour) in enumerate(zip(classes, _COLOURS, strict=False)):
        own = scores[labels == label]
        legend = f"{name.replace('_', ' ')} ({len(own):,})"
        # Outlines keep a class visible where another covers it.
        style = {"facecolor": (colour, 0.2), "edgecolor": colour, "linewidth": 1.4}
        axes.hist(own, bins, histtype="stepfilled", label=legend, **style)
    drawn = [t for t in (() if thresholds is None else thresholds) if np.isfinite(t)]
    for number, threshold in enumerate(drawn):
        legend = "_" if number else "thresholds: " + ", ".join(f"{t:.3g}" for t in drawn)
        axes.axvline(threshold, color="black", linewidth=1.2, label=legend)
    axes.set(xlabel="score", ylabel="pairs")
    axes.set_title(terminal_safe(title), parse_math=False)
    axes.legend(frameon=False)
    with atomic_file(Path(path)) as temporary:
        figure.savefig(temporary, format=Path(path).suffix[1:].lower(), dpi=150)
    return figure


def plot_scores(
    model: VectorModel,
    pairs: Pairs,
    path: str | Path,
    index: IndexFolder = None,
    best: bool = False,
) -> HistogramReport:
    """Plots `model.score` with the model's own thresholds, or else the best for these pairs.

    >>> import tf_nli
    >>> pairs = tf_nli.datasets.Pairs(["Costa poco"] * 2, ["È economico", "È caro"], [0, 2])
    >>> plot_scores(tf_nli.load(), pairs, "scores.png").accuracy
    1.0
    """
    check_figure(path)
    scores, gold = over_pairs(model.score, model, pairs, index), gold_labels(pairs)
    own = None if best else getattr(model, "thresholds", None)
    low, high = map(float, best_thresholds(scores, gold)[:2] if own is None else own)
    below = NEUTRAL if pairs.two_way else CONTRADICTION
    exact = scores.astype(np.float64)  # A midpoint of two float32 scores may not be a float32.
    predicted = np.select([exact > high, exact < low], [ENTAILMENT, below], NEUTRAL)
    accuracy = metrics.accuracy(gold, predicted).accuracy
    whose = "the best" if own is None else "the model's"
    plot_histograms(
        scores,
        gold,
        (high,) if pairs.two_way else (low, high),
        path,
        f"{pairs.name}: accuracy {accuracy:.1%} at {whose} thresholds",
        TWO_WAY if pairs.two_way else CLASSES,
    )
    return HistogramReport(str(path), None if pairs.two_way else low, high, own is None, accuracy)


def stage_plotter(pairs: Pairs, folder: Path) -> Callable[[str, VectorModel], None]:
    """Draws `folder`/STAGE.png for a model in training. "before" gets the best thresholds."""

    def plot(stage: str, model: VectorModel) -> None:
        # Weights that are changing keep their fingerprint, so each stage has an index of its own.
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as index:
            plot_scores(model, pairs, folder / f"{stage}.png", index, best=stage == "before")

    return plot
