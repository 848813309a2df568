"""How well models cross languages: python -m benchmarks.languages DATA MODEL...

Prints accuracy on RTE-3 in Italian and English, and the share of sentences whose nearest neighbour
in the other language, by cosine, is their translation (the mean of both directions).
"""

import argparse
from pathlib import Path

import numpy as np

import tf_nli
from tf_nli.datasets import load_pairs
from tf_nli.datasets.unlabelled import load_parallel
from tf_nli.evaluation import evaluate_pairs
from tf_nli.formulas.numpy_ops import normalize
from tf_nli.tables import ReadOptions

ENTAILMENT_SETS = ("rte3/RTE3-ITA-dev-set.xml", "rte3/rte3_en_dev.tsv.gz")
PARALLEL_SETS = ("parallel/tatoeba_eval.tsv.gz", "parallel/ntrex_eval.tsv.gz")


def retrieval(model: tf_nli.Model, path: Path) -> float:
    sides = zip(*load_parallel(path, ReadOptions()), strict=True)
    english, italian = (normalize(model.encode(texts)) for texts in sides)
    cosines = english @ italian.T
    return float(np.mean([cosines.argmax(axis) == np.arange(len(cosines)) for axis in (0, 1)]))


def row(name: str, data: Path) -> str:
    model = tf_nli.load(name)
    figures = [evaluate_pairs(model, load_pairs(data / path)).accuracy for path in ENTAILMENT_SETS]
    figures += [retrieval(model, data / path) for path in PARALLEL_SETS]
    return " | ".join([f"| {name}", *(f"{100 * figure:.1f}" for figure in figures)]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="+")
    args = parser.parse_args()
    print("| model | RTE-3 it | RTE-3 en | Tatoeba | NTREX |\n" + "|---" * 5 + "|")
    for name in args.models:
        print(row(name, args.data), flush=True)


if __name__ == "__main__":
    main()
