"""The presets on the thesis's sets and tasks: python -m benchmarks.presets DATA [--only tasks]"""

import argparse
from pathlib import Path

import tf_nli
from benchmarks.publishing import publish
from benchmarks.thesis import COLUMNS, Data, cells
from tf_nli.datasets import load_absita
from tf_nli.evaluation import evaluate_thesis_tasks
from tf_nli.questions.files import read_queries
from tf_nli.questions.queries import as_statements

THESIS = {"topic": 67, "aspect": 86, "general": 76}


def tasks(data: Path) -> None:
    absita = load_absita(data / "absita/absita_2018_training.csv")
    asked = as_statements(read_queries(data.parent / "queries/absita_thesis.yaml"))
    found = evaluate_thesis_tasks(tf_nli.load(), absita, asked, "report").tasks
    rows = [
        [
            *(f"`{first.task}`", ", ".join(first.yes)),
            *(
                f"{100 * t.accuracy:.1f}"
                for t in found
                if (t.task, t.yes) == (first.task, first.yes)
            ),
            f"{100 * first.majority:.1f}",
            THESIS[first.task] if first.thesis_mapping else "",
        ]
        for first in found
        if first.wordings == 1
    ]
    header = "task", "labels that count as yes", "one wording", "five, by vote", "majority"
    publish("three tasks", (*header, "thesis"), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=("nli", "tasks"))
    args = parser.parse_args()
    if args.only != "nli":
        tasks(args.data)
    if args.only != "tasks":
        scores = Data(args.data).scores(tf_nli.load("nli"))
        publish("nli preset", ("model", *COLUMNS), [cells("`nli`", scores)])


if __name__ == "__main__":
    main()
