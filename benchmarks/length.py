"""False alarms and recall against a review's length.

Reviews are composed from ABSITA's labelled sentences. For each query, a "clean" review has only
sentences that are not labelled with it, and a "planted" one has a labelled sentence last.

    python -m benchmarks.length DATA_FOLDER QUERIES.yaml

--sweep compares rules on SemEval's restaurant sentences instead, which are training data, because
nothing shipped is calibrated on ABSITA.
"""

import argparse
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from tf_nli import api
from tf_nli.classes import ENTAILMENT
from tf_nli.datasets import load_absita
from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats
from tf_nli.passages.sentences import split
from tf_nli.questions.files import read_queries
from tf_nli.questions.queries import as_statements
from tf_nli.scoring import rules
from tf_nli.tables import read_table

LENGTHS = (1, 2, 4, 8, 16, 32, 64, 150)  # In sentences. 150 are about 2,000 words.
NO_DOUBT = rules.Doubt(limit=1)
# With the smallest `near`, every passage counts, so the discount goes by length alone.
GRID = product((1e-9, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4), (4, 8, 16, 32))
SWEEP = [NO_DOUBT, *(rules.Doubt(*values) for values in GRID)]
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
Gold = dict[tuple[str, ...], np.ndarray]  # By a query's wordings.


@dataclass(frozen=True)
class Scored:
    """One query on every passage, with the passages and the gold flag of each sentence."""

    probabilities: Floats
    passages: list[np.ndarray]
    gold: np.ndarray

    def entails(self, reviews: np.ndarray, doubt: rules.Doubt) -> tuple[np.ndarray, np.ndarray]:
        """Which reviews (rows of sentence numbers) entail, and which by their last sentence."""
        passages = np.concatenate([self.passages[i] for i in reviews.ravel()])
        sizes = np.array([len(each) for each in self.passages], np.int32)[reviews]
        counts = sizes.sum(1)
        decided, evidence = rules.decide(self.probabilities[passages], counts, doubt)
        found = decided.argmax(1) == ENTAILMENT
        return found, found & (evidence >= np.cumsum(counts) - sizes[:, -1])


def hotels(args: argparse.Namespace) -> tuple[list[str], Gold]:
    data = load_absita(args.data / "absita" / "absita_2018_training.csv").half("report")
    return list(data.texts), {
        w: data.flags(name) for name, w in as_statements(read_queries(args.queries)).items()
    }


def restaurants(args: argparse.Namespace) -> tuple[list[str], Gold]:
    rows = read_table(args.data / "opinions" / "semeval16_rest_en_train.tsv.gz").frame
    texts = rows["text"].drop_duplicates()
    gold: Gold = {}
    for (category, label), wording in RESTAURANT_QUERIES.items():
        matches = rows["text"][rows["category"].str.contains(category) & (rows["label"] == label)]
        gold[wording,] = texts.isin(matches).to_numpy()
    return texts.tolist(), gold


def score(args: argparse.Namespace) -> tuple[list[Scored], float]:
    """Each query's scores, and the mean number of words in a sentence."""
    texts, gold = (restaurants if args.sweep else hotels)(args)
    pieces = [[text[start:end] for start, end in split(text)] for text in texts]
    ends = np.cumsum([len(each) for each in pieces])
    passages = np.split(np.arange(ends[-1]), ends[:-1])
    model = api.load(args.model)
    vectors = Index(model).add([piece for each in pieces for piece in each])[:]
    scored = []
    for wordings, flags in gold.items():
        each = [model.compare(vectors, model.encode([wording])[0]) for wording in wordings]
        scored.append(Scored(np.mean(each, 0), passages, flags))
    return scored, float(np.mean([len(text.split()) for text in texts]))


def rates(scored: list[Scored], length: int, count: int, doubts: list[rules.Doubt]) -> np.ndarray:
    """(doubts, 3): false alarms, recall, and recall with the right evidence, over all queries."""
    random = np.random.default_rng(length)
    found = []
    for query in scored:
        clean = random.choice(np.flatnonzero(~query.gold), (count, length))
        planted = clean.copy()
        planted[:, -1] = random.choice(np.flatnonzero(query.gold), count)
        found.append([[query.entails(clean, d)[0], *query.entails(planted, d)] for d in doubts])
    return np.mean(found, (0, 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("queries", type=Path, help="each query is named after its gold column")
    parser.add_argument("--model", default="reviews")
    parser.add_argument("--reviews", type=int, default=300, help="for each query, length and kind")
    parser.add_argument("--sweep", action="store_true")
    args = parser.parse_args()

    scored, words = score(args)
    doubts = SWEEP if args.sweep else [NO_DOUBT, rules.DOUBT]
    table = 100 * np.stack([rates(scored, n, args.reviews, doubts) for n in LENGTHS], 1)
    print(f"{len(scored)} queries, each with {args.reviews} reviews of each length and kind.")
    print("False alarms / recall / recall with the planted sentence as the evidence, in %.\n")
    print("| sentences (words) |", " | ".join(f"{n} ({n * words:,.0f})" for n in LENGTHS), "|")
    print("|---" * (len(LENGTHS) + 1) + "|")
    for doubt, row in zip(doubts, table, strict=True):
        rule = f"near {doubt.near:g}, limit {doubt.limit:g}"
        cells = " | ".join("{:.1f} / {:.0f} / {:.0f}".format(*cell) for cell in row)
        print(f"| {rule if doubt.limit > 1 else 'no discount'} | {cells} |")


if __name__ == "__main__":
    main()
