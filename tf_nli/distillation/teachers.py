"""Whatever can give a pair three probabilities: our models, cross-encoders, files of scores."""

from pathlib import Path
from typing import Literal

import numpy as np

from tf_nli.classes import CLASSES
from tf_nli.datasets.pair_tables import HYPOTHESIS, PREMISE, find_columns
from tf_nli.datasets.unlabelled import TextPairs
from tf_nli.errors import UserError
from tf_nli.interfaces import Floats
from tf_nli.models.manifest import MANIFEST
from tf_nli.presets import PRESETS
from tf_nli.tables import ReadOptions, read_table
from tf_nli.tables.cells import listing

Kind = Literal["model", "scores", "cross-encoder"]
Scores = dict[tuple[str, str], Floats]


def teacher_kind(name: str) -> Kind:
    path = Path(name).expanduser()
    if name in PRESETS or (path / MANIFEST).is_file():
        return "model"
    if path.is_file():
        return "scores"
    published = len(path.parts) == 2 and not path.is_absolute() and not path.parent.exists()
    if published or (path / "config.json").is_file():
        return "cross-encoder"
    raise UserError(
        f"the teacher {name!r} is not a preset ({', '.join(PRESETS)}), a model's folder, a file of "
        "scores or a Hugging Face name such as OWNER/MODEL; check it"
    )


def read_scores(path: str | Path, options: ReadOptions) -> Scores:
    """A table such as `tf-nli predict` writes. A row with no scores is skipped."""
    table = read_table(path, options, (*PREMISE, *HYPOTHESIS, *CLASSES))
    columns = [*find_columns(table, None, labelled=False), *CLASSES]
    scores: Scores = {}
    for row, (premise, hypothesis, *cells) in enumerate(
        zip(*map(table.texts, columns), strict=True)
    ):
        if not "".join(cells).strip():
            continue
        try:
            values = np.array([float(cell.replace(",", ".")) for cell in cells], np.float32)
        except ValueError:
            values = np.zeros(3, np.float32)
        if not ((values >= 0).all() and abs(values.sum() - 1) < 0.03):
            raise UserError(
                f"{table.where(row)} has the scores {listing(cells)}; give three probabilities "
                "that sum to 1"
            )
        if not (premise.strip() and hypothesis.strip()):
            raise UserError(f"{table.where(row)} has scores but lacks a text; fill it in")
        scores[premise.strip(), hypothesis.strip()] = values / values.sum()
    if not scores:
        raise UserError(f"{table.source} has no scores; fill in {', '.join(CLASSES)}")
    return scores


def look_up(scores: Scores, pairs: TextPairs) -> Floats:
    if missing := [pair for pair in pairs if pair not in scores]:
        raise UserError(
            f"the teacher's file has no scores for {len(missing):,} of {len(pairs):,} pairs, such "
            f"as {listing(missing[0])}; score them too, or leave out DATA to use the file's pairs"
        )
    return np.stack([scores[pair] for pair in pairs])
