"""One query over one file: all that the analysis starts from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tf_nli.interfaces import Floats
from tf_nli.passages.layout import SILENT, Layout
from tf_nli.scoring.rows import Answer
from tf_nli.scoring.sharpening import unit


@dataclass(frozen=True)
class QueryRows:
    """A *place* numbers the rows that have text, and indexes every array here."""

    name: str
    layout: Layout
    vectors: Callable[[NDArray[np.integer]], Floats]
    answer: Answer
    shown: NDArray[np.bool_]  # A row that the workbook hides is counted, but never quoted.

    @cached_property
    def codes(self) -> NDArray[np.int8]:
        return self.answer.codes()[self.layout.rows]

    @cached_property
    def verdicts(self) -> NDArray[np.int8]:
        """1 where the user answered yes, -1 for no, and otherwise 0."""
        return self.layout.verdicts(self.answer.answered)

    def directions(self, positions: NDArray[np.integer]) -> Floats:
        """The unit vector at each position of the layout, or zeros for a non-answer."""
        numbers = self.layout.vector_of[positions]
        worded = numbers != SILENT
        found = unit(self.vectors(numbers[worded])) if worded.any() else np.zeros((0, 1))
        directions = np.zeros((len(numbers), found.shape[1]), np.float32)
        directions[worded] = found
        return directions

    def sentences(self, rows: NDArray[np.integer]) -> list[tuple[str, str, str]]:
        """For each row, its evidence and what stands before and after it in the sentence."""
        positions = self.answer.position[rows]
        whole = self.layout.passages[self.layout.passage_at(positions)]
        return list(map(str.partition, whole, self.layout.evidence(positions)))
