"""The 12 tasks, and the protocol by which they are scored."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from tf_nli.classes import CLASSES
from tf_nli.errors import UserError

SEED = 1111  # SentEval's.


@dataclass(frozen=True)
class Task:
    """The splits decide how a classifier's penalty is chosen: see `probes.classify`.

    `penalties` are scikit-learn's C, the strongest first, so that it wins a tie. `averaged` marks
    the eight tasks of InferSent's micro and macro averages.
    """

    name: str
    kind: Literal["text", "pair", "relatedness", "cosine", "retrieval"]
    splits: tuple[str, ...]
    classes: tuple[str, ...] = ()
    penalties: tuple[float, ...] = ()
    averaged: bool = False


_ALL, _TWO, _THREE = ("all",), ("train", "test"), ("train", "dev", "test")
_POLARITY = ("negative", "positive")
_QUESTIONS = ("abbr", "desc", "enty", "hum", "loc", "num")
_SIX = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
_SEVEN = (0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0)
# These stand in for early stopping, so they reach from very strong to almost none.
WIDE = (0.01, 0.1, 1.0, 10.0, 100.0)

TASKS = {
    task.name: task
    for task in (
        Task("MR", "text", _ALL, _POLARITY, _SIX, averaged=True),
        Task("CR", "text", _ALL, _POLARITY, _SIX, averaged=True),
        Task("SUBJ", "text", _ALL, ("subjective", "objective"), _SIX, averaged=True),
        Task("MPQA", "text", _ALL, _POLARITY, _SIX, averaged=True),
        Task("SST", "text", _THREE, _POLARITY, _SIX, averaged=True),
        Task("TREC", "text", _TWO, _QUESTIONS, _SEVEN, averaged=True),
        Task("MRPC", "pair", _TWO, ("0", "1"), _SEVEN, averaged=True),
        Task("SICK-E", "pair", _THREE, CLASSES, _SIX, averaged=True),
        Task("SICK-R", "relatedness", _THREE, penalties=WIDE),
        Task("STS14", "cosine", ("test",)),
        Task("SNLI", "pair", _THREE, CLASSES, (1e9,)),
        Task("COCO", "retrieval", _THREE),
    )
}
_SPELLINGS = {name.replace("-", ""): name for name in TASKS} | {
    "SST2": "SST",
    "SICKENTAILMENT": "SICK-E",
    "SICKRELATEDNESS": "SICK-R",
    "IMAGECAPTIONRETRIEVAL": "COCO",
}


def choose(names: str | Iterable[str] | None) -> list[Task]:
    """Takes our names and SentEval's, in any case, as a list or with commas."""
    text = "all" if names is None else names if isinstance(names, str) else ",".join(names)
    chosen: set[str] = set()
    for name in text.replace(",", " ").split() or [text]:
        key = name.upper().replace("-", "").replace("_", "")
        if key != "ALL" and key not in _SPELLINGS:
            raise UserError(f"SentEval has no task {name!r}; choose among {', '.join(TASKS)}")
        chosen.update(TASKS if key == "ALL" else [_SPELLINGS[key]])
    return [task for task in TASKS.values() if task.name in chosen]


@dataclass(frozen=True)
class Protocol:
    """How much work the probes get.

    A penalty is chosen on `trials` of the `folds`, among every `stride`-th one. A training split
    is cut to `train_rows`. `iterations` bounds L-BFGS, and `epochs` COCO's training.
    """

    folds: int = 10
    trials: int = 10
    stride: int = 1
    train_rows: int | None = None
    iterations: int = 1000
    epochs: int = 21

    def penalties(self, task: Task) -> tuple[float, ...]:
        # SentEval leaves SNLI unpenalised, which suits its 549,367 pairs but not a sample.
        grid = WIDE if task.name == "SNLI" and self.train_rows else task.penalties
        return grid[(len(grid) - 1) % self.stride :: self.stride]


FULL = Protocol()
QUICK = Protocol(folds=3, trials=1, stride=2, train_rows=10_000, iterations=100, epochs=5)
