"""Rebuilds the thesis's table 3.3 in docs/results.md: python -m benchmarks.thesis DATA WORK

Each row's model and scores are kept in WORK, so the script resumes, and several copies of it can
share the rows out with --only. A row that WORK lacks stays in the table as it was.
"""

import argparse
import json
import logging
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import tf_nli
from tf_nli.datasets import Pairs, load_absita, load_pairs
from tf_nli.evaluation import evaluate_aspects, evaluate_pairs, evaluate_thesis_tasks
from tf_nli.questions.files import read_queries
from tf_nli.questions.queries import as_statements
from tf_nli.training.settings import Settings, prefer_onednn

RESULTS = Path(__file__).parents[1] / "docs" / "results.md"
MARKED = re.compile(r"(?<=<!-- table 3.3 -->\n)(.*?)(?=\n<!-- end -->)", re.DOTALL)
SETS = {
    "SNLI dev": "nli/snli_1.0_dev.jsonl.gz",
    "SNLI test": "nli/snli_1.0_test.jsonl.gz",
    "MNLI m": "nli/mnli_dev_matched.tsv.gz",
    "MNLI mm": "nli/mnli_dev_mismatched.tsv.gz",
    "RTE-3 it": "rte3/RTE3-ITA-dev-set.xml",
}
COLUMNS = (*SETS, "topic", "aspect", "general", "mAP")
END_TO_END_MINUTES = 15


@dataclass(frozen=True)
class Row:
    """`thesis` holds the thesis's own figures."""

    label: str
    data: str
    settings: Settings
    thesis: str = ""


def _end_to_end(head: str, thesis: str) -> Row:
    settings = Settings(head=head, fine_tune="all", minutes=END_TO_END_MINUTES)
    return Row(f"`{head}`, end to end", "both", settings, thesis)


SCALED = {"gamma": "scale"}
ROWS = {
    "dot": Row("`dot`", "snli", Settings(head="dot"), "57.9"),
    "cosine": Row("`cosine`", "snli", Settings(head="cosine")),
    "svm": Row("`svm`", "snli", Settings(head="svm"), "84.1"),
    "nystroem": Row("`nystroem`", "mix", Settings(head="nystroem"), "72.7 / 70.2"),
    "nystroem-sgd": Row(
        "`nystroem-sgd`, γ scaled", "both", Settings(head="nystroem-sgd", head_options=SCALED)
    ),
    **{
        head: Row(f"`{head}`", "both", Settings(head=head, xla="conv" in head))
        for head in ("dense", "conv", "generalized-conv", "bilinear")
    },
    "dense-wide": Row(
        "`dense`, one wide layer",
        "both",
        Settings(
            head_options={
                "features": ["u", "v", "p", "abs_d", "dot"],
                "standardize": True,
                "units": [1024],
                "dropout": 0.3,
            },
            learning_rate=1e-3,
            batch_size=256,
        ),
    ),
    "cosine-tuned": Row(
        "`cosine`, RootLoss, end to end",
        "snli",
        replace(_end_to_end("cosine", "").settings, loss="root"),
        "65.4",
    ),
    "dense-tuned": _end_to_end("dense", "80.7 / 77.0"),
    "conv-tuned": _end_to_end("conv", "78.9 / 75.4"),
    "generalized-conv-tuned": _end_to_end("generalized-conv", "79.3 / 75.0"),
    "bilinear-tuned": _end_to_end("bilinear", "79.6 / 75.7"),
}


@dataclass(frozen=True)
class Data:
    folder: Path

    @cached_property
    def training(self) -> dict[str, Pairs]:
        snli, mnli = (load_pairs(self.folder / f"nli/{n}_train.tsv.gz") for n in ("snli", "mnli"))
        mix = Pairs.concat([snli.sample(34_000), mnli.sample(136_000)])
        return {"snli": snli, "mix": mix, "both": Pairs.concat([snli, mnli])}

    @cached_property
    def sets(self) -> dict[str, Pairs]:
        return {name: load_pairs(self.folder / path) for name, path in SETS.items()}

    def scores(self, model: tf_nli.Model, skip: tuple[str, ...] = ()) -> dict[str, Any]:
        found = {
            name: evaluate_pairs(model, pairs).accuracy
            for name, pairs in self.sets.items()
            if name not in skip
        }
        absita = load_absita(self.folder / "absita/absita_2018_training.csv")
        tasks = evaluate_thesis_tasks(model, absita, half="report").tasks
        queries = as_statements(read_queries(self.folder.parent / "queries/absita.yaml"))
        aspects = evaluate_aspects(model, absita, queries, "report")
        return {
            **found,
            **{t.task: t.accuracy for t in tasks if t.thesis_mapping},
            "mAP": aspects.map,
        }


def measure(name: str, data: Data, work: Path) -> None:
    from tf_nli.training.run import train

    row, folder = ROWS[name], work / name
    if not (folder / "model.json").exists():
        train(data.training[row.data], folder, row.settings)
    # A fine-tuned encoder must encode every set anew, which rivals the cost of its training.
    skip = ("SNLI test", "MNLI m") if row.settings.fine_tune else ()
    (folder / "scores.json").write_text(json.dumps(data.scores(tf_nli.load(folder), skip)))


def line(label: str, scores: dict[str, float], last: str = "") -> str:
    cells = [f"{100 * scores[column]:.1f}" if column in scores else "" for column in COLUMNS]
    return "| " + " | ".join([label, *cells, last]) + " |"


def table(work: Path, published: str) -> str:
    lines = ["| head | " + " | ".join(COLUMNS) + " | thesis |", "|---" * (len(COLUMNS) + 2) + "|"]
    for name, row in ROWS.items():
        if (path := work / name / "scores.json").exists():
            lines.append(line(row.label, json.loads(path.read_text()), row.thesis))
        else:
            lines += [old for old in published.splitlines() if old.startswith(f"| {row.label} |")]
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="*", choices=ROWS, default=list(ROWS), metavar="ROW")
    parser.add_argument("--model", help="just print this preset's or folder's row")
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tf_nli").setLevel(logging.INFO)
    data = Data(args.data)
    if args.model:
        print(line(args.model, data.scores(tf_nli.load(args.model))))
        return
    for name in args.only:
        prefer_onednn(ROWS[name].settings)
    for name in args.only:
        if not (args.work / name / "scores.json").exists():
            measure(name, data, args.work)
    before, published, after = MARKED.split(RESULTS.read_text("utf-8"))
    print(text := table(args.work, published))
    RESULTS.write_text(before + text + after, "utf-8")


if __name__ == "__main__":
    main()
