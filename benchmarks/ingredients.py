"""What each part of `reviews` is worth: python -m benchmarks.ingredients DATA [--training WORK]

Turns off one part of the model's reading at a time. With --training it trains from the
pretrained encoder instead, once with everything and once without each kind of data.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import tf_nli
from benchmarks.feedback import figures
from benchmarks.feedback_suite import feedback_tasks
from benchmarks.publishing import publish
from benchmarks.review_sets import absita_tasks
from tf_nli.models.manifest import read_manifest
from tf_nli.presets import model_folder

HEADER = ("", "the suite", "ABSITA", "less literal")
READINGS: dict[str, dict[str, Any]] = {
    "`reviews`": {},
    "with no clauses": {"clauses": False},
    "with no lexical signal": {"overlap": 0.0},
    "with no allowance for length": {"length": 0.0},
    "with other models' discount for near misses": {"length": None},
}
LEFT_OUT = {
    "everything": (),
    "without real passages' statements and judged pairs": ("real", "judged"),
    "without model-written surveys": ("surveys",),
    "without public labels, written domains and written statements": (
        "sets",
        "domains",
        "statements",
    ),
    "without the anchor": ("anchor",),
}
STEPS = 300  # With far fewer, no run yet beats the pretrained encoder.


def precisions(folder: Path, data: Path, **changes: Any) -> list[str]:
    """mAP on the report rows, with these keys of the model's `reading` changed."""
    with tempfile.TemporaryDirectory() as scratch:
        copy, manifest = shutil.copytree(folder, Path(scratch, "model")), read_manifest(folder)
        replace(manifest, reading=manifest.reading | changes).write(copy)
        model = tf_nli.load(copy)
        groups = [feedback_tasks(data, "report"), *zip(absita_tasks(data, "report")[:2])]
        found = [
            [figures(t, np.nan_to_num(t.answered(model))).precision for t in g] for g in groups
        ]
    return [f"{np.mean(each):.1f}" for each in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--training", type=Path, metavar="WORK")
    args, recipe_flags = parser.parse_known_args()
    if not args.training:
        folder = model_folder("reviews")
        rows = [[name, *precisions(folder, args.data, **keys)] for name, keys in READINGS.items()]
        publish("reading", HEADER, rows)
        return
    rows = []
    for name, kinds in LEFT_OUT.items():
        folder = args.training / "-".join(("run", *kinds))
        if not (folder / "model.json").exists():
            flags = [f"--steps={STEPS}", *(f"--without={kind}" for kind in kinds), *recipe_flags]
            recipe = [sys.executable, "-m", "recipes.reviews", args.data, folder, *flags]
            subprocess.run(recipe, check=True)
        rows.append([name, *precisions(folder, args.data, clauses=True, length=0.5)])
    publish("training data", HEADER, rows)


if __name__ == "__main__":
    main()
