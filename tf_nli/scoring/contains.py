"""Finding a word as people write it: in any case, with or without accents, and whole.

A word becomes one RE2 pattern over the text as written. Arrow and TensorFlow both run RE2, so
`query` and an export find the same passages.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tf_nli.passages.spelling import GAP

# Accents, the optional vowels of Hebrew and Arabic, and invisible marks. Other scripts' marks
# make another word.
_OPTIONAL = "\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f\u0670\u0640\u00ad\ufe0f"
# Scripts with no spaces between words, and Korean, which joins its particles on.
_UNSPACED = (
    "\u0e00-\u0eff\u0f00-\u109f\u1100-\u11ff\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff"
    "\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
)
_DASH = "[-\u2010-\u2013]"
_EDGE = rf"[^\pL\pN\pM]|[{_UNSPACED}\x{{fe0f}}]"
_PLAIN = str.maketrans("łøđıħ’‘`´ʼ\u2010\u2011\u2013", "lodih'''''---") | {
    ord("æ"): "ae",
    ord("œ"): "oe",
}
_PAIRS = {"ss": "ßẞ", "ae": "æÆ", "oe": "œŒ"}


def containing(texts: Sequence[str], words: Iterable[str]) -> NDArray[np.bool_]:
    """Which texts have any of the words.

    >>> containing(["Un CAFFE' ottimo", "Caffetteria chiusa"], ["caffè"]).tolist()
    [True, False]
    """
    column = pa.array([text.encode(errors="replace") for text in texts], pa.large_string())
    found = np.zeros(len(texts), bool)
    for word in words:
        found |= pc.match_substring_regex(column, pattern(word)).to_numpy(zero_copy_only=False)
    return found


def pattern(word: str) -> str:
    """A * at either end of the word lets it be part of a longer one."""
    letters = re.findall(f"{'|'.join(_PAIRS)}|[- ]+|.", _folded(word.strip("* ")).strip("- "))
    body = ""
    for letter, following in zip(letters, [*letters[1:], ""], strict=False):
        if letter[0] in "- ":
            body += f"(?:{_DASH}|{GAP})" + ("+" if " " in letter else "*")
        else:
            body += _spellings(letter)
            if letter.isalpha() and following.isalpha():
                body += f"{_DASH}?"  # So that wifi finds Wi-Fi.
    body = body or re.escape(word.strip("* "))
    start = f"(?:^|{_EDGE})" if _has_edge(word[0]) else ""
    return start + body + (f"(?:$|{_EDGE})" if _has_edge(word[-1]) else "")


def _has_edge(character: str) -> bool:
    worded = unicodedata.category(character)[0] in "LMN" and character != "\ufe0f"
    return worded and not re.match(f"[{_UNSPACED}]", character)


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKD", text.translate(_PLAIN)).casefold().translate(_PLAIN)
    text = text.replace("и\u0306", "й")  # A letter of its own, unlike ё.
    return unicodedata.normalize("NFC", re.sub(f"[{_OPTIONAL}]", "", text))


def _spellings(letter: str) -> str:
    if letter in _PAIRS:
        return f"(?:{''.join(map(_spellings, letter))}|[{_PAIRS[letter]}])"
    forms = "".join(rf"\x{{{ord(form):x}}}" for form in _forms().get(letter, [letter]))
    apart = unicodedata.normalize("NFD", letter)
    decomposed = f"|{_spellings(apart[0])}{apart[1:]}" if apart[1:] else ""
    return f"(?:[{forms}]{decomposed})[{_OPTIONAL}]*"


@cache
def _forms() -> dict[str, list[str]]:
    """For each folded letter, the characters that fold to it."""
    forms = defaultdict(list)
    for point in (*range(0x21, 0x3100), *range(0xFF01, 0xFFA0)):
        forms[_folded(chr(point))].append(chr(point))
    return {letter: list({letter: 0, **dict.fromkeys(each)}) for letter, each in forms.items()}
