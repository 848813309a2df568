"""Files for a visitor to take away. The package's own writers make them."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from tf_nli.app.problems import coded
from tf_nli.app.results import Results
from tf_nli.app.work import Work
from tf_nli.questions.files import write_queries
from tf_nli.reports import html, outputs, workbook
from tf_nli.tables import write_table

QUOTES = 3


def work_file(kind: str, work: Work) -> tuple[str, bytes]:
    """For `--queries` or `--labels`. It needs no reviews."""
    if kind == "questions":
        return _written("questions.yaml", lambda path: write_queries(work.queries, path))
    rows = [
        (name, text, "yes" if match else "no", answered.draws.get(text))
        for name, answered in work.labels.items()
        for text, match in answered.items()
    ]
    frame = pd.DataFrame(rows, columns=["query", "text", "match", "draw"])
    return _written("labels.xlsx", lambda path: write_table(frame, path))


def results_file(
    kind: str, work: Work, results: Results, how_to_check: str, date_order: str | None
) -> tuple[str, bytes]:
    answers, words = results.ask(work), replace(results.words, how_to_check=how_to_check)
    sample = f"-sample-{len(answers)}" * (len(answers) < results.indexing.total)

    def write(path: Path) -> None:
        if kind == "report":
            html.write(results.summarize(answers, QUOTES), path, words, answers.privacy)
        elif kind == "xlsx":
            with coded("too-many-for-excel"):
                outputs.check_size(path, len(answers))
            details = answers.details(results.columns.groups)
            summary = results.summarize(answers, QUOTES)
            workbook.write(summary, details, path, words, answers.privacy, date_order)
        else:
            italian = words.language == "it"
            write_table(
                answers.to_frame(), path, excel_csv=italian, bom=True, privacy=answers.privacy
            )

    names = {"report": "report{}.html", "xlsx": "results{}.xlsx", "csv": "results{}.csv"}
    return _written(names[kind].format(sample), write)


def _written(name: str, write: Callable[[Path], None]) -> tuple[str, bytes]:
    with TemporaryDirectory(prefix="tf-nli-") as folder:
        write(path := Path(folder, name))
        return name, path.read_bytes()
