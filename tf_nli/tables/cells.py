"""One cell as text, and keeping that text inert in a spreadsheet or a terminal."""

import datetime
import math
import re
import unicodedata
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import simplejson

EXCEL_CELL = 32_767  # In UTF-16 units, so an emoji counts twice.

# The patterns are read by Python, and by the RE2 of Arrow and TensorFlow.
KEY_IGNORED = (  # Spaces, invisible characters, quotes and apostrophes.
    "[\\x00-\\x20\\x7f-\\xa0\xad\u2000-\u200f\u2028-\u202f\u205f-\u206f\u3000\ufe00-\ufe0f\ufeff"
    "\ufffe\uffff\"'`´ʼ‘-‟′″‹›«»]+"
)
KEY_DASHES = "[-‐-―−]+"
KEY_ENDS = r"^=+|\.+$"
KEY_LENGTH = 10_000  # Fewer characters than Excel keeps of any text.
# A spreadsheet that assumes another separator ignores quotes, and starts a cell after these.
_CELL_START = '((?:^|[,;\t\r\n])[\\s\xa0"]*)'
_FORMULA = "('*[-=+@＝＋－＠])"
_SIGNED_NUMBER = r"^\s*[+-][0-9.,]*(?:[eE][+-]?[0-9]+)?%?$"
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def is_missing(value: Any) -> bool:
    if isinstance(value, float | np.floating):
        return math.isnan(value)
    return value is None or value is pd.NA or value is pd.NaT


def cell_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")  # Excel has no plain dates.
    if isinstance(value, list | tuple | dict | np.ndarray):
        return to_json(value)
    return value.decode("utf-8", "backslashreplace") if isinstance(value, bytes) else str(value)


def _jsonable(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.number | np.bool_):
        return value.tolist()
    return None if is_missing(value) else cell_text(value)


# Unlike `json`, this keeps every digit of a Decimal and writes NaN as null.
to_json = simplejson.JSONEncoder(
    ensure_ascii=False, ignore_nan=True, separators=(",", ":"), encoding=None, default=_jsonable
).encode


def looks_like_formula(text: str) -> bool:
    return bool(re.match(r"\s*[-=+@＝＋－＠]", text)) and not re.match(_SIGNED_NUMBER, text)


def guard_formulas(texts: pa.Array) -> pa.Array:
    """Puts an apostrophe before whatever a spreadsheet could run. A signed number stays as is."""
    guarded = pc.replace_substring_regex(texts, _CELL_START + _FORMULA, r"\1'\2")
    return pc.if_else(pc.match_substring_regex(texts, _SIGNED_NUMBER), texts, guarded)


def unguard_formulas(texts: pa.Array) -> pa.Array:
    return pc.replace_substring_regex(texts, f"{_CELL_START}'{_FORMULA}", r"\1\2")


def cut_for_excel(text: str) -> str:
    if len(text) <= EXCEL_CELL // 2:
        return text
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * EXCEL_CELL:
        return text
    return units[: 2 * (EXCEL_CELL - 1)].decode("utf-16-le", "ignore") + "…"


def match_key(text: str) -> str:
    """Equal for a text and for what a spreadsheet or a phone makes of it.

    >>> match_key("'- L’hotel è  CARO…") == match_key("– l'hotel è caro")
    True
    """
    text = unicodedata.normalize("NFKC", re.sub(KEY_IGNORED, "", text))
    text = unicodedata.normalize("NFKC", text.casefold())
    return re.sub(KEY_ENDS, "", re.sub(KEY_DASHES, "-", text)[:KEY_LENGTH])


def terminal_safe(text: str) -> str:
    """One line that cannot move the cursor, change colours or reorder what is around it."""
    return _UNSAFE.sub(" ", text)


def listing(names: Any, most: int = 30) -> str:
    """Names from a user's file, short enough for a one-line message."""
    shown = [terminal_safe(str(name)) for name in names]
    text = ", ".join(f"'{n}'" if len(n) <= 60 else f"'{n[:59]}…'" for n in shown[:most])
    return text if len(shown) <= most else f"{text} and {len(shown) - most:,} more"
