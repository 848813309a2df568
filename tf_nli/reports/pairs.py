"""A file of premises and hypotheses, and its predictions."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tf_nli.classes import CLASSES
from tf_nli.errors import UserError
from tf_nli.interfaces import Floats
from tf_nli.reports.terminal import clip
from tf_nli.reports.words import Words
from tf_nli.tables import ReadOptions, Table, read_table
from tf_nli.tables.columns import add_columns

SHOWN = 10
_NAMES = {
    "premise": ("premise", "premessa", "sentence1"),
    "hypothesis": ("hypothesis", "ipotesi", "sentence2"),
}


@dataclass(frozen=True)
class Pairs:
    table: Table
    premises: list[str]
    hypotheses: list[str]

    def to_frame(self, probabilities: Floats) -> pd.DataFrame:
        """The input's columns, then `predicted` and the three probabilities."""
        predicted = pd.Categorical.from_codes(_codes(probabilities), pd.Index(CLASSES))
        columns = dict(zip(CLASSES, probabilities.T, strict=True))
        return add_columns(self.table.frame, {"predicted": predicted, **columns})

    def describe(self, probabilities: Floats) -> str:
        """The counts, and the first few pairs."""
        words, codes = Words(), _codes(probabilities)
        scored = np.flatnonzero(codes >= 0)
        total = words.number(len(scored))
        lines = [f"Pairs: {total}"]
        for label, found in zip(CLASSES, np.bincount(codes[scored], minlength=3), strict=True):
            share = words.percent(found, len(scored))
            lines.append(f"  {label:<13}  {words.number(found):>{len(total)}}  {share:>4}")
        lines.append("")
        for row in scored[:SHOWN]:
            pair = f"{clip(self.premises[row], 44)} => {clip(self.hypotheses[row], 32)}"
            lines.append(f"{CLASSES[codes[row]]:<13}  {probabilities[row].max():.2f}  {pair}")
        if len(scored) > SHOWN:
            lines.append(f"... and {len(scored) - SHOWN:,} more; -o FILE writes them all")
        return "\n".join(lines)


def _codes(probabilities: Floats) -> np.ndarray:
    return np.where(np.isnan(probabilities).any(1), -1, probabilities.argmax(1))


def read_pairs(
    path: str | Path,
    options: ReadOptions,
    premise: str | None = None,
    hypothesis: str | None = None,
) -> Pairs:
    table = read_table(path, options, [premise or "premise", hypothesis or "hypothesis"])
    premises = table.texts(premise or _column(table, "premise"))
    hypotheses = table.texts(hypothesis or _column(table, "hypothesis"))
    if not any(p.strip() and h.strip() for p, h in zip(premises, hypotheses, strict=True)):
        raise UserError(f"{table.source} has no row with a premise and a hypothesis; add some")
    return Pairs(table, premises, hypotheses)


def _column(table: Table, role: str) -> str:
    columns = {str(column).strip().casefold(): column for column in table.frame.columns}
    for name in _NAMES[role]:
        if name in columns:
            return columns[name]
    names = clip(", ".join(map(str, table.frame.columns)), 200)
    raise UserError(
        f"{table.source} has no column '{role}'; name one of {names} with --{role}-column"
    )
