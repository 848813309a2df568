"""SentEval's results, and their table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from tf_nli.evaluation.metrics import Report
from tf_nli.evaluation.senteval.tasks import FULL, QUICK, TASKS
from tf_nli.evaluation.text import percent, report_lines, table


@dataclass(frozen=True)
class TaskScore(Report):
    """`dev` and `test` are in `metric`: accuracy, pearson or recall. `more` has other figures.

    `rows` were scored for `test`. A task with no splits uses every row in all three ways.
    """

    metric: str
    train_rows: int
    dev_rows: int
    rows: int
    dropped: int
    dev: float | None
    test: float | None
    more: dict[str, float | None]


@dataclass(frozen=True)
class Averages(Report):
    """Mean accuracies over `tasks`. Micro weights a task by its rows, and macro does not."""

    tasks: tuple[str, ...]
    dev_micro: float | None = None
    dev_macro: float | None = None
    test_micro: float | None = None
    test_macro: float | None = None


@dataclass(frozen=True)
class SentEvalReport(Report):
    """`skipped` gives, for each task that is absent, a file that it lacks."""

    quick: bool
    standardized: bool
    dimension: int
    tasks: dict[str, TaskScore]
    averages: Averages
    skipped: dict[str, str]


def average(scores: Mapping[str, TaskScore]) -> Averages:
    names = tuple(name for name in scores if TASKS[name].averaged)
    if not names:
        return Averages(names)
    rates = np.array([(scores[name].dev, scores[name].test) for name in names], float)
    rows = np.array([(scores[name].dev_rows, scores[name].rows) for name in names])
    micro, macro = np.average(rates, axis=0, weights=rows).tolist(), rates.mean(axis=0).tolist()
    return Averages(names, micro[0], macro[0], micro[1], macro[1])


_METRICS = {"accuracy": "accuracy", "pearson": "Pearson", "recall": "mean recall"}
_BESIDE = {"majority": "majority", "f1": "F1", "spearman": "Spearman"}


@report_lines.register
def _lines(report: SentEvalReport) -> Iterator[str]:
    scores, means = report.tasks, report.averages
    scored, dropped = np.sum([(score.rows, score.dropped) for score in scores.values()], axis=0)
    yield f"SentEval, {report.dimension:,} dimensions: {scored:,} rows scored, {dropped:,} dropped"
    rows = [["task", "metric", "trained on", "scored", "dev", "test", *_BESIDE.values()]]
    for name, score in scores.items():
        counts = f"{score.train_rows:,}", f"{score.rows:,}"
        beside = (percent(score.more[key]) if key in score.more else "" for key in _BESIDE)
        rates = percent(score.dev), percent(score.test)
        rows.append([name, _METRICS[score.metric], *counts, *rates, *beside])
    if means.tasks:
        for name, *figures in (
            ("micro", means.dev_micro, means.test_micro),
            ("macro", means.dev_macro, means.test_macro),
        ):
            rows.append([name, "accuracy", "", "", *map(percent, figures), *[""] * len(_BESIDE)])
    yield from table(rows, names=2)
    if "COCO" in scores:
        more = scores["COCO"].more
        rows = [["COCO, finding the", "R@1", "R@5", "R@10", "median rank"]]
        for sought in ("caption", "image"):
            recalls = (percent(more[f"{sought}_r{k}"]) for k in (1, 5, 10))
            rows.append([sought, *recalls, f"{more[f'{sought}_median_rank']:.1f}"])
        yield from table(rows)
    yield ""
    if means.tasks:
        yield f"  The averages are over {', '.join(means.tasks)}."
    if report.quick:
        yield (
            f"  Quick mode, not SentEval's protocol: {QUICK.folds} folds, every other penalty, "
            f"at most {QUICK.train_rows:,} rows of a training split."
        )
    else:
        yield f"  Full protocol: {FULL.folds} folds, every penalty, whole training splits."
    if report.standardized:
        yield "  The probes' features were standardized, which SentEval does not do."
    for name, path in report.skipped.items():
        yield f"  Skipped {name}: {path} is missing."
