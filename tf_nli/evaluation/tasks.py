"""The thesis's three yes-or-no tasks on ABSITA (its tables 3.1 and 3.2)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from tf_nli.corpus.corpus import Corpus
from tf_nli.datasets import Absita
from tf_nli.errors import UserError
from tf_nli.evaluation import metrics
from tf_nli.evaluation.aspects import Queries
from tf_nli.evaluation.pairs import IndexFolder
from tf_nli.interfaces import VectorModel
from tf_nli.questions.queries import as_statements

THESIS_TASKS = {
    "topic": "Parlo di pulizia",
    "aspect": "La camera è pulita",
    "general": "Sono soddisfatto",
}
# The labels that count as "yes"; the first entry of a task is table 3.2's. There a neutral review
# is on topic, although neutral is how a review says nothing, so the opposite reading is given too.
_YES: dict[str, list[tuple[str, ...]]] = {
    "topic": [("entailment", "neutral"), ("entailment", "contradiction")],
    "aspect": [("entailment",)],
    "general": [("entailment", "neutral")],
}


@dataclass(frozen=True)
class TaskReport(metrics.Report):
    """One task, asked with `wordings` wordings, where the labels in `yes` count as a yes.

    `thesis_mapping` says that `yes` is table 3.2's. `f1` is that of the answer "yes".
    """

    task: str
    wordings: int
    yes: tuple[str, ...]
    thesis_mapping: bool
    rows: int
    positives: int
    accuracy: float
    interval: tuple[float, float]
    majority: float
    f1: float | None


@dataclass(frozen=True)
class TasksReport(metrics.Report):
    """`skipped` names the tasks that no row of the data belongs to."""

    name: str
    half: str
    rows: int
    dropped: int
    tasks: tuple[TaskReport, ...]
    skipped: tuple[str, ...]


def task_gold(data: Absita, task: str) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Which rows the task is asked of, and each row's right answer."""
    if task == "topic":
        return np.ones(len(data), bool), data.flags("cleanliness_presence")
    if task == "aspect":
        return data.flags("cleanliness_presence"), data.flags("cleanliness_positive")
    if task != "general":
        raise UserError(f"there is no task '{task}'; the tasks are {', '.join(THESIS_TASKS)}")
    positive, negative = np.zeros((2, len(data)), bool)
    for column, flags in data.gold.items():
        positive |= flags & column.endswith("_positive")
        negative |= flags & column.endswith("_negative")
    return positive != negative, positive


def evaluate_thesis_tasks(
    model: VectorModel,
    absita: Absita,
    tasks: Queries | None = None,
    half: str = "all",
    index: IndexFolder = None,
) -> TasksReport:
    """Scores each task with its first wording and, if it has more, with all of them under the vote.

    `tasks` maps `topic`, `aspect` or `general` to wordings; the default is the thesis's one each.
    In the vote any entailment wins, and otherwise the majority does.

    >>> import tf_nli
    >>> texts, clean = ["Stanza pulitissima", "Bagno sporco"], np.array([True, False])
    >>> gold = {"cleanliness_positive": clean, "cleanliness_presence": np.array([True, True])}
    >>> absita = Absita(texts, ["1", "2"], gold)
    >>> evaluate_thesis_tasks(tf_nli.load(), absita, {"aspect": "È pulito"}).tasks[0].accuracy
    1.0
    """
    data, wordings = absita.half(half), as_statements(THESIS_TASKS if tasks is None else tasks)
    golds = {task: task_gold(data, task) for task in wordings}
    skipped = tuple(task for task, (asked, _) in golds.items() if not asked.any())
    corpus = Corpus(model, data.texts, index=index)
    reports = []
    for task, texts in wordings.items():
        if task in skipped:
            continue
        asked, gold = golds[task][0], golds[task][1][golds[task][0]]
        for count in sorted({1, len(texts)}):
            combine: Literal["mean", "vote"] = "mean" if count == 1 else "vote"
            answers = corpus.query({task: texts[:count]}, combine=combine)
            labels = np.asarray(answers.labels(task))[asked]
            for yes in _YES[task]:
                said = np.isin(labels, yes)
                scored = metrics.accuracy(gold, said)
                reports.append(
                    TaskReport(
                        task=task,
                        wordings=count,
                        yes=yes,
                        thesis_mapping=yes == _YES[task][0],
                        rows=scored.rows,
                        positives=int(gold.sum()),
                        accuracy=scored.accuracy,
                        interval=scored.interval,
                        majority=scored.majority,
                        f1=metrics.f1(gold, said),
                    )
                )
    return TasksReport(data.name, half, len(data), data.dropped, tuple(reports), skipped)
