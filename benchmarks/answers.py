"""What a user's answers are worth: python -m benchmarks.answers DATA [--rows 100000]

On ABSITA's report half, the gold labels answer the reviews that the product asks about, 16 a round,
and the rows not answered are scored. With --rows it times an update instead, with the real head
on stand-in vectors, which needs an idle machine.
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import tf_nli
from benchmarks.scale import StandIn
from tf_nli.datasets import Absita, load_absita
from tf_nli.evaluation import metrics
from tf_nli.questions.files import read_queries

ROUND, SHOWN = 16, (0, 16, 32, 64, 128)


def quality(answers: tf_nli.Answers, absita: Absita, labels: dict[str, dict[str, bool]]) -> str:
    precisions, gold, guessed = [], [], []
    for name in answers.names:
        left = np.array([text not in labels[name] for text in absita.texts])
        flags, probabilities = absita.flags(name)[left], answers.probabilities(name)[left]
        precisions.append(metrics.average_precision(flags, probabilities[:, 0]))
        gold.append(flags)
        guessed.append(probabilities.argmax(1) == 0)
    f1 = metrics.f1(np.concatenate(gold), np.concatenate(guessed))
    return f"{100 * (metrics.mean(precisions) or 0):.1f} / {100 * (f1 or 0):.1f}"


def curve(corpus: tf_nli.Corpus, absita: Absita, path: Path) -> str:
    queries = read_queries(path)
    labels: dict[str, dict[str, bool]] = {name: {} for name in queries}
    first, cells = corpus.query(queries), []
    for count in range(0, max(SHOWN) + 1, ROUND):
        answers = corpus.query(queries, labels=labels)
        if count in SHOWN:
            before = f" ({quality(first, absita, labels)})" if count else ""
            cells.append(quality(answers, absita, labels) + before)
        for row, name, text, *_ in answers.worth_asking(count=ROUND).itertuples():
            labels[name][text] = bool(absita.flags(name)[row])
    return f"| `{path.name}` | {' | '.join(cells)} |"


def updates(model: Any, absita: Absita, rows: int) -> None:
    stems = [text.rstrip(".!? ") for text in absita.texts if "." not in text.rstrip(".")]
    texts = [f"{stems[row % len(stems)]} ({row})" for row in range(rows)]
    with tempfile.TemporaryDirectory() as folder:
        corpus = tf_nli.Corpus(StandIn(model), texts, index=folder)
        answers, given = corpus.query("Ho pagato troppo"), []
        for _ in range(4):
            given.append(answers.worth_asking(count=ROUND).assign(match=[0, 1] * (ROUND // 2)))
            started = time.perf_counter()
            answers = corpus.query("Ho pagato troppo", labels=given)
            answers.summary()
            print(f"{ROUND * len(given)} answers: {time.perf_counter() - started:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="reviews")
    parser.add_argument("--rows", type=int)
    args = parser.parse_args()
    absita = load_absita(args.data / "absita/absita_2018_training.csv").half("report")
    model = tf_nli.load(args.model)
    if args.rows:
        updates(model, absita, args.rows)
        return
    corpus = model.index(absita.texts)
    print("| answers a query |", " | ".join(map(str, SHOWN)), "|\n" + "|---" * 6 + "|")
    for name in ("absita", "absita_reworded"):
        print(curve(corpus, absita, args.data.parent / f"queries/{name}.yaml"), flush=True)


if __name__ == "__main__":
    main()
