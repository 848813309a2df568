"""Saving and loading a model's folder."""

import tempfile
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.encoders import Source, TextEncoder, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.errors import UserError
from tf_nli.files import sha256
from tf_nli.heads import Head
from tf_nli.layers.naming import named_weights
from tf_nli.models.changes import apply_changes, changes
from tf_nli.models.manifest import (
    CHANGES,
    ENCODER,
    HEAD,
    Manifest,
    check_free,
    damaged,
    read_manifest,
)


def save_model(
    encoder: TextEncoder,
    head: Head,
    folder: Path,
    about: dict[str, Any] | None = None,
    step: float | None = None,
) -> None:
    """Exact, unless `step` compresses the encoder's changes. The manifest is written last."""
    check_free(folder)
    files = {
        HEAD: {name: weight.numpy() for name, weight in named_weights(head).items()},
        CHANGES: changes(encoder, step),
    }
    if not all(np.isfinite(a).all() for arrays in files.values() for a in arrays.values()):
        raise UserError("the model has weights that are not finite; train at a lower rate")
    source = encoder.source
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".saving-") as name:
        staging, checksums = Path(name), {}
        for file, arrays in files.items():
            if arrays or file == HEAD:
                write: Any = np.savez_compressed if step else np.savez
                write(staging / file, **arrays)
                checksums[file] = sha256(staging / file)
        if source.local:  # The original may be moved or deleted.
            encoder.copy_source(staging / ENCODER)
            source = replace(source, name=ENCODER)
        for path in list(staging.iterdir()):
            path.rename(folder / path.name)
    description = {"kind": head.kind, "options": asdict(head.options)}
    Manifest(asdict(source), description, checksums, about or {}).write(folder)


def load_model(folder: Path, dtype: str | None = None) -> tuple[Runner, Head]:
    manifest = read_manifest(folder)
    try:
        source = Source(**manifest.encoder)
        if source.local:
            source = replace(source, name=str((folder / ENCODER).resolve()))
        encoder = load_encoder(source, dtype)
        if CHANGES in manifest.checksums:
            with np.load(folder / CHANGES, allow_pickle=False) as arrays:
                apply_changes(encoder, arrays)
        head = Head(manifest.head["kind"], encoder.dimension, manifest.head["options"])
        with np.load(folder / HEAD, allow_pickle=False) as arrays:
            weights = named_weights(head)
            for name in weights.keys() | arrays.keys():
                weights[name].assign(arrays[name])
    except UserError:
        raise
    except (KeyError, TypeError, ValueError) as error:
        raise damaged(folder, f"its weights do not fit its manifest: {error!r}") from error
    return Runner(encoder, manifest.checksums.get(CHANGES, "")), head
