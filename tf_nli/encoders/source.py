"""What tells one encoder from another, stated without TensorFlow."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from tf_nli.errors import UserError


@dataclass(frozen=True)
class Source:
    """Where an encoder's pretrained weights come from, and the options that it was given.

    `name` is a published name, or the absolute path of a folder if `local`. A loader fills in
    `revision` and `sha256` when they are empty, and refuses other weights when they are not.
    """

    kind: str
    name: str
    local: bool = False
    revision: str | None = None
    sha256: str | None = None
    options: dict[str, Any] = field(default_factory=dict)


def fingerprint(identity: Any, precision: str, changes: str) -> str:
    """A digest of all that shapes a vector. Indexes are kept under it."""
    facts = json.dumps([identity, precision, changes], sort_keys=True)
    return hashlib.sha256(facts.encode()).hexdigest()


def no_clauses(source: Source) -> UserError:
    return UserError(
        f"the encoder {source.name} gives no vectors for clauses; use a Sentence-BERT encoder with "
        "mean pooling"
    )
