"""An export's size, latency and throughput: python -m benchmarks.serving DATA EXPORT_VERSION

It runs in a TensorFlow session, as the server would run it, but with no network in between. The
texts are distinct ABSITA sentences. Needs an idle machine.
"""

import argparse
import statistics
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.publishing import publish
from tf_nli.backend import tensorflow_text, tf
from tf_nli.datasets import load_absita

HYPOTHESIS = "Ho pagato troppo"


def size(version: Path) -> str:
    reader = tf.train.load_checkpoint(str(version / "variables" / "variables"))
    weights = sum(4 * int(np.prod(shape)) for shape in reader.get_variable_to_shape_map().values())
    whole = sum(path.stat().st_size for path in version.rglob("*") if path.is_file())
    return (
        f"{whole / 1e6:.0f} MB, {whole / weights:.2f} times its {weights / 1e6:.0f} MB of weights"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("version", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    absita = load_absita(args.data / "absita/absita_2018_training.csv")
    texts = np.random.default_rng(0).permutation(list(dict.fromkeys(absita.texts))).tolist()
    unused, long = iter(texts), " ".join(texts[:50])
    tensorflow_text()
    session = tf.compat.v1.Session(graph=tf.Graph())
    with session.graph.as_default():
        loaded = tf.compat.v1.saved_model.load(session, ["serve"], str(args.version))

    def seconds(name: str, batches: Iterable[list[str]]) -> float:
        signature, times = loaded.signature_def[name], []
        for batch in batches:
            feeds: dict[str, Any] = {
                given.name: [HYPOTHESIS] * len(batch) if key == "hypothesis" else batch
                for key, given in signature.inputs.items()
            }
            started = time.perf_counter()
            session.run(signature.outputs["probabilities"].name, feeds)
            times.append(time.perf_counter() - started)
        return statistics.median(times[1:])  # The first call prepares the graph.

    print(size(args.version))
    rows = []
    for name in filter(loaded.signature_def.__contains__, ("serving_default", "answer")):
        for count in (1, 32, 256):
            rounds = 1 + args.rounds * (10 if count == 1 else 1)
            batches = [list(islice(unused, count)) for _ in range(rounds)]
            cases = {str(count): batches}
            if count > 1 and name == "serving_default":
                cases[f"{count}, one of them 128 tokens"] = [[long, *some[1:]] for some in batches]
            for case, some in cases.items():
                took = seconds(name, some)
                rows.append([f"`{name}`", case, f"{1000 * took:,.0f}", f"{count / took:.0f}"])
    publish("serving", ["signature", "batch", "ms a request", "texts a second"], rows)


if __name__ == "__main__":
    main()
