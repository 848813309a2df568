"""The passages of every training source, found by the hashes under which they are labelled."""

import hashlib
import json
from pathlib import Path

from recipes.data_files import sentences, table
from recipes.held_back import text_key

# The files, and their column of text. A passage belongs to the first that has it.
FILES = {
    "reviews/*": "text",
    "feedback/*_train": "text",
    "opinions/*_train": "text",
    "parallel/*_train": "it",
    "nli/*_train": "premise",
}
LONGEST = 240


def passage_hash(text: str) -> str:
    return hashlib.sha256(text_key(text).encode()).hexdigest()[:12]


def real_passages(data: Path, cache: Path) -> dict[str, tuple[str, str]]:
    """Each passage's source and text, by its hash."""
    kept = cache / "passages.json"
    if not kept.exists():
        found: dict[str, tuple[str, str]] = {}
        for pattern, name in FILES.items():
            for path in sorted(data.glob(f"{pattern}.tsv.gz")):
                source, frame = path.name.split(".")[0].removesuffix("_train"), table(path)
                domains = frame.get("domain", [source] * len(frame))
                for text, domain in dict(zip(frame[name], domains, strict=True)).items():
                    for passage in sentences(text) if source != "telecom_it" else ():
                        if len(passage) <= LONGEST:
                            found.setdefault(passage_hash(passage), (domain, passage))
        cache.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(found))
    return json.loads(kept.read_text())
