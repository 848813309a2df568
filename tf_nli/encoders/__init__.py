"""Text to vector. `load_encoder` is the one way in, and `KINDS` the registry."""

import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tf_nli.encoders.source import Source
from tf_nli.errors import UserError

if TYPE_CHECKING:
    from tf_nli.encoders.base import TextEncoder

SHORT_NAMES = {
    "minilm": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "sbert": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
    "tfh": "https://tfhub.dev/google/universal-sentence-encoder-multilingual-large/3",
}
COMPOSED = "composed"  # The kind of every name in `designs.py`.
# A kind's module is imported only when that kind is used.
KINDS = {
    "sentence-bert": ("sentence_bert", "SentenceBert"),
    "hub": ("hub", "HubEncoder"),
    COMPOSED: ("composed", "Composed"),
}


def find_source(name: str | Path, options: Mapping[str, Any] | None = None) -> Source:
    """What a short name, a folder, a Hub handle or a Hugging Face name stands for."""
    from tf_nli.encoders.designs import DESIGNS

    options = dict(options or {})
    # A checkpoint in a folder of that name wins. Any other folder may be this run's own output.
    marks = ("config.json", "saved_model.pb")
    if name in DESIGNS and not any(Path(name, mark).is_file() for mark in marks):
        return Source(COMPOSED, str(name), options=options)
    name = SHORT_NAMES.get(name, name) if isinstance(name, str) else str(name)
    if "://" in name:
        return Source("hub", name, options=options)
    folder = Path(name).expanduser()
    if folder.is_dir():
        kind = "hub" if (folder / "saved_model.pb").is_file() else "sentence-bert"
        return Source(kind, str(folder.resolve()), local=True, options=options)
    if folder.is_absolute() or name.startswith(".") or folder.exists():
        raise UserError(f"the encoder {name} is not a folder; check the path")
    return Source("sentence-bert", name, options=options)


def is_untrained(source: Source) -> bool:
    """Whether the encoder starts with random weights, and so is no use frozen."""
    from tf_nli.encoders.designs import starts_random

    named = source.kind == COMPOSED and not source.local
    return named and starts_random(source.name, source.options)


def load_encoder(source: Source, dtype: str | None = None) -> "TextEncoder":
    if source.kind not in KINDS:
        raise UserError(f"this release has no encoder of the kind {source.kind!r}; upgrade tf-nli")
    module, name = KINDS[source.kind]
    kind: type[TextEncoder] = getattr(importlib.import_module(f"{__name__}.{module}"), name)
    return kind.load(source, dtype)
