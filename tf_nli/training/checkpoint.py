"""A run's state on disk, from which it resumes at its step."""

import json
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import keras
from tf_nli.errors import UserError
from tf_nli.files import atomic_file
from tf_nli.training.kept_presets import KeptPresets

FORMAT_VERSION = 1
CHECKPOINT = "checkpoint.npz"
_DAMAGE = zipfile.BadZipFile, KeyError, ValueError, EOFError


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


def follows_thesis(path: Path) -> bool:
    """Whether the checkpoint there is of a run with the thesis's defaults, as all 0.1.0's are."""
    with suppress(OSError, *_DAMAGE), np.load(path, allow_pickle=False) as arrays:
        return bool(json.loads(str(arrays["facts"]))["run"].get("defaults") != "auto")
    return False


@dataclass(frozen=True)
class Checkpoint:
    """`run` holds what must be the same for a run to go on: its data and its settings."""

    path: Path
    run: dict[str, Any]
    presets: KeptPresets | None = None

    def write(
        self, progress: Progress, state: Sequence[keras.Variable], best: Sequence[NDArray[Any]]
    ) -> None:
        """Weights that are not finite never replace a good checkpoint."""
        arrays = {f"state_{i}": np.asarray(variable.numpy()) for i, variable in enumerate(state)}
        if not all(np.isfinite(array).all() for array in arrays.values()):
            return
        arrays |= {f"best_{i}": array for i, array in enumerate(best)}
        facts = {"format_version": FORMAT_VERSION, "run": self.run, "progress": asdict(progress)}
        if self.presets:
            self.presets.keep()
            facts["presets"] = self.presets.digests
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
        except _DAMAGE as error:
            raise UserError(
                f"{self.path} is damaged ({error}); delete it to start again"
            ) from error

    def _check(self, facts: dict[str, Any]) -> None:
        if facts["format_version"] > FORMAT_VERSION:
            raise UserError(f"{self.path} was written by a later release; upgrade tf-nli")
        then, now = facts["run"], json.loads(json.dumps(self.run))
        changed = [key for key, value in then.items() if value != now.get(key)]
        # Another version of a preset changes these two, and has a better remedy.
        if self.presets and set(changed) <= {"encoder weights", "data"}:
            self.presets.check(facts.get("presets"))
        if changed:
            raise UserError(
                f"{self.path} belongs to a run with other {', '.join(changed)}; repeat that run, "
                "delete the file, or choose another folder"
            )
