"""Distils `reviews` into four layers: python -m recipes.fast DATA WORK --minutes N

It writes texts and pairs in WORK and runs `tf-nli distill` on them twice. WORK/vectors learns the
teacher's vectors, and WORK/fast its probabilities too. An interrupted run resumes.
"""

import sys
from pathlib import Path
from random import Random

import pandas as pd

from recipes.held_back import allowed
from recipes.presets import built, name_preset, recipe_parser
from recipes.reviews.batches import Mixture
from recipes.reviews.domains import SILENT
from recipes.reviews.sources import load_sources
from tf_nli.cli import main as tf_nli
from tf_nli.corpus.passages import split
from tf_nli.tables import ReadOptions, read_table, write_table

VERSION, LAYERS = 1, "0,2,4,11"
BATCHES = 300  # Of the `reviews` mixture, for their texts.
PAIRS = 60_000
LONGEST = 220  # Characters.


def write_lessons(data: Path, texts: Path, pairs: Path) -> None:
    keep, rng = allowed(data), Random(0)
    mix = Mixture(load_sources(data), seed=1)
    found: dict[str, None] = {}
    asked = []
    for step in range(BATCHES):
        rows = mix.rows(step)
        found.update(dict.fromkeys(text for row in rows for text in row[:2]))
        odds = [0.1 if row.target == SILENT else 1 for row in rows]
        asked += [row[:2] for row in rng.choices(rows, odds, k=PAIRS // BATCHES)]
    reviews = read_table(data / "reviews/products_it.tsv.gz", ReadOptions(quoting=False))
    found.update(dict.fromkeys(t[a:b] for t in reviews.texts("text") for a, b in split(t)))
    usable = [text for text in found if len(text) <= LONGEST and keep(text)]
    write_table(pd.DataFrame({"text": usable}), texts)
    write_table(pd.DataFrame(asked, columns=["premise", "hypothesis"]), pairs)


def build(data: Path, work: Path, teacher: str, precision: str, minutes: float | None) -> None:
    texts, pairs = work / "texts.parquet", work / "pairs.parquet"
    if not pairs.exists():
        work.mkdir(parents=True, exist_ok=True)
        write_lessons(data, texts, pairs)
    shared = f"--batch-size 128 --precision {precision} --compress 0.1".split()
    stages = {
        "vectors": f"--encoder minilm --encoder-option layers={LAYERS} --epochs 8".split(),
        "fast": [str(pairs), "--model", str(work / "vectors"), "--epochs", "1"],
    }
    for (name, flags), rate, share in zip(
        stages.items(), ("4e-4", "1e-4"), (0.8, 0.2), strict=True
    ):
        command = [
            "distill",
            *stages[name],
            "--teacher",
            teacher,
            "--parallel",
            str(texts),
            *shared,
        ]
        command += ["--learning-rate", rate, "-o", str(work / name)]
        command += ["--minutes", str(share * minutes)] if minutes else []
        if not built(work / name) and (status := tf_nli(command)):
            sys.exit(status)
    name_preset(work / "fast", "fast", VERSION)


def main() -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--teacher", default="reviews")
    args = parser.parse_args()
    build(args.data, args.work, args.teacher, args.precision, args.minutes)


if __name__ == "__main__":
    main()
