"""Finding a Hugging Face checkpoint on disk, downloading it the first time, and checking it."""

import contextlib
import hashlib
import logging
import re
from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.files import atomic_file, cache_dir, sha256

logger = logging.getLogger(__name__)

WEIGHTS = "model.safetensors"
CONFIG = "config.json"
MODULES = "modules.json"
OPTIONAL = (
    "config_sentence_transformers.json",
    MODULES,
    "sentence_bert_config.json",
    "sentencepiece.bpe.model",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
)
FILES = (WEIGHTS, CONFIG, *OPTIONAL, f"*Pooling/{CONFIG}")


def _note(*key: object) -> Path:
    """A small file in which we remember one fact between runs."""
    return cache_dir() / "encoders" / hashlib.sha256(repr(key).encode()).hexdigest()


def _recall(note: Path) -> str:
    return note.read_text("utf-8") if note.is_file() else ""


def _remember(note: Path, text: str) -> None:
    with contextlib.suppress(OSError):  # A read-only cache only costs time.
        note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic_file(note) as temporary:
            temporary.write_text(text, "utf-8")


def checksum(path: Path) -> str:
    """The file's SHA-256, which is computed again only when the file changes."""
    status = path.stat()
    note = _note(str(path.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    digest = _recall(note)
    if not digest:
        digest = sha256(path)
        _remember(note, digest)
    return digest


def fetch(name: str, revision: str | None = None) -> Path:
    """The checkpoint's folder. Once it has been downloaded, the network is never asked again."""
    folder = _known(name, revision) or _download(name, revision)
    # A snapshot's folder is named after its commit. The first one also answers to the bare name.
    for asked in {revision, folder.name, None}:
        if not _known(name, asked):
            _remember(_note(name, asked), str(folder))
    return folder


def _known(name: str, revision: str | None) -> Path | None:
    folder = _recall(_note(name, revision))
    return Path(folder) if folder and (Path(folder) / WEIGHTS).is_file() else None


def _download(name: str, revision: str | None) -> Path:
    # Before the level is set below, since this import sets it too.
    from huggingface_hub import errors

    logger.info("Fetching the encoder %s (first run only)", name)
    client = logging.getLogger("huggingface_hub")
    level = client.level
    client.setLevel(logging.ERROR)  # Without a network, it reports every retry.
    try:
        return _download_files(name, revision)
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise UserError(
            f"the encoder {name!r} is neither a folder nor a public Hugging Face model; "
            "check the name, or set HF_TOKEN for a private one"
        ) from error
    except Exception as error:  # The HTTP client, and so its exceptions, vary between versions.
        if folder := _cached(name, revision):
            return folder
        if revision and _is_absent(error):
            # A mirror may keep only the main branch. The checksum still pins the weights.
            return _download(name, None)
        reason = getattr(error, "strerror", None) or "huggingface.co cannot be reached or lacks it"
        raise UserError(
            f"cannot download the encoder {name} ({reason}); the first run needs a network, "
            "or HF_HOME set to a copy of another machine's Hugging Face cache"
        ) from error
    finally:
        client.setLevel(level)


def _download_files(name: str, revision: str | None) -> Path:
    """Asks for each file by its name, since a mirror may not list a repository."""
    from huggingface_hub import hf_hub_download

    def download_if_present(file: str) -> None:
        try:
            hf_hub_download(name, file, revision=revision)
        except Exception as error:
            if not _is_absent(error):
                raise

    folder = Path(hf_hub_download(name, CONFIG, revision=revision)).parent
    for file in OPTIONAL:
        download_if_present(file)
    if (folder / MODULES).is_file():
        for pooling in re.findall(r'"(\w*Pooling)"', (folder / MODULES).read_text("utf-8")):
            download_if_present(f"{pooling}/{CONFIG}")
    download_if_present(WEIGHTS)  # Last, so that a folder with weights is whole.
    return folder


def _is_absent(error: BaseException) -> bool:
    """Whether the server said that it has no such file, which a lost connection does not show."""
    responses = (getattr(link, "response", None) for link in (error, error.__cause__))
    return any(getattr(response, "status_code", None) in (403, 404) for response in responses)


def _cached(name: str, revision: str | None) -> Path | None:
    """The newest snapshot in Hugging Face's cache. It finds no name that it fetched by commit."""
    from huggingface_hub import constants

    snapshots = Path(constants.HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "snapshots")
    found = [path for path in snapshots.glob(f"{revision or '*'}/{WEIGHTS}") if path.is_file()]
    return max(found, key=lambda path: path.stat().st_mtime).parent if found else None
