"""Distils `reviews` into a small student: python -m recipes.fast DATA WORK --minutes N

It writes texts in WORK, and `tf-nli distill` teaches the student the teacher's vectors of them.
WORK/fast is the preset; --student makes another beside it. An interrupted run resumes.
"""

import sys
from pathlib import Path
from random import Random

import pandas as pd

from recipes.held_back import allowed
from recipes.presets import name_preset, recipe_parser
from recipes.reviews.batches import Mixture
from recipes.reviews.sources import load_sources
from tf_nli.cli import main as tf_nli
from tf_nli.passages.sentences import split
from tf_nli.tables import ReadOptions, read_table, write_table

VERSION = 1
_SMALL = "--encoder-option vectors=minilm --encoder-option project=384 --learning-rate 2e-3"
STUDENTS = {
    "fast": "--encoder minilm --encoder-option layers=0,1 --learning-rate 6e-4 --compress 0.05",
    "dan": f"--encoder dan {_SMALL}",
    "dilated-conv": f"--encoder dilated-conv --encoder-option units=128 {_SMALL}",
    "bilstm-max": f"--encoder bilstm-max --encoder-option units=128 {_SMALL}",
}
BATCHES = 400  # Of the `reviews` mixture, for their texts.
PASSAGES = 20_000  # Of real Italian product reviews.
LONGEST = 160  # Characters.


def lesson(data: Path) -> list[str]:
    keep, mix = allowed(data), Mixture(load_sources(data), seed=1)
    made = {text for step in range(BATCHES) for row in mix.rows(step) for text in row[:2]}
    reviews = read_table(data / "reviews/products_it.tsv.gz", ReadOptions(quoting=False))
    real = {text[a:b] for text in reviews.texts("text") for a, b in split(text)}
    ours, theirs = (
        sorted(text for text in texts if len(text) <= LONGEST and keep(text))
        for texts in (made, real)
    )
    return ours + Random(0).sample(theirs, PASSAGES)


def main() -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--teacher", default="reviews")
    parser.add_argument("--student", choices=STUDENTS, default="fast")
    args = parser.parse_args()
    texts, folder = args.work / "texts.parquet", args.work / args.student
    if not texts.exists():
        args.work.mkdir(parents=True, exist_ok=True)
        write_table(pd.DataFrame({"text": lesson(args.data)}), texts)
    command = ["distill", "--teacher", args.teacher, "--parallel", str(texts), "-o", str(folder)]
    command += f"{STUDENTS[args.student]} --precision {args.precision} --warmup 0.03".split()
    command += ["--epochs", "40", *(["--minutes", str(args.minutes)] if args.minutes else [])]
    if status := tf_nli(command):
        sys.exit(status)
    if args.student == "fast":
        name_preset(folder, "fast", VERSION)


if __name__ == "__main__":
    main()
