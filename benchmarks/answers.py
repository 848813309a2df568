"""What a user's answers are worth: python -m benchmarks.answers DATA

On ABSITA's report half, the gold labels answer the reviews that the product asks about, 16 a round,
and the rows not answered are scored.
"""

import argparse
from pathlib import Path

import numpy as np

import tf_nli
from benchmarks.publishing import publish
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


def curve(corpus: tf_nli.Corpus, absita: Absita, path: Path) -> list[str]:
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
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="reviews")
    args = parser.parse_args()
    absita = load_absita(args.data / "absita/absita_2018_training.csv").half("report")
    corpus = tf_nli.load(args.model).index(absita.texts)
    rows = [
        [title, *curve(corpus, absita, args.data.parent / f"queries/{name}.yaml")]
        for name, title in (("absita", "literal questions"), ("absita_reworded", "less literal"))
    ]
    publish("answers", ["answers a query", *SHOWN], rows, args.model == "reviews")


if __name__ == "__main__":
    main()
