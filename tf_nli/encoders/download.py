"""Finding a Hugging Face checkpoint on disk, downloading it the first time, and checking it."""

import contextlib
import hashlib
import logging
from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.files import atomic_file, cache_dir, sha256

logger = logging.getLogger(__name__)

WEIGHTS = "model.safetensors"
FILES = (
    WEIGHTS,
    "config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "sentence_bert_config.json",
    "*Pooling/config.json",
    "sentencepiece.bpe.model",
    "tokenizer.json",
    "tokenizer_config.json",
    "vocab.txt",
)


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
    known = _recall(_note(name, revision))
    if known and (Path(known) / WEIGHTS).is_file():
        return Path(known)
    folder = _download(name, revision)
    for asked in {revision, folder.name}:  # A snapshot's folder is named after its commit.
        _remember(_note(name, asked), str(folder))
    return folder


def _download(name: str, revision: str | None) -> Path:
    # Before the level is set below, since this import sets it too.
    from huggingface_hub import errors, snapshot_download

    logger.info("Fetching the encoder %s (first run only)", name)
    client = logging.getLogger("huggingface_hub")
    level = client.level
    client.setLevel(logging.ERROR)  # Without a network, it reports every retry.
    try:
        return Path(snapshot_download(name, revision=revision, allow_patterns=list(FILES)))
    except (errors.HFValidationError, errors.RepositoryNotFoundError) as error:
        raise UserError(
            f"the encoder {name!r} is neither a folder nor a public Hugging Face model; "
            "check the name, or set HF_TOKEN for a private one"
        ) from error
    except Exception as error:  # The HTTP client, and so its exceptions, vary between versions.
        if revision and isinstance(error, errors.HfHubHTTPError):
            # A mirror may keep only the main branch. The checksum still pins the weights.
            return _download(name, None)
        reason = getattr(error, "strerror", None) or "huggingface.co cannot be reached or lacks it"
        raise UserError(
            f"cannot download the encoder {name} ({reason}); the first run needs a network, "
            "or HF_HOME set to a copy of another machine's Hugging Face cache"
        ) from error
    finally:
        client.setLevel(level)
