"""Exporting an encoder for TF Hub, as a folder or as the archive that a web server hosts."""

import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tf_nli.encoders import COMPOSED, find_source, load_encoder
from tf_nli.errors import UserError
from tf_nli.files import atomic_file, atomic_folder
from tf_nli.models.manifest import read_manifest
from tf_nli.presets import DEFAULT, model_folder

if TYPE_CHECKING:
    from tf_nli.encoders.base import TextEncoder

_ARCHIVES = (".tar.gz", ".tgz")


def export_hub(
    output: str | Path,
    *,
    encoder: str | Path | None = None,
    model: str | Path | None = None,
    encoder_options: Mapping[str, Any] | None = None,
) -> Path:
    """Writes a Sentence-BERT or trained encoder as a reusable SavedModel, and returns its path.

    Args:
        output: A new or empty folder, or a new .tar.gz file.
        encoder: A pretrained encoder: minilm, sbert, a Hugging Face name or a folder.
        model: Instead, a preset or a saved model's folder, whose encoder is written as trained.
            With neither, the default preset.
        encoder_options: For `encoder`, such as {"max_length": 64}.

    >>> export_hub("mine.tar.gz", model="my_model")  # doctest: +SKIP
    """
    if encoder is not None and model is not None:
        raise UserError("got both an encoder and a model to export; name one of them")
    if encoder is None and encoder_options:
        raise UserError("encoder_options go with an encoder; a model keeps its own")
    archive = Path(output).name.lower().endswith(_ARCHIVES)
    path = Path(output).expanduser().resolve()
    _check_free(path, archive)
    if encoder is None:
        loaded = _trained(DEFAULT if model is None else model)
    else:
        loaded = _pretrained(encoder, encoder_options)

    from tf_nli.serving.reusable import write_reusable

    path.parent.mkdir(parents=True, exist_ok=True)
    if archive:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".exporting-") as staging:
            write_reusable(loaded, Path(staging))
            with atomic_file(path) as temporary:
                pack(Path(staging), temporary)
    else:
        with atomic_folder(path) as temporary:
            write_reusable(loaded, temporary)
    return path


def pack(folder: Path, archive: Path) -> None:
    """Hub's layout: the SavedModel's files at the top of a gzipped tar."""

    def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
        member.uid = member.gid = 0
        member.uname = member.gname = ""
        return member

    # Weights hardly compress, so higher levels only take longer. The open file and the name keep
    # a temporary name out of the gzip header.
    with (
        archive.open("wb") as file,
        tarfile.open("model.tar.gz", "w:gz", file, compresslevel=1) as tar,
    ):
        for path in sorted(folder.iterdir()):
            tar.add(path, path.name, filter=anonymous)


def _check_free(path: Path, archive: bool) -> None:
    if path.exists() and (archive or not path.is_dir() or any(path.iterdir())):
        raise UserError(f"{path} already exists; delete it or choose another name")
    if not next(parent for parent in path.parents if parent.exists()).is_dir():
        raise UserError(f"{path} would be inside a file; choose another name")


def _check_kind(kind: object, name: object) -> None:
    if kind not in ("sentence-bert", COMPOSED):
        reason = "is in Hub's format already" if kind == "hub" else f"is of the kind {kind!r}"
        raise UserError(f"the encoder {name} {reason}; choose a Sentence-BERT one, such as minilm")


def _trained(model: str | Path) -> "TextEncoder":
    folder = model_folder(model)
    _check_kind(read_manifest(folder).encoder.get("kind"), f"of {model}")

    from tf_nli.models.storage import load_model

    return load_model(folder, "float32")[0].encoder


def _pretrained(name: str | Path, options: Mapping[str, Any] | None) -> "TextEncoder":
    source = find_source(name, options)
    _check_kind(source.kind, name)  # Before a download.
    if source.kind == COMPOSED:
        raise UserError(f"the encoder {name} is not pretrained; train it, and export that model")
    return load_encoder(source, "float32")
