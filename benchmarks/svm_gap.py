"""Why the thesis's SVM scores less here: python -m benchmarks.svm_gap DATA WORK

Run `benchmarks.thesis --encoder sbert` first. SNLI dev is a uniform sample, which our training
pairs are not, so a part of it stands in for the thesis's pairs. Nothing fitted here is kept.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np

import tf_nli
from benchmarks.publishing import publish
from benchmarks.thesis import Data
from tf_nli.datasets import Pairs
from tf_nli.training.svm import fit_svm
from tf_nli.training.vectors import encode_pairs

FITTED = 6000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    args = parser.parse_args()
    data, encoder = Data(args.data), tf_nli.load(args.work / "sbert/svm")
    dev = data.sets["SNLI dev"]  # In the file, a premise's pairs are together.
    sources = {
        "ours": data.training["some snli"].sample(FITTED),
        "uniform": dev.take(slice(FITTED)),
    }

    def accuracy(head: Any, pairs: Pairs) -> str:
        chunks = encode_pairs(encoder, pairs).chunks(1024)
        said = np.concatenate([np.argmax(head(list(uv))["logits"], 1) for uv in chunks])
        return f"{100 * (said == pairs.labels).mean():.1f}"

    rows = []
    for name, pairs in sources.items():
        for gamma in (0.002, "scale"):
            head = fit_svm("svm", {"gamma": gamma}, encode_pairs(encoder, pairs))
            scored = pairs, dev.take(slice(FITTED, None))
            rows.append([name, gamma, *(accuracy(head, each) for each in scored)])
    publish("svm gap", ("6,000 pairs", "γ", "on those pairs", "on the rest of SNLI dev"), rows)


if __name__ == "__main__":
    main()
