"""Rebuilds the `nli` preset: python -m recipes.nli DATA WORK

WORK/frozen is a head trained on the frozen encoder. WORK/nli goes on from it with the encoder
fine-tuned, and is the preset. A run that was interrupted resumes.
"""

import zlib
from dataclasses import replace

from recipes.presets import built, name_preset, recipe_parser
from tf_nli.datasets import Pairs, load_pairs
from tf_nli.tables import ReadOptions
from tf_nli.training.settings import Settings

VERSION = 1
FROZEN = Settings(
    head_options={
        "features": ["u", "v", "p", "abs_d", "dot"],
        "standardize": True,
        "units": [512],
        "dropout": 0.2,
    },
    epochs=2,
    batch_size=256,
    learning_rate=1e-3,
)
TUNING = Settings(fine_tune=8, epochs=1, head_learning_rate=2e-4, compress=0.25)


def share(pairs: Pairs, percent: int) -> Pairs:
    """Drawn by premise, since the pairs that share one cost less than separate ones."""
    return pairs.take([zlib.crc32(text.encode()) % 100 < percent for text in pairs.premises])


def main() -> None:
    args = recipe_parser(__doc__).parse_args()

    from tf_nli.training.run import train

    snli, mnli = (load_pairs(args.data / f"nli/{name}_train.tsv.gz") for name in ("snli", "mnli"))
    wikipedia = load_pairs(
        args.data / "nli/wikipedia_train.tsv.gz", options=ReadOptions(quoting=True)
    )
    frozen, preset = args.work / "frozen", args.work / "nli"
    if not built(frozen):
        train(Pairs.concat([snli, mnli]), frozen, FROZEN)
    mixture = Pairs.concat([share(snli, 60), mnli, share(wikipedia, 20)])
    tuning = replace(TUNING, model=str(frozen), minutes=args.minutes, precision=args.precision)
    train(mixture, preset, tuning)
    name_preset(preset, "nli", VERSION)


if __name__ == "__main__":
    main()
