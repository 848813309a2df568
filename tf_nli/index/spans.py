"""Where a column's passages are, kept beside the index, since splitting a large file is slow."""

import hashlib
import sys
import zlib
from array import array
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tf_nli.files import atomic_file
from tf_nli.index.format import SPANS_FILES
from tf_nli.passages import patterns
from tf_nli.passages.layout import Splitter
from tf_nli.progress import progress

WORTH_KEEPING = 10_000  # Rows.
MOST_FILES = 16
Numbers = NDArray[np.int32]  # Each text's count of passages, and then each passage's start and end.


def pieces(texts: Sequence[str], splitter: Splitter, folder: Path | None) -> Iterator[list[str]]:
    """What `splitter` divides each text into."""
    if folder is None or len(texts) < WORTH_KEEPING:
        numbers = _split(texts, splitter)
    else:
        path = folder / SPANS_FILES.replace("*", _digest(texts, splitter))
        kept = _read(path)
        numbers = _split(texts, splitter) if kept is None else kept
        if kept is None:
            _write(path, numbers)
    spans = zip(*(numbers[len(texts) + side :: 2].tolist() for side in (0, 1)), strict=True)
    for text, count in zip(texts, numbers[: len(texts)].tolist(), strict=True):
        yield [text[start:end] for start, end in islice(spans, count)]


def _split(texts: Sequence[str], splitter: Splitter) -> Numbers:
    counts, edges = array("i"), array("i")
    with progress(len(texts), "Splitting", "rows") as bar:
        for text in texts:
            found = splitter(text)
            counts.append(len(found))
            for span in found:
                edges.extend(span)
            bar.update()
    return np.array(counts + edges, "<i4")


def _digest(texts: Sequence[str], splitter: Splitter) -> str:
    """Of the texts and of the code that splits them."""
    digest = hashlib.sha256(np.fromiter(map(len, texts), "<i8").tobytes())
    for module in (sys.modules[splitter.__module__], patterns):
        digest.update(Path(str(module.__file__)).read_bytes())
    for start in range(0, len(texts), WORTH_KEEPING):
        digest.update("".join(texts[start : start + WORTH_KEEPING]).encode(errors="surrogatepass"))
    return digest.hexdigest()[:32]


def _seal(path: Path, content: bytes) -> bytes:
    return zlib.crc32(content, zlib.crc32(path.name.encode())).to_bytes(4, "little")


def _read(path: Path) -> Numbers | None:
    with suppress(OSError):
        content = path.read_bytes()
        if content[:4] == _seal(path, content[4:]):
            return np.frombuffer(content, "<i4", offset=4)
    return None


def _write(path: Path, numbers: Numbers) -> None:
    with suppress(OSError):  # Losing the file costs only time.
        with atomic_file(path) as temporary:
            temporary.touch(0o600)
            temporary.write_bytes(_seal(path, numbers.tobytes()) + numbers.tobytes())
        by_age = sorted(path.parent.glob(SPANS_FILES), key=lambda file: file.stat().st_mtime)
        for old in by_age[:-MOST_FILES]:
            old.unlink()
