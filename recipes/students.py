"""Distils a small encoder: python -m recipes.students DATA WORK --student NAME --minutes N

It writes texts in WORK, and `tf-nli distill` teaches WORK/NAME the teacher's vectors of them. An
interrupted run resumes.
"""

import sys
from pathlib import Path
from random import Random

import pandas as pd

from recipes.held_back import allowed
from recipes.presets import recipe_parser
from recipes.reviews.real_text import real_passages
from recipes.reviews.sources import load_sources
from tf_nli.cli import main as tf_nli
from tf_nli.tables import write_table

_SMALL = "--encoder-option vectors=minilm --encoder-option project=384 --learning-rate 2e-3"
STUDENTS = {
    "dan": f"--encoder dan {_SMALL}",
    "dilated-conv": f"--encoder dilated-conv --encoder-option units=128 {_SMALL}",
    "bilstm-max": f"--encoder bilstm-max --encoder-option units=128 {_SMALL}",
}
PASSAGES, CLAIMS = 50_000, 40_000


def lesson(data: Path, cache: Path) -> list[str]:
    rng, keep = Random(0), allowed(data)
    passages = [text for _, text in real_passages(data, cache).values() if keep(text)]
    claims = [claim for passage in load_sources(data, cache).real for claim, _ in passage.claims]
    return rng.sample(passages, PASSAGES) + rng.sample(claims, CLAIMS)


def main() -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--teacher", default="reviews")
    parser.add_argument("--student", choices=STUDENTS, required=True)
    args = parser.parse_args()
    texts, folder = args.work / "texts.parquet", args.work / args.student
    if not texts.exists():
        args.work.mkdir(parents=True, exist_ok=True)
        write_table(pd.DataFrame({"text": lesson(args.data, args.cache)}), texts)
    command = ["distill", "--teacher", args.teacher, "--parallel", str(texts), "-o", str(folder)]
    command += f"{STUDENTS[args.student]} --precision {args.precision} --warmup 0.03".split()
    command += ["--epochs", "40", *(["--minutes", str(args.minutes)] if args.minutes else [])]
    if status := tf_nli(command):
        sys.exit(status)


if __name__ == "__main__":
    main()
