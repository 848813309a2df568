"""Copies of the presets that a run began from, so that it can go on after an upgrade."""

import hashlib
import json
import shlex
import shutil
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.files import atomic_folder
from tf_nli.models.manifest import read_manifest
from tf_nli.presets import PRESETS, model_folder
from tf_nli.training.settings import Settings

KEPT = "kept-presets"
# Release 0.1.0 stored neither copies nor digests. Its runs began from these.
_DIGESTS_OF_0_1 = {
    "reviews": "f31e9d7d34eebbd4",
    "fast": "b146e82398ff416b",
    "nli": "89870d71736b2654",
}


class KeptPresets:
    """The presets among `models`, for the checkpoint or journal at `state`.

    Copies count only while that file exists: a run that starts afresh takes today's presets.
    """

    def __init__(self, state: Path, models: Iterable[str | None]) -> None:
        self._state, self._folder = state, state.parent / KEPT
        self._sources = {name: model_folder(name) for name in models if name and name in PRESETS}
        for name in self._sources:
            if state.exists() and (self._folder / name).is_dir():
                self._sources[name] = self._folder / name
        self.digests = {name: _digest(folder) for name, folder in self._sources.items()}

    def locate(self, model: str) -> str:
        """What to load for this name."""
        return str(self._sources.get(model, model))

    def located(self, settings: Settings) -> Settings:
        return replace(settings, model=settings.model and self.locate(settings.model))

    def keep(self) -> None:
        """Call before the state is written."""
        for name, source in self._sources.items():
            if source != (copy := self._folder / name):
                shutil.rmtree(copy, ignore_errors=True)
                with atomic_folder(copy) as staging:
                    # Not their modes, since an installation may be read-only.
                    for path in filter(Path.is_file, source.rglob("*")):
                        target = staging / path.relative_to(source)
                        target.parent.mkdir(parents=True, exist_ok=True)
                        shutil.copyfile(path, target)
                self._sources[name] = copy

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def check(self, began: Mapping[str, str] | None) -> None:
        """Refuses to go on with other weights than those whose digests the state recorded."""
        for name, digest in self.digests.items():
            expected = (began or _DIGESTS_OF_0_1).get(name, digest)
            if digest == expected:
                continue
            release, command = "the release that began it", ""
            if expected == _DIGESTS_OF_0_1.get(name):
                release = "tf-nli 0.1.0"
                command = (
                    f" (in a clone: git archive --prefix={KEPT}/{name}/ 1a8970d:tf_nli/presets/"
                    f"{name} | tar -x -C {shlex.quote(str(self._state.parent.resolve()))})"
                )
            raise UserError(
                f"{self._state} began from another version of the preset {name}; to go on, copy "
                f"the folder tf_nli/presets/{name} of {release} to {self._folder / name}{command} "
                "and repeat the command, or choose another folder to start again"
            )


def _digest(folder: Path) -> str:
    checksums = json.dumps(read_manifest(folder).checksums, sort_keys=True)
    return hashlib.sha256(checksums.encode()).hexdigest()[:16]
