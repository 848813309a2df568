"""A saved model's model.json, which can be read and checked without TensorFlow."""

import json
import shlex
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from tf_nli.classes import CLASSES
from tf_nli.errors import UserError
from tf_nli.files import atomic_file, sha256
from tf_nli.models.reading import NGRAMS

FORMAT_VERSION = 2  # Version 1 has no `reading`, and a model without one is still written as that.
MANIFEST, HEAD, CHANGES, ENCODER = "model.json", "head.npz", "encoder.npz", "encoder"
# What `about.head` says after training without pairs. Saved models hold these very words.
UNFITTED = "the plain cosine with unfitted thresholds, which shows similarity and not entailment"
STALE = "the one that it started with, fitted to the vectors as they were before this run"


@dataclass(frozen=True)
class Manifest:
    encoder: dict[str, Any]
    head: dict[str, Any]
    checksums: dict[str, str]
    about: dict[str, Any]  # Free-form: how the model was made.
    reading: dict[str, Any] = field(default_factory=dict)

    def write(self, folder: Path) -> None:
        content = {"format_version": FORMAT_VERSION, "classes": CLASSES, **asdict(self)}
        if not self.reading:
            content["format_version"] = 1
            del content["reading"]
        with atomic_file(folder / MANIFEST) as temporary:
            temporary.write_text(json.dumps(content, indent=2) + "\n", "utf-8")


def head_warning(about: dict[str, Any], folder: Path) -> str | None:
    """For a model whose head was not fitted to its encoder."""
    if about.get("head") not in (UNFITTED, STALE):
        return None
    return (
        f"the model in {folder} was trained without pairs, so its head is {about['head']}; to fit "
        f"one, run: tf-nli train PAIRS --model {shlex.quote(str(folder))} --head dense -o DIR"
    )


def damaged(folder: Path, reason: object) -> UserError:
    return UserError(
        f"the model in {folder} is damaged ({reason}); restore it, or reinstall tf-nli for a preset"
    )


def read_manifest(folder: Path) -> Manifest:
    """Also verifies the files that it lists."""
    try:
        content = json.loads((folder / MANIFEST).read_text("utf-8-sig"))
        if content["format_version"] > FORMAT_VERSION:
            raise UserError(
                f"the model in {folder} has format version {content['format_version']}, and this "
                f"release reads up to {FORMAT_VERSION}; upgrade tf-nli"
            )
        if tuple(content["classes"]) != CLASSES:
            raise damaged(folder, f"its classes are {content['classes']}")
        parts = (dict(content[key]) for key in ("encoder", "head", "checksums", "about"))
        manifest = Manifest(*parts, reading=dict(content.get("reading", {})))  # type: ignore[misc]
        for name in (HEAD, CHANGES, NGRAMS):
            needed = name == HEAD or name in manifest.checksums
            if needed and sha256(folder / name) != manifest.checksums[name]:
                raise damaged(folder, f"{name} does not match its checksum")
    except UserError:
        raise
    except FileNotFoundError as error:
        raise damaged(folder, f"{Path(error.filename).name} is missing") from error
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be read: {error!r}") from error
    return manifest


def check_free(folder: Path) -> None:
    """Refuses a folder in which saving would destroy something, or fail."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file; a model is saved to a folder")
    if (folder / MANIFEST).exists():
        raise UserError(f"{folder} already holds a model; delete it or choose another folder")
    for name in (HEAD, CHANGES, ENCODER):
        if (folder / name).exists():
            raise UserError(f"{folder / name} is in the way; move it or choose another folder")
