"""Encoding speed beside sentence-transformers: python -m benchmarks.encode DATA

Both read the same weights and the same distinct ABSITA sentences, tokenising included, in turns.
Needs the `torch` extra and an idle machine.
"""

import argparse
import statistics
import time
from pathlib import Path

import numpy as np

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
    rates: dict[str, list[float]] = {name: [] for name in peers}
    for encode in peers.values():
        encode(texts[:64])
    for _ in range(args.rounds):
        for name, encode in peers.items():
            started = time.perf_counter()
            encode(texts)
            rates[name].append(len(texts) / (time.perf_counter() - started))
    for name, found in rates.items():
        print(f"{name}: {statistics.median(found):.0f} sentences/s ({np.round(found).tolist()})")
    print(f"median ratio: {np.median(np.divide(*rates.values())):.2f}")


if __name__ == "__main__":
    main()
