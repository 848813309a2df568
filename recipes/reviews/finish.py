"""Makes a preset of a trained round: python -m recipes.reviews.finish DATA WORK --model ROUND

The encoder is drawn back towards the pretrained one and compressed. The head is then calibrated on
those very weights, and the lexical signal is added.
"""

from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

import tf_nli
from recipes.held_back import allowed
from recipes.presets import recipe_parser
from recipes.reviews.calibration import calibrate
from recipes.reviews.merge import merge
from recipes.reviews.ngram_table import ngram_table
from recipes.reviews.real_text import real_passages
from recipes.reviews.sources import load_sources
from tf_nli.files import sha256
from tf_nli.models.manifest import HEAD, read_manifest
from tf_nli.models.reading import NGRAMS, NgramTable

STEP = 0.25  # About four bits a weight.
LENGTH = 0.5  # From `benchmarks.length --sweep`.


def _table(data: Path, cache: Path, statements: list[str]) -> NgramTable:
    if not (cache / NGRAMS).exists():
        keep = allowed(data)
        passages = [each for each in real_passages(data, cache).values() if keep(each[1])]
        np.savez_compressed(cache / NGRAMS, **asdict(ngram_table(passages, statements)))
    return NgramTable(**np.load(cache / NGRAMS))


def main() -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--model", type=Path, required=True)
    parser.add_argument("--share", type=float, default=0.85, help="of the encoder's change to keep")
    parser.add_argument("--preset", default="reviews")
    parser.add_argument("--version", type=int, default=3)
    args = parser.parse_args()
    folder, sources = args.work, load_sources(args.data, args.cache)
    table = _table(args.data, args.cache, [c for p in sources.real for c, _ in p.claims])
    merge({args.model: args.share}, folder, STEP)
    fit = calibrate(tf_nli.load(folder), table, sources)

    head = dict(np.load(folder / HEAD))
    head["classes/kernel"] *= fit.scale
    head["classes/bias"] *= fit.scale
    head["classes/bias"] += np.array([fit.bias, 0, fit.bias], np.float32)
    manifest = read_manifest(folder)
    np.savez_compressed(folder / HEAD, **head)
    np.savez_compressed(folder / NGRAMS, **asdict(table))
    replace(
        manifest,
        checksums=manifest.checksums | {name: sha256(folder / name) for name in (HEAD, NGRAMS)},
        about={"preset": args.preset, "version": args.version},
        reading={"clauses": True, "overlap": round(fit.overlap, 2), "length": LENGTH},
    ).write(folder)


if __name__ == "__main__":
    main()
