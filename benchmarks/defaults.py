"""What a small file teaches with no further flag: python -m benchmarks.defaults DATA WORK

Each run trains on 3,800 SNLI pairs, unless it says otherwise, and is scored on 2,000 of SNLI dev.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from benchmarks.publishing import publish_rows
from benchmarks.thesis import Data, int8_vectors
from tf_nli.encoders.designs import DESIGNS
from tf_nli.heads import HEADS
from tf_nli.training.settings import Settings, prefer_onednn

PAIRS, SCORED = 3800, 2000
SMALL = {"units": 64}
# Each run's settings, and whether it is set beside the thesis's defaults.
RUNS = {
    "`bilstm-max` of 64 units, 15,000 pairs, 2 epochs": (
        Settings(encoder="bilstm-max", encoder_options=SMALL, epochs=2, sample=15_000),
        True,
    ),
    "frozen `sbert`, `dense`": (Settings(encoder="sbert"), True),
    **{f"frozen `minilm`, `{head}`": (Settings(head=head), True) for head in HEADS},
    **{
        f"`dan`, `{head}`": (Settings(encoder="dan", head=head), False)
        for head in ("cosine", "bilinear", "conv", "svm")
    },
    **{f"`{name}`, `dense`": (Settings(encoder=name), False) for name in DESIGNS},
}


def measure(settings: Settings, data: Data, work: Path) -> str:
    from tf_nli.training.fit import accuracy
    from tf_nli.training.run import train
    from tf_nli.training.vectors import encode_pairs

    index = int8_vectors(data, work / "sbert/encoder") if settings.encoder == "sbert" else None
    settings, found = replace(settings, sample=settings.sample or PAIRS), []
    scored = data.sets["SNLI dev"].sample(SCORED)

    def score(stage: str, model: Any) -> None:
        if stage == "after":
            found.append(accuracy(model, encode_pairs(model.runner, scored, index)))

    with tempfile.TemporaryDirectory() as folder:
        train(data.training["some snli"], Path(folder), settings, None, index, score)
    return f"{100 * found[0]:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", default=[""], help="words in the runs' names")
    args = parser.parse_args()
    prefer_onednn(Settings(fine_tune="all"))
    data = Data(args.data)
    for name, (settings, compared) in RUNS.items():
        if any(word in name for word in args.only):
            thesis = replace(settings, defaults="thesis")
            row = [measure(s, data, args.work) for s in (settings, thesis)[: 1 + compared]]
            publish_rows("defaults", ("run", "`auto`", "`thesis`"), [[name, *row, ""][:3]])


if __name__ == "__main__":
    main()
