"""Finding a TF Hub model on disk, downloading it the first time, and checking it."""

import hashlib
import importlib
import logging
import os
import socket
import sys
import threading
import urllib.error
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from tf_nli.encoders.download import checksum
from tf_nli.encoders.source import Source
from tf_nli.errors import UserError
from tf_nli.files import cache_dir

logger = logging.getLogger(__name__)

GRAPH = "saved_model.pb"
TIMEOUT = 60.0  # Seconds of silence from the host.
_PARTS = (GRAPH, "tfhub_module.pb", "variables/**/*", "assets/**/*")
_process_settings = threading.Lock()


def refuse(source: Source, reason: str) -> NoReturn:
    raise UserError(f"cannot use the encoder {source.name}: {reason}")


def remedy(source: Source, folder: Path) -> str:
    return "restore it" if source.local else f"delete {folder} to download it again"


@contextmanager
def _pkg_resources_lent() -> Iterator[None]:
    """tensorflow_hub wants one function of pkg_resources, which setuptools no longer has."""
    if "pkg_resources" in sys.modules:
        yield
        return
    from packaging.version import parse

    stand_in = sys.modules["pkg_resources"] = ModuleType("pkg_resources")
    vars(stand_in)["parse_version"] = parse
    try:
        yield
    finally:
        del sys.modules["pkg_resources"]


def tensorflow_hub() -> ModuleType:
    with _process_settings, _pkg_resources_lent(), warnings.catch_warnings(action="ignore"):
        try:
            return importlib.import_module("tensorflow_hub")
        except ImportError as error:
            raise UserError(
                f"TF Hub encoders need tensorflow-hub, which cannot be imported ({error}); "
                "run: pip install tensorflow-hub"
            ) from error


@contextmanager
def _downloading_into(cache: Path) -> Iterator[None]:
    """tensorflow_hub takes these only from the whole process, so they are put back afterwards."""
    settings = {"TFHUB_CACHE_DIR": str(cache), "TFHUB_MODEL_LOAD_FORMAT": "COMPRESSED"}
    with _process_settings:
        before, timeout = {key: os.environ.get(key) for key in settings}, socket.getdefaulttimeout()
        os.environ.update(settings)
        socket.setdefaulttimeout(timeout or TIMEOUT)
        try:
            yield
        finally:
            socket.setdefaulttimeout(timeout)
            for key, value in before.items():
                if value is None:
                    del os.environ[key]
                else:
                    os.environ[key] = value


def _fetch(source: Source) -> Path:
    """Once the model has been downloaded, the network is never asked again."""
    url, cache = source.name, os.environ.get("TFHUB_CACHE_DIR") or str(cache_dir() / "hub")
    if not url.startswith(("http://", "https://")):
        refuse(source, "only http and https are downloaded; copy it to a folder and name that")
    if "://" in cache:
        refuse(source, f"TFHUB_CACHE_DIR is {cache}; set it to a local folder, or unset it")
    # tensorflow_hub's own name for the folder, so that the two share a cache.
    name = hashlib.sha1(url.encode(), usedforsecurity=False).hexdigest()
    folder = Path(cache).expanduser().absolute() / name
    if (folder / GRAPH).is_file():
        return folder
    hub = tensorflow_hub()
    logger.info("Fetching the encoder %s (first run only)", url)
    if (lock := folder.with_suffix(".lock")).exists():
        logger.warning("Waiting for another download of it; if none is running, delete %s", lock)
    try:
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _downloading_into(folder.parent):
            return Path(hub.resolve(url))
    except Exception as error:  # From urllib, http, ssl, tarfile, zlib or TensorFlow's files.
        raise UserError(f"cannot download the encoder {url} {_explain(error)}") from error


def _explain(error: Exception) -> str:
    if isinstance(error, urllib.error.HTTPError):
        return f"(the server answered {error.code}); check the address"
    if isinstance(error, urllib.error.URLError | ConnectionError | TimeoutError):
        reason = getattr(error, "reason", error)
        return (
            f"({getattr(reason, 'strerror', None) or reason}); the first run needs to reach that "
            "host, or TFHUB_CACHE_DIR set to a copy of another machine's cache"
        )
    if "valid module" in str(error):
        return "(the answer is not a whole tar archive); check the address, or try again"
    return f"({first_line(error)}); check the address, and that the cache can be written to"


def first_line(error: Exception) -> str:
    """TensorFlow's messages run to pages."""
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__


def model_files(folder: Path) -> list[str]:
    """The files that TensorFlow reads, relative to the folder, in one order on every system."""
    paths = (path for pattern in _PARTS for path in folder.glob(pattern))
    return sorted(
        path.relative_to(folder).as_posix()
        for path in paths
        if path.is_file() and not path.name.startswith(".")  # Such as .DS_Store.
    )


def locate(source: Source) -> tuple[Path, str]:
    """The SavedModel's folder and its checksum, which is the source's if that has one."""
    folder = Path(source.name) if source.local else _fetch(source)
    if not (folder / GRAPH).is_file():
        refuse(source, f"there is no {GRAPH} directly in {folder}; {remedy(source, folder)}")
    listing = "".join(f"{checksum(folder / name)} {name}\n" for name in model_files(folder))
    digest = hashlib.sha256(listing.encode()).hexdigest()
    if source.sha256 not in (None, digest):
        refuse(
            source,
            "its files are not those that the model was trained with (their checksum differs); "
            + remedy(source, folder),
        )
    return folder, digest
