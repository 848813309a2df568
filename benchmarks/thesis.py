"""Rebuilds the thesis's table 3.3: python -m benchmarks.thesis DATA WORK [--encoder sbert]

Each row's model and scores are kept in WORK, so the script resumes, and several copies of it can
share the rows out with --only. A row that WORK lacks stays in the table as it was.
"""

import argparse
import json
import logging
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import tf_nli
from benchmarks.publishing import publish, published, table
from tf_nli.datasets import Pairs, load_absita, load_pairs
from tf_nli.evaluation import evaluate_aspects, evaluate_pairs, evaluate_thesis_tasks
from tf_nli.index.vectors import Index
from tf_nli.questions.files import read_queries
from tf_nli.questions.queries import as_statements
from tf_nli.training.settings import Settings, prefer_onednn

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


Thesis = partial(Settings, defaults="thesis")


def _end_to_end(head: str, thesis: str) -> Row:
    settings = Thesis(head=head, fine_tune="all", minutes=END_TO_END_MINUTES)
    return Row(f"`{head}`, end to end", "both", settings, thesis)


SCALED = {"gamma": "scale"}
ROWS = {
    "dot": Row("`dot`", "snli", Thesis(head="dot"), "57.9"),
    "cosine": Row("`cosine`", "snli", Thesis(head="cosine")),
    "svm": Row("`svm`", "snli", Thesis(head="svm"), "84.1"),
    "nystroem": Row("`nystroem`", "mix", Thesis(head="nystroem"), "72.7 / 70.2"),
    "nystroem-sgd": Row(
        "`nystroem-sgd`, γ scaled", "both", Thesis(head="nystroem-sgd", head_options=SCALED)
    ),
    **{
        head: Row(f"`{head}`", "both", Thesis(head=head, xla="conv" in head))
        for head in ("dense", "conv", "generalized-conv", "bilinear")
    },
    "dense-wide": Row(
        "`dense`, one wide layer",
        "both",
        Thesis(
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
# The thesis's own encoder is four times heavier, so it gets a part of the pairs.
SVM_PAIRS, SBERT_MNLI_PAIRS = 32_000, 12_000  # An SVM holds out 2,000.
OnSbert = partial(Thesis, encoder="sbert")
SBERT_ROWS = {
    "dot": Row("`dot`", "some snli", OnSbert(head="dot"), "57.9"),
    "cosine": Row("`cosine`", "some snli", OnSbert(head="cosine")),
    "svm": Row("`svm`", "some snli", OnSbert(head="svm"), "84.1"),
    "nystroem": Row("`nystroem`", "some of both", OnSbert(head="nystroem"), "72.7 / 70.2"),
    # C weighs a sum over the pairs, so a quarter as many need four times as much.
    "nystroem-4": Row(
        "`nystroem`, C = 4", "some of both", OnSbert(head="nystroem", head_options={"C": 4})
    ),
    "dense": Row("`dense`", "some of both", OnSbert(head="dense")),
}


@dataclass(frozen=True)
class Data:
    folder: Path

    @cached_property
    def training(self) -> dict[str, Pairs]:
        snli, mnli = (load_pairs(self.folder / f"nli/{n}_train.tsv.gz") for n in ("snli", "mnli"))
        mix = Pairs.concat([snli.sample(34_000), mnli.sample(136_000)])
        some = snli.sample(SVM_PAIRS)
        return {
            "snli": snli,
            "mix": mix,
            "both": Pairs.concat([snli, mnli]),
            "some snli": some,
            "some of both": Pairs.concat([some, mnli.sample(SBERT_MNLI_PAIRS)]),
        }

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


def int8_vectors(data: Data, folder: Path) -> Index:
    """The thesis's encoder as a saved model runs it, three times faster than training does."""
    from tf_nli.training.run import train

    if not (folder / "model.json").exists():
        train(data.training["snli"].sample(20), folder, Thesis(encoder="sbert", head="dot"))
    return Index(tf_nli.load(folder))


def measure(row: Row, data: Data, folder: Path) -> None:
    from tf_nli.training.run import train

    heavy = row.settings.encoder == "sbert"
    if not (folder / "model.json").exists():
        vectors = int8_vectors(data, folder.with_name("encoder")) if heavy else None
        train(data.training[row.data], folder, row.settings, index=vectors)
    # Encoding every set would rival the cost of the training.
    skip = ("SNLI test", "MNLI m") if heavy or row.settings.fine_tune else ()
    (folder / "scores.json").write_text(json.dumps(data.scores(tf_nli.load(folder), skip)))


def cells(label: str, scores: dict[str, float]) -> list[str]:
    return [label, *(f"{100 * scores[name]:.1f}" if name in scores else "" for name in COLUMNS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--encoder", choices=("minilm", "sbert"), default="minilm")
    parser.add_argument("--only", nargs="*", metavar="ROW")
    parser.add_argument("--model", help="just print this preset's or folder's row")
    args = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tf_nli").setLevel(logging.INFO)
    data, work = Data(args.data), args.work / args.encoder
    if args.model:
        print(table(["model", *COLUMNS], [cells(args.model, data.scores(tf_nli.load(args.model)))]))
        return
    rows, title = (ROWS, "table 3.3") if args.encoder == "minilm" else (SBERT_ROWS, "on sbert")
    chosen = list(rows) if args.only is None else args.only
    if unknown := set(chosen) - set(rows):
        parser.error(f"no row is named {unknown.pop()}; choose from {', '.join(rows)}")
    for name in chosen:
        prefer_onednn(rows[name].settings)
    for name in chosen:
        if not (work / name / "scores.json").exists():
            measure(rows[name], data, work / name)
    found = published(title)
    for name, row in rows.items():
        if (path := work / name / "scores.json").exists():
            found[row.label] = [*cells(row.label, json.loads(path.read_text())), row.thesis]
    kept = [found[row.label] for row in rows.values() if row.label in found]
    publish(title, ["head", *COLUMNS, "thesis"], kept)


if __name__ == "__main__":
    main()
