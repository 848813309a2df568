"""One spelling for the encoder, however a text was wrapped, spaced or capitalised.

Evidence stays as it was written.
"""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tf_nli.passages.patterns import ANY_LOWER, ANY_UPPER, LINE_BREAK, SPACES

GAP = f"(?:{LINE_BREAK}|[{SPACES}])+"
# Encoders have seldom seen capitals, and cut such words into letters. So a text is lowered, after
# its first character, if it has a SHOUTED word or no PLAIN one.
SHOUTED = f"[{ANY_UPPER}]{{5}}"
PLAIN = f" [{ANY_LOWER}]"

_GAP, _SHOUTED, _PLAIN = re.compile(GAP), re.compile(SHOUTED), re.compile(PLAIN)
_MAYBE_GAP = re.compile("[<&_\u200b\ufeff]")
_IRREGULAR = f"[<&_{SPACES.replace(' ', '')}]|^ |  | $|{SHOUTED}"


def respelled(text: str) -> str:
    """
    >>> respelled("NON È\\r\\n  TROPPO CARO")
    'Non è troppo caro'
    """
    text = " ".join((_GAP.sub(" ", text) if _MAYBE_GAP.search(text) else text).split())
    if _SHOUTED.search(text) or not _PLAIN.search(text):
        return text[:1] + text[1:].lower()
    return text


def all_respelled(texts: Sequence[str]) -> list[str]:
    """The same for many. Arrow first finds the few that may change."""
    found = list(texts)
    encoded = pa.array([text.encode(errors="replace") for text in texts], pa.large_string())
    irregular, plain = (pc.match_substring_regex(encoded, p) for p in (_IRREGULAR, PLAIN))
    for i in np.flatnonzero(pc.or_(irregular, pc.invert(plain))).tolist():
        found[i] = respelled(found[i])
    return found
