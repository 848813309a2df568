"""All that a model's folder holds, read into memory without TensorFlow."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tf_nli.encoders import Source
from tf_nli.errors import UserError
from tf_nli.models.changes import Arrays
from tf_nli.models.manifest import CHANGES, ENCODER, HEAD, Manifest, damaged, read_manifest
from tf_nli.models.reading import Reading, read_reading


@dataclass(frozen=True)
class Saved:
    folder: Path
    manifest: Manifest
    source: Source
    changes: Arrays
    head: Arrays
    reading: Reading

    @property
    def changes_digest(self) -> str:
        return self.manifest.checksums.get(CHANGES, "")


@contextmanager
def misfits_explained(folder: Path) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(folder, f"its weights do not fit its manifest: {error!r}") from error


def read_saved(folder: Path) -> Saved:
    def arrays(name: str) -> Arrays:
        with np.load(folder / name, allow_pickle=False) as file:
            return dict(file)

    manifest = read_manifest(folder)
    with misfits_explained(folder):
        source = Source(**manifest.encoder)
        if source.local:
            source = replace(source, name=str((folder / ENCODER).resolve()))
        changes = arrays(CHANGES) if CHANGES in manifest.checksums else {}
        reading = read_reading(manifest.reading, folder)
        return Saved(folder, manifest, source, changes, arrays(HEAD), reading)
