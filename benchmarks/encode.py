"""Encoding speed beside sentence-transformers: python -m benchmarks.encode DATA

Both read the same weights and the same distinct ABSITA sentences, tokenising included, in turns.
Needs the `torch` extra and an idle machine.
"""

import argparse
from pathlib import Path

from benchmarks.turns import race
from tf_nli.api import Model
from tf_nli.datasets import load_absita
from tf_nli.encoders import SHORT_NAMES, find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.heads import Head
from tf_nli.models.runtime import Runtime


def main() -> None:
    from sentence_transformers import SentenceTransformer

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sentences", type=int, default=1500)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    absita = load_absita(args.data / "absita/absita_2018_training.csv")
    texts = list(dict.fromkeys(absita.texts))[: args.sentences]
    runner = Runner(load_encoder(find_source("minilm")))
    peers = {
        "tf-nli": Model(Runtime(runner, Head("dot", runner.dimension)), "minilm").encode,
        "sentence-transformers": SentenceTransformer(SHORT_NAMES["minilm"], device="cpu").encode,
    }
    race(peers, [texts[:64], *[texts] * args.rounds], len(texts))


if __name__ == "__main__":
    main()
