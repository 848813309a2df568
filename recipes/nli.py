"""Rebuilds the `nli` preset: python -m recipes.nli DATA WORK

WORK/english is trained on NLI pairs. WORK/nli is that model distilled across languages, and is the
preset. A run that was interrupted resumes.
"""

from dataclasses import replace
from pathlib import Path

from recipes.presets import built, name_preset, recipe_parser
from tf_nli.datasets import Pairs, load_pairs
from tf_nli.datasets.unlabelled import load_parallel
from tf_nli.distillation.lesson import Lesson
from tf_nli.tables import ReadOptions
from tf_nli.training.settings import Precision, Settings

VERSION = 2
ENGLISH = Settings(
    head_options={
        "features": ["u", "v", "p", "abs_d", "dot"],
        "standardize": True,
        "units": [512],
        "dropout": 0.2,
    },
    fine_tune="all",
    epochs=2,
    batch_size=256,
    head_learning_rate=5e-4,
    compress=0.25,
)
ACROSS = Settings(epochs=2, batch_size=256, compress=0.25)


def build(data: Path, work: Path, precision: Precision) -> None:
    from tf_nli.distillation.run import distill
    from tf_nli.training.run import train

    snli, mnli = (load_pairs(data / f"nli/{name}_train.tsv.gz") for name in ("snli", "mnli"))
    wikipedia = load_pairs(data / "nli/wikipedia_train.tsv.gz", options=ReadOptions(quoting=True))
    english, preset = work / "english", work / "nli"
    if not built(english):
        train(Pairs.concat([snli, mnli, wikipedia]), english, replace(ENGLISH, precision=precision))
    files = sorted(data.glob("parallel/*_train.tsv.gz"))
    parallel = [pair for path in files for pair in load_parallel(path, ReadOptions())]
    # English NLI text is its own translation here, so that the student keeps what it knew.
    kept = mnli.sample(40_000)
    parallel += [(text, text) for text in dict.fromkeys([*kept.premises, *kept.hypotheses])]
    distill(Lesson(str(english), parallel=parallel), preset, replace(ACROSS, precision=precision))
    name_preset(preset, "nli", VERSION)


def main() -> None:
    args = recipe_parser(__doc__).parse_args()
    build(args.data, args.work, args.precision)


if __name__ == "__main__":
    main()
