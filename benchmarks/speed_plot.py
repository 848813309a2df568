"""Quality against speed, for the presets and the peers on the same sentences."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

import tf_nli
from benchmarks.cross_encoders import Peer
from benchmarks.peers import ONNX, OURS, TORCH, ZERO_SHOT
from benchmarks.review_sets import CROSS_ENCODER, Task
from tf_nli.formulas.numpy_ops import normalize
from tf_nli.interfaces import Floats

# Where a label would run into another, in points from its dot.
_OFFSETS = {TORCH: (-8, -4, "right"), ONNX: (0, -15, "center")}


def plot(
    task: Task,
    rates: Mapping[str, float],
    vectors: Mapping[str, Floats],
    models: Sequence[str],
    path: Path,
) -> None:
    """`vectors` holds each peer encoder's, of the task's texts and then of its hypotheses.

    One of our `models` that has no rate is MiniLM with other weights, and gets MiniLM's.
    """
    count, quality = len(task.texts), {}
    for name, found in vectors.items():
        quality[name] = task.mean_precision(found[count:] @ normalize(found[:count]).T)
    quality[ZERO_SHOT] = task.mean_precision(task.crossed(Peer(CROSS_ENCODER))[..., 0])
    for name in models:
        quality[name] = task.mean_precision(task.answered(tf_nli.load(name))[..., 0])
    figure = Figure((7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, score in quality.items():
        point, colour = (rates.get(name, rates[OURS]), score), "C0" if name in models else "0.4"
        label = "mDeBERTa cross-encoder" if name == ZERO_SHOT else Path(name).name
        print(f"{label}: mAP {score:.1f}")
        *offset, side = _OFFSETS.get(name, (8, -4, "left") if name != "nli" else (0, 7, "center"))
        axes.scatter(*point, color=colour)
        axes.annotate(label, point, offset, textcoords="offset points", color=colour, ha=side)
    axes.set(xscale="log", ylabel=f"mAP on {count} ABSITA sentences")
    axes.set_xlabel("new sentences a second (the cross-encoder starts again for each question)")
    axes.set_title("tf-nli's models (blue) and the peers; peer encoders rank by cosine")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.margins(0.26, 0.2)
    figure.savefig(path, dpi=110)
