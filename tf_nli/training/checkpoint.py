"""A run's state on disk, from which it resumes at its step."""

import json
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import keras
from tf_nli.errors import UserError
from tf_nli.files import atomic_file
from tf_nli.presets import FORMER_NAMES

FORMAT_VERSION = 1
CHECKPOINT = "checkpoint.npz"


@dataclass
class Progress:
    step: int = 0
    seconds: float = 0.0
    validations: list[tuple[int, float]] = field(default_factory=list)  # (step, accuracy)

    @property
    def since_best(self) -> int:
        """How many validations have followed the best one."""
        accuracies = [accuracy for _, accuracy in self.validations]
        return len(accuracies) - 1 - int(np.argmax(accuracies)) if accuracies else 0


@dataclass(frozen=True)
class Checkpoint:
    """`run` holds what must be the same for a run to go on: its data and its settings."""

    path: Path
    run: dict[str, Any]

    def write(
        self, progress: Progress, state: Sequence[keras.Variable], best: Sequence[NDArray[Any]]
    ) -> None:
        """Weights that are not finite never replace a good checkpoint."""
        arrays = {f"state_{i}": np.asarray(variable.numpy()) for i, variable in enumerate(state)}
        if not all(np.isfinite(array).all() for array in arrays.values()):
            return
        arrays |= {f"best_{i}": array for i, array in enumerate(best)}
        facts = {"format_version": FORMAT_VERSION, "run": self.run, "progress": asdict(progress)}
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_file(self.path) as temporary, temporary.open("wb") as file:
            np.savez(file, allow_pickle=False, facts=json.dumps(facts), **arrays)

    def restore(self, state: Sequence[keras.Variable]) -> tuple[Progress, list[NDArray[Any]]]:
        """The progress and the best weights so far: those of a new run if there is no file."""
        if not self.path.exists():
            return Progress(), []
        try:
            with np.load(self.path, allow_pickle=False) as arrays:
                facts = json.loads(str(arrays["facts"]))
                self._check(facts)
                for i, variable in enumerate(state):
                    variable.assign(arrays[f"state_{i}"])
                count = sum(name.startswith("best_") for name in arrays)
                return Progress(**facts["progress"]), [arrays[f"best_{i}"] for i in range(count)]
        except UserError:
            raise
        except (zipfile.BadZipFile, KeyError, ValueError, EOFError) as error:
            raise UserError(
                f"{self.path} is damaged ({error}); delete it to start again"
            ) from error

    def _check(self, facts: dict[str, Any]) -> None:
        if facts["format_version"] > FORMAT_VERSION:
            raise UserError(f"{self.path} was written by a later release; upgrade tf-nli")
        now = json.loads(json.dumps(self.run))
        changed = [
            key
            for key, value in facts["run"].items()
            if value not in (now.get(key), FORMER_NAMES.get(str(now.get(key)), now.get(key)))
        ]
        if changed:
            used = facts["run"].values()
            hints = [
                f" (if it began before {name} was retrained, name {earlier} instead)"
                for earlier, name in FORMER_NAMES.items()
                if name in used
            ]
            raise UserError(
                f"{self.path} belongs to a run with other {', '.join(changed)}; repeat that run"
                f"{''.join(hints)}, delete the file, or choose another folder"
            )
