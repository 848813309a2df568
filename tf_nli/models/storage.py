"""Saving and loading a model's folder."""

import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.encoders import load_encoder
from tf_nli.encoders.base import TextEncoder
from tf_nli.encoders.runner import Runner
from tf_nli.errors import UserError
from tf_nli.files import sha256
from tf_nli.heads import Head
from tf_nli.layers.naming import named_weights
from tf_nli.models.changes import apply_changes, changes
from tf_nli.models.manifest import CHANGES, ENCODER, HEAD, Manifest, check_free
from tf_nli.models.reading import NGRAMS, Reading
from tf_nli.models.saved import Saved, misfits_explained, read_saved


def save_model(
    encoder: TextEncoder,
    head: Head,
    folder: Path,
    about: dict[str, Any] | None = None,
    step: float | None = None,
    reading: Reading | None = None,
) -> None:
    """Exact, unless `step` compresses the encoder's changes. The manifest is written last."""
    check_free(folder)
    files = {
        HEAD: {name: weight.numpy() for name, weight in named_weights(head).items()},
        CHANGES: changes(encoder, step),
    }
    settings = reading.settings() if reading else {}
    if reading and reading.ngrams:
        files[NGRAMS] = asdict(reading.ngrams)
    if not all(np.isfinite(a).all() for arrays in files.values() for a in arrays.values()):
        raise UserError("the model has weights that are not finite; train at a lower rate")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".saving-") as name:
        staging, checksums = Path(name), {}
        for file, arrays in files.items():
            if arrays or file == HEAD:
                write: Any = np.savez_compressed if step else np.savez
                write(staging / file, **arrays)
                checksums[file] = sha256(staging / file)
        source = encoder.store(staging / ENCODER)
        for path in list(staging.iterdir()):
            path.rename(folder / path.name)
    description = {"kind": head.kind, "options": asdict(head.options)}
    Manifest(asdict(source), description, checksums, about or {}, settings).write(folder)


def load_model(folder: Path, dtype: str | None = None) -> tuple[Runner, Head]:
    return restore(read_saved(folder), dtype=dtype)


def restore(
    saved: Saved, encoder: TextEncoder | None = None, dtype: str | None = None
) -> tuple[Runner, Head]:
    """The Keras encoder and head. An `encoder` that is given must hold its pretrained weights."""
    with misfits_explained(saved.folder):
        encoder = encoder or load_encoder(saved.source, dtype)
        apply_changes(encoder, saved.changes())
        described = saved.manifest.head
        head = Head(described["kind"], encoder.dimension, described["options"])
        head_weights = named_weights(head)
        for name in head_weights.keys() | saved.head.keys():
            head_weights[name].assign(saved.head[name])
    return Runner(encoder, saved.changes_digest), head
