"""One query over one file: all that the analysis starts from."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from tf_nli.analysis.drawing import Draw, Population, fingerprint
from tf_nli.analysis.estimation import Estimator
from tf_nli.interfaces import Floats
from tf_nli.passages.layout import SILENT, Layout
from tf_nli.questions.labels import draws_of
from tf_nli.scoring.rows import Answer
from tf_nli.scoring.sharpening import unit


@dataclass(frozen=True)
class QueryRows:
    """A *place* numbers the rows that have text, and indexes every array here."""

    name: str
    layout: Layout
    vectors: Callable[[NDArray[np.integer]], Floats]
    answer: Answer
    unsharpened: Callable[[], Answer]
    shown: NDArray[np.bool_]  # A row that the workbook hides is counted, but never quoted.

    @cached_property
    def codes(self) -> NDArray[np.int8]:
        return self.answer.codes()[self.layout.rows]

    @cached_property
    def verdicts(self) -> NDArray[np.int8]:
        """1 where the user answered yes, -1 for no, and otherwise 0."""
        return self.layout.verdicts(self.answer.answered)

    @cached_property
    def matched(self) -> int:
        """How many of the user's answers are about a review of this file."""
        return sum(bool(self.layout.rows_of(text)) for text in self.answer.answered)

    @cached_property
    def population(self) -> Population:
        layout, answer = self.layout, self.unsharpened() if self.answer.answered else self.answer
        return Population(layout.keys, ~layout.non_answers, answer.probabilities[layout.rows])

    @cached_property
    def draws(self) -> dict[str, Draw]:
        """For the answered texts that were drawn at random, from any file."""
        cells = draws_of(self.answer.answered)
        return {text: draw for text, cell in cells.items() if (draw := Draw.read(cell))}

    @cached_property
    def checks(self) -> dict[int, Draw]:
        """Those that were drawn from this very file, by their number in `population`."""
        if not self.draws:
            return {}
        keys, found = self.layout.keys, {}
        file = fingerprint(keys)
        for text, draw in self.draws.items():
            places = np.array(self.layout.rows_of(text) if draw.file == file else [], np.intp)
            for place in places[np.unique(keys[places], return_index=True)[1]]:
                if fingerprint(keys[[place]]) == draw.text and not self.layout.non_answers[place]:
                    found[int(self.population.text_of[place])] = draw
        return dict(sorted(found.items()))

    @cached_property
    def estimator(self) -> Estimator | None:
        """None if the query is unchecked."""
        if not self.checks:
            return None
        return Estimator(self.population, self.verdicts[self.population.first], self.checks)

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
