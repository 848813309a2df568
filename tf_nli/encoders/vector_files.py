"""Reading the text files of GloVe, word2vec and fastText: on each line a word and its numbers."""

import codecs
import gzip
import logging
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tf_nli.encoders.words import split
from tf_nli.errors import UserError
from tf_nli.interfaces import Floats

logger = logging.getLogger(__name__)


def read_vectors(path: Path, most: int, lower_case: bool) -> dict[str, Floats]:
    """The first `most` words that a text can be split into. Of a word's forms, the first counts."""
    vectors: dict[str, Floats] = {}
    width = promised = seen = 0
    for number, line in _lines(path):
        fields, where = line.split(), f"{path}, line {number}"
        if not width and len(fields) == 2 and all(map(bytes.isdigit, fields)):
            promised, width = map(int, fields)  # The header of word2vec and fastText.
            continue
        if len(vectors) == most:
            logger.info(
                "Kept the first %d words of %s; the option vocabulary sets that", most, path
            )
            return vectors
        width, seen = width or len(fields) - 1, seen + 1
        word, vector = _entry(fields, width, where)
        if len(forms := split(word, lower_case)) == 1:
            vectors.setdefault(forms[0], vector)
    if not vectors:
        raise UserError(f"{path} has no word vectors; each line needs a word and its numbers")
    if seen < promised:
        logger.warning(
            "%s has %d of the %d words that its first line promises", path, seen, promised
        )
    return vectors


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Bytes, because some words are characters that Python takes for spaces or line ends."""
    try:
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            for number, line in enumerate(file, 1):
                if (line := line.removeprefix(codecs.BOM_UTF8)).strip():
                    yield number, line
    except (OSError, EOFError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise UserError(f"cannot read {path} ({reason}); check it, or fetch it again") from error


def _entry(fields: list[bytes], width: int, where: str) -> tuple[str, Floats]:
    try:
        text = b" ".join(fields).decode()
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise UserError(f"{where}: not UTF-8 text; unpack the file, or save the vectors as text")
    if not width:
        raise UserError(f"{where}: a word with no numbers; put spaces between a word's numbers")
    word, numbers = fields[:-width], fields[-width:]
    # GloVe has a few words with spaces in them, such as ". . .", but none that ends in a number.
    if not word or (len(word) > 1 and _finite(word[-1:]) is not None):
        raise UserError(
            f"{where}: {len(fields) - 1} numbers follow the word, and the file began with {width}; "
            "mend or delete that line"
        )
    if (vector := _finite(numbers)) is None:
        bad = next(field for field in numbers if _finite([field]) is None).decode()
        raise UserError(f"{where}: {bad[:40]!r} is not a finite number; mend or delete that line")
    return b" ".join(word).decode(), vector


def _finite(fields: list[bytes]) -> Floats | None:
    try:
        with np.errstate(over="ignore"):
            numbers = np.array(list(map(float, fields)), np.float32)
    except ValueError:
        return None
    return numbers if np.isfinite(numbers).all() else None
