"""False alarms and recall against a review's length: python -m benchmarks.length DATA

Reviews are composed from ABSITA's labelled sentences. For each question, a clean review has only
sentences that are not labelled with it, and a planted one has a labelled sentence last.

--sweep compares exponents on SemEval's restaurant sentences instead, which are training data,
because nothing shipped is calibrated on ABSITA.
"""

import argparse
from pathlib import Path

import numpy as np

import tf_nli
from benchmarks.publishing import publish
from benchmarks.review_sets import Task, absita_task
from recipes.data_files import table
from tf_nli.classes import ENTAILMENT
from tf_nli.index.vectors import Index
from tf_nli.passages.clauses import vector_positions
from tf_nli.passages.layout import Layout
from tf_nli.scoring import numpy_ops
from tf_nli.scoring.decision import answer
from tf_nli.scoring.scorer import Scorer

LENGTHS = (1, 2, 4, 8, 16, 32, 64, 150)  # In sentences. 150 are about 2,000 words.
FIGURES = ("false alarms", "recall", "found, with that evidence")
REVIEWS = 300  # For each question, length and kind.
RESTAURANT_QUERIES = {
    ("FOOD#QUALITY", "positive"): "Their cooking is a pleasure",
    ("FOOD#QUALITY", "negative"): "What we ate was not nice",
    ("SERVICE", "positive"): "The waiters do their job well",
    ("SERVICE", "negative"): "I have a complaint about the waiters",
    ("AMBIENCE", "positive"): "It is a lovely room to sit in",
    ("AMBIENCE", "negative"): "The surroundings put me off",
    ("PRICES", "positive"): "It is easy on the wallet",
    ("PRICES", "negative"): "They charge more than they should",
}


def restaurants(data: Path) -> Task:
    rows = table(data / "opinions/semeval16_rest_en_train.tsv.gz")
    texts, gold = rows["text"].drop_duplicates(), {}
    for (category, label), wording in RESTAURANT_QUERIES.items():
        matches = rows["text"][rows["category"].str.contains(category) & (rows["label"] == label)]
        gold[wording] = texts.isin(matches).to_numpy()
    return Task("restaurants", texts.tolist(), gold)


def rates(
    task: Task, layout: Layout, scorer: Scorer, sentences: int, exponent: float | None
) -> np.ndarray:
    """False alarms, recall, and recall with the planted sentence as the evidence."""
    random, found = np.random.default_rng(sentences), []
    for wording, flags in task.gold.items():
        scores, gold = scorer.scores(wording)[layout.vector_of], flags[layout.rows]
        clean = random.choice(np.flatnonzero(~gold), (REVIEWS, sentences))
        planted = np.c_[clean[:, 1:], random.choice(np.flatnonzero(gold), REVIEWS)]
        reviews = np.r_[clean, planted]
        sizes = layout.counts[reviews].sum(1)
        composed = scores[vector_positions(layout.counts, reviews.ravel())]
        decided = answer(numpy_ops, [composed], numpy_ops.Segments(sizes), length=exponent)
        said = decided.probabilities.argmax(1) == ENTAILMENT
        last = decided.position >= np.cumsum(sizes) - layout.counts[reviews[:, -1]]
        found.append([said[:REVIEWS], said[REVIEWS:], (said & last)[REVIEWS:]])
    return 100 * np.mean(found, (0, 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="reviews")
    parser.add_argument("--sweep", action="store_true")
    args = parser.parse_args()
    model = tf_nli.load(args.model)
    task = restaurants(args.data) if args.sweep else absita_task(args.data, "absita", "report")
    layout = Layout([(task.texts, "text")], model.reading.clauses)
    scorer = Scorer(model, Index(model), layout.distinct)
    rows = []
    for exponent in (None, 0.0, 0.5, 1.0, 1.5) if args.sweep else (model.reading.length, 0.0):
        found = np.array([rates(task, layout, scorer, length, exponent) for length in LENGTHS])
        way = "" if exponent == model.reading.length else f", with the exponent {exponent}"
        for name, row in zip(FIGURES, found.T, strict=True):
            rows.append([name + way, *(f"{value:.0f}" for value in row)])
    publish("length", ["sentences", *LENGTHS], rows, args.model == "reviews" and not args.sweep)


if __name__ == "__main__":
    main()
