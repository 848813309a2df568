"""Reports as plain text for a terminal. Rates are shown as percentages."""

from collections.abc import Iterator, Sequence
from functools import singledispatch

from tf_nli.evaluation.aspects import AspectsReport
from tf_nli.evaluation.components import ComponentsReport
from tf_nli.evaluation.histograms import HistogramReport
from tf_nli.evaluation.metrics import Accuracy, Report
from tf_nli.evaluation.pairs import PairsReport
from tf_nli.evaluation.tasks import TaskReport, TasksReport
from tf_nli.tables import terminal_safe

_ACCURACY = ("rows", "accuracy", "95% interval", "majority")


def percent(value: float | None) -> str:
    return "-" if value is None else f"{100 * value:.1f}"


def _accuracy(report: Accuracy | PairsReport | TaskReport) -> list[str]:
    interval = "-".join(map(percent, report.interval))
    return [f"{report.rows:,}", percent(report.accuracy), interval, percent(report.majority)]


def table(rows: Sequence[Sequence[str]], names: int = 1) -> Iterator[str]:
    """The first `names` columns are aligned left, and the figures right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield ""
    for row in rows:
        cells = (
            cell.ljust(width) if position < names else cell.rjust(width)
            for position, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        yield "  " + "  ".join(cells).rstrip()


def _scored(report: PairsReport | AspectsReport | TasksReport, what: str = "") -> str:
    half = "" if isinstance(report, PairsReport) or report.half == "all" else report.half
    title = ", ".join(filter(None, (report.name, half and f"{half} half", what)))
    rows = "1 row" if report.rows == 1 else f"{report.rows:,} rows"
    return f"{title}: {rows} scored, {report.dropped:,} dropped"


@singledispatch
def report_lines(report: Report) -> Iterator[str]:
    raise TypeError(f"no text form for {type(report).__name__}")


@report_lines.register
def _pairs(report: PairsReport) -> Iterator[str]:
    yield _scored(report, "two-way" if len(report.classes) == 2 else "")
    groups = [[name[:40], *_accuracy(group)] for name, group in report.groups.items()]
    yield from table([["", *_ACCURACY], ["all", *_accuracy(report)], *groups])
    classes = [
        [name, *(f"{count:,}" for count in counts), percent(report.f1[name])]
        for name, counts in zip(report.classes, report.confusion, strict=True)
    ]
    macro = ["mean", *[""] * len(classes), percent(report.macro_f1)]
    yield from table([["gold \\ predicted", *report.classes, "F1"], *classes, macro])


@report_lines.register
def _aspects(report: AspectsReport) -> Iterator[str]:
    yield _scored(report, "aspects")
    rows = [["query", "gold", "predicted", "AP", "F1", "cosine AP"]]
    for name, query in report.queries.items():
        rates = query.average_precision, query.f1, query.cosine_average_precision
        rows.append([name, f"{query.positives:,}", f"{query.predicted:,}", *map(percent, rates)])
    rows.append(
        ["mAP, micro-F1", "", "", *map(percent, (report.map, report.f1, report.cosine_map))]
    )
    yield from table(rows)


@report_lines.register
def _tasks(report: TasksReport) -> Iterator[str]:
    yield _scored(report, "the thesis's tasks")
    rows = [["task", "wordings", "counted as yes", *_ACCURACY, "F1"]]
    for task in report.tasks:
        wordings = "1" if task.wordings == 1 else f"{task.wordings}, vote"
        yes = ", ".join(task.yes) + ("" if task.thesis_mapping else " *")
        rows.append([task.task, wordings, yes, *_accuracy(task), percent(task.f1)])
    yield from table(rows, names=3)
    if not all(task.thesis_mapping for task in report.tasks):
        yield "  * Not the thesis's mapping: entailment or contradiction = on topic."
    if report.skipped:
        yield f"  No row belongs to: {', '.join(report.skipped)}."


@report_lines.register
def _components(report: ComponentsReport) -> Iterator[str]:
    yield "Single components of p = u*v, each with the best thresholds for these rows"
    accuracies = report.accuracies
    best = sorted(range(len(accuracies)), key=lambda i: -accuracies[i])[:5]
    yield from table(
        [
            ["", "accuracy"],
            *([f"component {i}", percent(accuracies[i])] for i in best),
            [f"median of {len(accuracies):,}", percent(report.median)],
            ["their sum, the dot product", percent(report.dot)],
            ["majority", percent(report.majority)],
        ]
    )


@report_lines.register
def _histogram(report: HistogramReport) -> Iterator[str]:
    whose = "the best thresholds for these rows" if report.fitted else "the model's thresholds"
    values = ", ".join(f"{t:.4g}" for t in (report.low, report.high) if t is not None)
    yield f"Wrote {report.path}: accuracy {percent(report.accuracy)} at {whose} ({values})"


def format_report(report: Report) -> str:
    """Names and genres come from users' files, so every line is made safe for a terminal."""
    return "\n".join(map(terminal_safe, report_lines(report)))
