"""The feedback suite: nine labelled sets, with the statements in the queries folder beside DATA."""

import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.review_sets import Task
from recipes.data_files import table

# Models are chosen on the development rows, and figures are reported on the others.
ROWS = {"development": slice(0, None, 2), "report": slice(1, None, 2), "all": slice(None)}


def feedback_tasks(data: Path, rows: str) -> Iterator[Task]:
    for name, asked in table(data.parent / "queries/feedback.tsv").groupby("set", sort=False):
        frame, gold = table(data / f"feedback/{name}_eval.tsv.gz").iloc[ROWS[rows]], {}
        for statement, pattern in zip(asked["statement"], asked["labels"], strict=True):
            columns = [c for c in frame.columns if c != "text" and re.fullmatch(pattern, c)]
            gold[statement] = (frame[columns] == "1").to_numpy().any(1)
        yield Task(str(name), list(frame["text"]), gold)
