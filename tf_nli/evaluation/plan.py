"""What `tf-nli evaluate` measures on each source, checked before any model is loaded."""

import json
import logging
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tf_nli.datasets import Absita, Pairs
from tf_nli.errors import UserError
from tf_nli.evaluation.aspects import Queries, evaluate_aspects
from tf_nli.evaluation.components import evaluate_components
from tf_nli.evaluation.histograms import plot_scores
from tf_nli.evaluation.metrics import Report
from tf_nli.evaluation.pairs import IndexFolder, evaluate_pairs
from tf_nli.evaluation.tasks import THESIS_TASKS, evaluate_thesis_tasks, task_gold
from tf_nli.evaluation.text import format_report
from tf_nli.interfaces import VectorModel

log = logging.getLogger(__name__)

JSON_VERSION = 1


def json_document(model_name: str, results: Sequence[Mapping[str, Report]], **more: Any) -> str:
    entries = [{key: report.to_dict() for key, report in entry.items()} for entry in results]
    document = {"version": JSON_VERSION, "model": model_name, **more, "results": entries}
    return json.dumps(document, indent=2, allow_nan=False)


@dataclass(frozen=True)
class Plan:
    """Among `queries`, topic, aspect and general word the thesis's tasks; the rest are aspects."""

    sources: Sequence[Pairs | Absita]
    queries: Queries = field(default_factory=dict)
    half: str = "all"
    histogram: str | Path | None = None
    components: bool = False

    def __post_init__(self) -> None:
        reviews = [source for source in self.sources if isinstance(source, Absita)]
        pair_sets = len(self.sources) - len(reviews)
        if not reviews and (self.queries or self.half != "all"):
            raise UserError(
                "--queries and --half apply to ABSITA's file, and none was given; leave them out"
            )
        if self.components and not pair_sets:
            raise UserError("--components needs labelled pairs; name some, or leave it out")
        if self.histogram and pair_sets != 1:
            raise UserError(
                f"--histogram draws one set of labelled pairs, and {pair_sets} were given; name one"
            )
        for source in reviews:
            data = source.half(self.half)
            for name in self._aspects():
                data.flags(name)
            tasks = self._tasks(data)
            for task in tasks:
                task_gold(data, task)
            if not tasks and not self.queries:
                raise UserError(
                    f"{data.name} needs --queries, with a question for each gold column"
                )
        if reviews and not self.queries:
            log.info("For mAP and F1 over the aspects, give their questions with --queries")

    def _aspects(self) -> Queries:
        return {name: texts for name, texts in self.queries.items() if name not in THESIS_TASKS}

    def _tasks(self, data: Absita) -> Queries:
        given = {name: texts for name, texts in self.queries.items() if name in THESIS_TASKS}
        # A user's own file in this layout may have other aspects than ABSITA's.
        hotels = {"cleanliness_presence", "cleanliness_positive"} <= set(data.gold)
        return given or (THESIS_TASKS if hotels else {})

    def _reports(
        self, model: VectorModel, data: Pairs | Absita, index: IndexFolder
    ) -> dict[str, Report]:
        reports: dict[str, Report] = {}
        if isinstance(data, Absita):
            if aspects := self._aspects():
                reports["aspects"] = evaluate_aspects(model, data, aspects, self.half, index)
            if tasks := self._tasks(data):
                reports["thesis"] = evaluate_thesis_tasks(model, data, tasks, self.half, index)
            return reports
        reports["pairs"] = evaluate_pairs(model, data, index)
        if self.components:
            reports["components"] = evaluate_components(model, data, index)
        if self.histogram:
            reports["histogram"] = plot_scores(model, data, self.histogram, index)
        return reports

    def as_text(self, model: VectorModel, index: IndexFolder) -> Iterator[str]:
        """Yields each source's tables as soon as they are known."""
        for source in self.sources:
            yield "\n\n".join(map(format_report, self._reports(model, source, index).values()))

    def as_json(self, model: VectorModel, index: IndexFolder, model_name: str) -> str:
        results = [self._reports(model, source, index) for source in self.sources]
        return json_document(model_name, results)
