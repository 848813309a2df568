"""Review quality beside plain cosine: python -m benchmarks.reviews DATA [--model NAME]...

Prints mAP / F1 on ABSITA and on the two English opinion sets, whose questions are in the queries
folder beside DATA. The cosine is between the pretrained MiniLM's vectors of whole sentences.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import tf_nli
from tf_nli.corpus.index import Index
from tf_nli.corpus.query_files import read_queries
from tf_nli.datasets import load_absita
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.evaluation import metrics
from tf_nli.tables import read_table


@dataclass(frozen=True)
class Task:
    name: str
    texts: list[str]
    gold: dict[str, NDArray[np.bool_]]  # By hypothesis.

    def mean_precision(self, scores: list[NDArray[np.float32]]) -> str:
        each = map(metrics.average_precision, self.gold.values(), scores)
        return f"{100 * (metrics.mean(list(each)) or 0):.1f}"

    def by_cosine(self, runner: Runner) -> str:
        u = Index(runner).add(self.texts)[:]
        u /= np.linalg.norm(u, axis=1, keepdims=True)
        return self.mean_precision([u @ v for v in runner.encode(list(self.gold))])

    def by_model(self, model: tf_nli.Model) -> str:
        answers = model.index(self.texts).query(list(self.gold))
        scores = [answers.probabilities(name) for name in answers.names]
        f1 = metrics.f1(np.stack(list(self.gold.values())), np.argmax(scores, 2) == 0)
        return f"{self.mean_precision([s[:, 0] for s in scores])} / {100 * (f1 or 0):.1f}"


def tasks(data: Path) -> Iterator[Task]:
    absita, queries = load_absita(data / "absita/absita_2018_training.csv"), data.parent / "queries"
    for half, file in [
        ("all", "absita"),
        *(("report", name) for name in ("absita", "absita_reworded", "absita_english")),
    ]:
        rows, asked = absita.half(half), read_queries(queries / f"{file}.yaml")
        yield Task(f"{file}, {half}", list(rows.texts), {asked[n][0]: rows.flags(n) for n in asked})
    for file, questions in read_table(queries / "opinions.tsv").frame.groupby("file"):
        opinions = read_table(data / f"opinions/{file}.tsv.gz").frame
        texts, gold = list(dict.fromkeys(opinions["text"])), {}
        for _, question in questions.iterrows():
            about = opinions["category"].str.contains(question["category_pattern"])
            matches = set(opinions["text"][(opinions["label"] == question["label"]) & about])
            gold[question["hypothesis"]] = np.array([text in matches for text in texts])
        yield Task(str(file), texts, gold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", action="append")
    args = parser.parse_args()
    plain = Runner(load_encoder(find_source("minilm")))
    models = [tf_nli.load(name) for name in args.model or ["reviews"]]
    print("| set | rows | cosine |", " | ".join(model.name for model in models), "|")
    print("|---" * (3 + len(models)) + "|")
    for task in tasks(args.data):
        cells = [task.name, f"{len(task.texts):,}", task.by_cosine(plain)]
        print("|", " | ".join([*cells, *map(task.by_model, models)]), "|", flush=True)


if __name__ == "__main__":
    main()
