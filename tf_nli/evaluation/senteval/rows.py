"""One split of a task in memory, whichever files it came from."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tf_nli.errors import UserError
from tf_nli.evaluation.senteval.tasks import SEED, Task
from tf_nli.interfaces import Floats


class Record(NamedTuple):
    """A row as it was written. `where` names the file and line of its target."""

    where: str
    target: str
    texts: tuple[str, ...]
    subset: str = ""


@dataclass(frozen=True, eq=False)
class Rows:
    """`texts` is (n, 1) or (n, 2). A target is a class, a score, or a row of `images`."""

    texts: NDArray[np.object_]
    targets: NDArray[Any]
    subsets: NDArray[np.str_]
    dropped: int = 0
    images: Floats | None = None

    def __len__(self) -> int:
        return len(self.targets)

    def sample(self, n: int) -> "Rows":
        """At most `n` rows, the same every time."""
        kept = np.sort(np.random.default_rng(SEED).permutation(len(self))[:n])
        return replace(
            self, texts=self.texts[kept], targets=self.targets[kept], subsets=self.subsets[kept]
        )


def gather(task: Task, records: Iterable[Record], source: str) -> Rows:
    """Drops and counts the rows that lack a text or a target. SNLI writes no consensus as "-"."""
    texts, targets, subsets, dropped = [], [], [], 0
    for record in records:
        cells = [text.strip() for text in record.texts]
        target = record.target.strip()
        if all(cells) and target not in ("", "-"):
            texts.append(cells)
            targets.append(_target(task, target, record.where))
            subsets.append(record.subset.strip())
        else:
            dropped += any(cells) or bool(target)
    if not texts:
        raise UserError(f"{source} has no row with both text and label; get a fresh copy")
    return Rows(np.array(texts, object), np.array(targets), np.array(subsets), dropped)


def _target(task: Task, text: str, where: str) -> float:
    if task.classes:
        # Two classes may also go by number, as in SentEval's SST.
        numbers = ("0", "1") if len(task.classes) == 2 else ()
        for names in (task.classes, numbers):
            if text.lower() in names:
                return names.index(text.lower())
        raise UserError(
            f"{where}: {task.name} has no label {text[:60]!r}; use {', '.join(task.classes)}"
        )
    lowest = 1 if task.kind == "relatedness" else 0
    try:
        score = float(text)
    except ValueError:
        score = math.nan
    if not lowest <= score <= 5:
        raise UserError(
            f"{where}: {text[:60]!r} is no score; write a number from {lowest} to 5, such as 3.5"
        )
    return score
