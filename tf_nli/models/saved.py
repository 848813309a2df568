"""All that a model's folder holds, read into memory without TensorFlow."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from io import BytesIO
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
    head: Arrays
    reading: Reading
    changes_file: bytes | None

    def changes(self) -> Arrays:
        """Inflated on demand, since an encoder that has been converted does without."""
        return {} if self.changes_file is None else _arrays(self.changes_file)

    def changed_names(self) -> list[str]:
        return [] if self.changes_file is None else list(np.load(BytesIO(self.changes_file)))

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


def _arrays(content: bytes) -> Arrays:
    return dict(np.load(BytesIO(content), allow_pickle=False))


def read_saved(folder: Path) -> Saved:
    manifest = read_manifest(folder)
    with misfits_explained(folder):
        source = Source(**manifest.encoder)
        if source.local:
            source = replace(source, name=str((folder / ENCODER).resolve()))
        changes = (folder / CHANGES).read_bytes() if CHANGES in manifest.checksums else None
        head, reading = (
            _arrays((folder / HEAD).read_bytes()),
            read_reading(manifest.reading, folder),
        )
        return Saved(folder, manifest, source, head, reading, changes)
