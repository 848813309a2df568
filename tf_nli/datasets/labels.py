"""From the labels that files use to class numbers. Nothing is ever mapped by position unasked."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tf_nli.classes import CONTRADICTION, ENTAILMENT, NEUTRAL
from tf_nli.errors import UserError

LabelOrder = str | Sequence[str] | Mapping[object, str]
UNLABELLED = -1
_NOT_ENTAILMENT, _NO, _UNKNOWN = 3, 4, 5

_SPELLINGS = {
    ENTAILMENT: "entailment entails entail entailed implicazione implica conseguenza "
    "yes true si vero",
    NEUTRAL: "neutral neutrale neutro neutra neutralita",
    CONTRADICTION: "contradiction contradictory contradicts contradict contraddizione "
    "contraddice contraddittorio",
    _NOT_ENTAILMENT: "notentailment nonentailment noentailment notentailed nonimplicazione",
    _NO: "no false falso",
    _UNKNOWN: "unknown",
}
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_MEANINGS |= dict.fromkeys(("", "-", "–", "—"), UNLABELLED)
_INTEGER = re.compile(r"([+-]?\d{1,9})(?:[.,]0*)?(?:e[+-]?0+)?")  # NumPy saves 1 as 1.000e+00.
_EXAMPLE = "--label-order entailment,neutral,contradiction"


def label_key(label: object) -> str:
    """A label without its case, accents and separators; an integer in its shortest form."""
    text = unicodedata.normalize("NFKD", str(label)).casefold().replace("−", "-")
    text = "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf")).strip()
    if number := _INTEGER.fullmatch(text):
        return str(int(number[1]))
    if re.search(r"\d", text):  # Without its separators, "1-" would become another number.
        return text
    return re.sub(r"[\s_'-]", "", text) or text


def parse_order(order: LabelOrder | None) -> dict[str, int]:
    """Reads "entailment,neutral,contradiction" (0, 1, 2) or "1=entailment,-1=contradiction"."""
    if order is None:
        return {}
    if isinstance(order, Mapping):
        entries = list(order.items())
    else:
        items = order.split(",") if isinstance(order, str) else [str(item) for item in order]
        if all("=" in item for item in items):
            entries = [(item.rpartition("=")[0], item.rpartition("=")[2]) for item in items]
        elif len(items) in (2, 3) and len({_MEANINGS.get(label_key(i), i) for i in items}) == len(
            items
        ):
            entries = list(enumerate(items))
        else:
            raise UserError(
                f"the label order '{','.join(items)}' must name each class once, as in {_EXAMPLE}, "
                "or give every entry as VALUE=CLASS"
            )
    meanings: dict[str, int] = {}
    for value, name in entries:
        if label_key(name) not in _MEANINGS or not label_key(name):
            raise UserError(
                f"the label order names an unknown class, {name!r}; use entailment, neutral, "
                "contradiction or not_entailment"
            )
        if label_key(value) in meanings:
            raise UserError(f"the label order gives {value!r} twice; give each value one class")
        meanings[label_key(value)] = _MEANINGS[label_key(name)]
    return meanings


def _check_minus_one(keys: Mapping[str, int], stated: Mapping[str, int], where: str) -> None:
    """-1 marks "no consensus" in TFDS and Hugging Face exports, but it is also a score."""
    if any(_INTEGER.fullmatch(key) and key not in keys for key in stated) and "2" not in keys:
        raise UserError(
            f"{where}: the label -1 could be a class or mark a pair with no consensus; state every "
            "value, as in --label-order 1=entailment,0=neutral,-1=contradiction (-1=- drops it)"
        )


def map_labels(
    values: Sequence[str], where: Callable[[int], str], order: LabelOrder | None = None
) -> tuple[NDArray[np.int32], bool]:
    """Each value's class number, or UNLABELLED, and whether the labels are two-way."""
    stated = parse_order(order)
    key_of = {value: label_key(value) for value in set(values)}
    first_row: dict[str, int] = {}
    for row, value in enumerate(values):
        first_row.setdefault(key_of[value], row)

    meanings = {"-1": UNLABELLED} | _MEANINGS | stated
    for key, row in first_row.items():
        if key in meanings:
            continue
        shown = repr(values[row][:60])
        if _INTEGER.fullmatch(key) and not stated:
            raise UserError(
                f"{where(row)}: the label {shown} is a bare number, and data sets number the "
                f"classes differently; say what 0, 1 and 2 mean, as in {_EXAMPLE}"
            )
        raise UserError(
            f"{where(row)}: unknown label {shown}; use entailment, neutral or contradiction, "
            "or map every value with --label-order VALUE=CLASS,..."
        )
    if "-1" in first_row and "-1" not in stated:
        _check_minus_one(first_row, stated, where(first_row["-1"]))

    rows = {meanings[key]: row for key, row in reversed(first_row.items())}
    # RTE's three-way files say YES, UNKNOWN and NO; its two-way files use NO for both of those.
    no = CONTRADICTION if _UNKNOWN in rows and _NOT_ENTAILMENT not in rows else _NOT_ENTAILMENT
    resolved = {_NO: no, _UNKNOWN: NEUTRAL}
    rows = {resolved.get(meaning, meaning): row for meaning, row in rows.items()}
    two_way = _NOT_ENTAILMENT in rows
    if two_way and (finer := [rows[c] for c in (NEUTRAL, CONTRADICTION) if c in rows]):
        row = rows[_NOT_ENTAILMENT]
        raise UserError(
            f"{where(row)}: the label {values[row]!r} is two-way, but the file also has "
            f"{values[finer[0]]!r}; relabel it, or map it with --label-order VALUE=CLASS"
        )
    classes = {key: resolved.get(meanings[key], meanings[key]) for key in first_row}
    labels = np.array([classes[key_of[value]] for value in values], np.int32)
    labels[labels == _NOT_ENTAILMENT] = NEUTRAL
    return labels, two_way
