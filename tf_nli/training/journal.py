"""The finished trials of a search, on disk and as a table."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from tf_nli.errors import UserError
from tf_nli.files import atomic_file
from tf_nli.tables import terminal_safe
from tf_nli.training.kept_presets import KeptPresets

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Trial:
    number: int
    values: dict[str, Any]
    accuracy: float | None
    seconds: float
    error: str = ""


class Journal:
    """`search` holds what must be the same for a search to go on, and `model` is its start."""

    def __init__(self, path: Path, search: dict[str, Any], model: str | None = None) -> None:
        self.path, self._search = path, json.loads(json.dumps(search))
        self.trials: list[Trial] = []
        self.presets = KeptPresets(path, [model])
        if path.exists():
            self._read()

    @property
    def best(self) -> Trial | None:
        """The earliest of the most accurate trials."""
        scored = [trial for trial in self.trials if trial.accuracy is not None]
        return max(scored, key=lambda trial: trial.accuracy or 0, default=None)

    def write(self) -> None:
        trials = [asdict(trial) for trial in self.trials]
        content = {"format_version": FORMAT_VERSION, "search": self._search, "trials": trials}
        self.presets.keep()
        content["presets"] = self.presets.digests
        with atomic_file(self.path) as temporary:
            temporary.write_text(json.dumps(content, indent=2) + "\n", "utf-8")

    def _read(self) -> None:
        try:
            content = json.loads(self.path.read_text("utf-8-sig"))
            if content["format_version"] > FORMAT_VERSION:
                raise UserError(f"{self.path} was written by a later release; upgrade tf-nli")
            self.trials = [Trial(**trial) for trial in content["trials"]]
            changed = [k for k, value in content["search"].items() if self._search.get(k) != value]
        except UserError:
            raise
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UserError(
                f"{self.path} is damaged ({error!r}); restore it, or choose another folder"
            ) from error
        if not self.best:  # Nothing to lose, and the user may have mended what failed.
            self.trials = []
        elif changed:
            raise UserError(
                f"{self.path.parent} holds a search with other {', '.join(changed)}; repeat that "
                "search, or choose another folder"
            )
        else:
            self.presets.check(content.get("presets"))


def table(trials: Sequence[Trial], names: Sequence[str]) -> pd.DataFrame:
    """The best trial first, and the failed ones last."""
    ranked = sorted(trials, key=lambda trial: 1 if trial.accuracy is None else -trial.accuracy)
    rows = [
        [t.number, t.accuracy, round(t.seconds, 1), *map(t.values.get, names), t.error or None]
        for t in ranked
    ]
    return pd.DataFrame(rows, None, ["trial", "accuracy", "seconds", *names, "error"], object)


def format_table(frame: pd.DataFrame) -> str:
    def cell(name: str, value: Any) -> str:
        if value is None:
            return "" if name == "error" else "-"
        if name == "accuracy":
            return f"{value:.2%}"
        rounded = isinstance(value, float) and name != "seconds"
        return f"{value:.4g}" if rounded else terminal_safe(str(value))

    names = [name for name in frame if name != "error" or frame[name].notna().any()]
    columns = [[name, *(cell(name, value) for value in frame[name])] for name in names]
    padded = [[text.ljust(max(map(len, column))) for text in column] for column in columns]
    return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))
