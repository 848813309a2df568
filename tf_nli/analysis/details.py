"""The rows behind a summary, for a workbook to list."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tf_nli.analysis.groups import Groups
from tf_nli.analysis.query_rows import QueryRows
from tf_nli.classes import CONTRADICTION, ENTAILMENT


@dataclass(frozen=True)
class Passages:
    """The reviews to which one query gave one label, surest first."""

    query: str
    label: int
    rows: NDArray[np.intp]
    probabilities: NDArray[np.float32]
    sentences: list[tuple[str, str, str]]  # Before the evidence, the evidence, and after it.
    groups: list[tuple[str, ...]]


@dataclass(frozen=True)
class Details:
    reviews: pd.DataFrame
    codes: dict[str, NDArray[np.int8]]  # Each query's class for each row, or -1 for no text.
    passages: list[Passages]


def details(reviews: pd.DataFrame, queries: Sequence[QueryRows], groups: Groups) -> Details:
    passages = []
    for query in queries:
        for label in (ENTAILMENT, CONTRADICTION):
            rows = query.layout.rows[(query.codes == label) & query.shown]
            sureness = query.answer.probabilities[:, label]
            rows = rows[np.argsort(-sureness[rows], kind="stable")]
            keys = [groups.keys[group] for group in groups.of_row[rows]]
            passages.append(
                Passages(query.name, label, rows, sureness[rows], query.sentences(rows), keys)
            )
            for part, position in query.answer.parts.items() if label == ENTAILMENT else ():
                held = rows[position[rows] >= 0]
                shown = replace(query, answer=replace(query.answer, position=position))
                keys = [groups.keys[group] for group in groups.of_row[held]]
                name = f"{query.name}: {part}"
                passages.append(
                    Passages(name, label, held, sureness[held], shown.sentences(held), keys)
                )
    return Details(reviews, {query.name: query.answer.codes() for query in queries}, passages)
