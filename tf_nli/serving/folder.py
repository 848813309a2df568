"""The folder that TF Serving watches: numbered versions, and the server's settings beside them."""

import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Callable
from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.files import atomic_file
from tf_nli.models.manifest import MANIFEST

IMAGE = "tensorflow/serving:2.20.0"
BATCHING = "batching.config"

_MODELS = """model_config_list {{
  config {{
    name: "{name}"
    base_path: "/models/{name}"
    model_platform: "tensorflow"
    # The highest version is served. To roll back, name one:
    # model_version_policy {{ specific {{ versions: 1 }} }}
  }}
}}
"""
_COMPOSE = """services:
  tf-serving:
    image: {image}
    platform: linux/amd64  # The image has no other, so an ARM machine emulates it.
    command:
      - --rest_api_timeout_in_ms=300000  # The server's own 30 s cuts a large request short.
      - --model_config_file=/models/{name}/models.config
      - --model_config_file_poll_wait_seconds=10
{flags}    ports:  # The server has no authentication, so only this machine may reach it.
      - "127.0.0.1:8500:8500"  # gRPC
      - "127.0.0.1:8501:8501"  # REST
    volumes:
      - .:/models/{name}:ro
"""
_BATCHING_FLAGS = """      - --enable_batching=true
      - --batching_parameters_file=/models/{name}/batching.config
"""
_BATCHING = """max_batch_size { value: 256 }
batch_timeout_micros { value: 2000 }
max_enqueued_batches { value: 100 }
num_batch_threads { value: 2 }
"""


def model_name(folder: Path) -> str:
    """The name in a request's URL."""
    return re.sub(r"[^A-Za-z0-9_-]+", "_", folder.resolve().name).strip("_") or "model"


def versions(folder: Path) -> list[int]:
    return [int(path.name) for path in folder.glob("*") if re.fullmatch("[0-9]+", path.name)]


def check_folder(folder: Path, batching: bool) -> None:
    """Raises now what would stop the export, or make the server give wrong answers."""
    if (folder / "saved_model.pb").exists():
        raise UserError(f"{folder} is one version of a model; name the folder that holds versions")
    if (folder / MANIFEST).exists():
        raise UserError(f"{folder} holds a trained model; export to a folder of its own")
    batches = (folder / BATCHING).exists()
    if batches != batching and (batches or versions(folder) or (folder / "compose.yaml").exists()):
        raise UserError(
            f"{folder} is served {'with' if batches else 'without'} batching, which applies to "
            f"every version; {'add' if batches else 'leave out'} --batching, or use another folder"
        )
    try:
        tempfile.TemporaryFile(dir=next(p for p in (folder, *folder.parents) if p.exists())).close()
    except OSError as error:
        raise UserError(f"cannot write in {folder} ({error.strerror}); choose another") from error


def add_version(folder: Path, write: Callable[[Path], None], batching: bool) -> Path:
    """Has `write` fill a folder that the server ignores, which then gets the next number."""
    staging = folder / f".exporting-{uuid.uuid4().hex[:8]}"
    staging.mkdir(parents=True)
    try:
        write(staging)
        for path in filter(Path.is_file, staging.rglob("*")):
            with path.open("r+b") as file:
                os.fsync(file.fileno())
        _write_settings(folder, batching)
        while True:
            version = folder / str(max(versions(folder), default=0) + 1)
            try:
                return staging.rename(version)  # This never replaces a folder that has files.
            except OSError:
                if not version.exists():  # Otherwise another export has just taken the number.
                    raise
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _write_settings(folder: Path, batching: bool) -> None:
    """Those that exist may have been edited, as for a rollback, so they stay."""
    name = model_name(folder)
    flags = _BATCHING_FLAGS.format(name=name) if batching else ""
    files = {BATCHING: _BATCHING} if batching else {}
    files["models.config"] = _MODELS.format(name=name)
    files["compose.yaml"] = _COMPOSE.format(name=name, image=IMAGE, flags=flags)
    for file, content in files.items():
        if not (folder / file).exists():
            with atomic_file(folder / file) as temporary:
                temporary.write_text(content, "utf-8")
