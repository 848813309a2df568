"""One cell as text, and keeping that text inert in a spreadsheet or a terminal."""

import datetime
import json
import math
import re
import unicodedata
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

EXCEL_CELL = 32_767  # In UTF-16 units, so an emoji counts twice.
# Both patterns are read by Python and by Arrow's RE2.
FORMULA = r"^(?:[\t\r]|\s*[=+\-@＝＋－＠])"
SIGNED_NUMBER = r"^\s*[+-][0-9.,]*(?:[eE][+-]?[0-9]+)?%?$"
KEY_LENGTH = 15_000  # Fewer characters than Excel keeps of any text.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ufeff\ufffe\uffff]")
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA, _SIGNED_NUMBER = re.compile(FORMULA), re.compile(SIGNED_NUMBER)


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
        return cell_json(value)
    if isinstance(value, bytes):
        return value.decode("utf-8", "backslashreplace")
    return str(value)


def cell_json(value: Any) -> str:
    """Unlike `json.dumps`, this keeps every digit of a Decimal and never writes NaN."""
    if isinstance(value, np.ndarray | np.number | np.bool_):
        value = value.tolist()
    if is_missing(value):
        return "null"
    if isinstance(value, dict):
        items = (f"{cell_json(cell_text(key))}:{cell_json(item)}" for key, item in value.items())
        return "{" + ",".join(items) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(cell_json, value)) + "]"
    if isinstance(value, Decimal):
        return str(value) if value.is_finite() else "null"
    if isinstance(value, int | float):
        return "null" if value in (math.inf, -math.inf) else json.dumps(value)
    return json.dumps(cell_text(value), ensure_ascii=False)


def looks_like_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _SIGNED_NUMBER.match(text)


def cut_for_excel(text: str) -> str:
    if len(text) <= EXCEL_CELL // 2:
        return text
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * EXCEL_CELL:
        return text
    return units[: 2 * (EXCEL_CELL - 1)].decode("utf-16-le", "ignore") + "…"


def match_key(text: str) -> str:
    """Equal for a text and for what is left of it after a trip through a spreadsheet.

    That trip may add a guarding apostrophe, change line ends and spaces, compose accents and cut
    a long cell.
    """
    words = unicodedata.normalize("NFC", _CONTROL.sub(" ", text)).split()
    return " ".join(words).lstrip("' ")[:KEY_LENGTH]


def terminal_safe(text: str) -> str:
    """One line that cannot move the cursor, change colours or reorder what is around it."""
    return _UNSAFE.sub(" ", text)


def listing(names: Any, most: int = 30) -> str:
    """Names from a user's file, short enough for a one-line message."""
    shown = [terminal_safe(str(name)) for name in names]
    text = ", ".join(f"'{n}'" if len(n) <= 60 else f"'{n[:59]}…'" for n in shown[:most])
    return text if len(shown) <= most else f"{text} and {len(shown) - most:,} more"
