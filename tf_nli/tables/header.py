"""Finding the column names among the first rows of a file or a sheet."""

import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from tf_nli.tables.cells import cell_text
from tf_nli.tables.names import is_known_name, is_question, is_text_name, name_key, words

SAMPLE_ROWS = 200
_MAX_TITLE_ROWS = 30
_FIGURE = re.compile(r"[-+€$]? ?\d[\d.,:/TZ +-]*([%€]|[AaPp][Mm])?")
_SURVEY_MARK = re.compile(r"""\{["']ImportId["'].*|Open-Ended Response""")
_LABEL = re.compile(r"(?!none|null|unknown|missing)[^\W\d]{4}", re.IGNORECASE)  # No "n/a".
_YEAR = re.compile(r"(19|20)\d\d")


class Row(NamedTuple):
    number: int  # Of its first line, or in its sheet, from 1.
    cells: list[Any]


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_figure(text: str) -> bool:
    """A number, a date or a time."""
    return len(text) < 50 and bool(_FIGURE.fullmatch(text.strip()))


def row_texts(row: Row) -> list[str]:
    """Trimmed, and with no empty cells at the end."""
    texts = [cell_text(cell).strip() for cell in row.cells]
    while texts and not texts[-1]:
        texts.pop()
    return texts


def familiar(row: Row, expect: Sequence[str]) -> tuple[int, int]:
    """How many distinct cells are expected names, and how many are usual ones."""
    texts = {text for text in row_texts(row) if len(text) < 500}
    expected = set(map(name_key, texts)) & set(map(name_key, expect))
    return len(expected), sum(map(is_known_name, texts))


def find_header(rows: Sequence[Row], expect: Sequence[str]) -> tuple[int, bool]:
    """The index at which the table starts, and whether that row holds names rather than data.

    `rows` are the first rows that are not blank.
    """
    start = 0
    for index in range(1, min(len(rows), _MAX_TITLE_ROWS + 1)):
        if _starts_table(rows, index, start, expect):
            start = index
    return start, any(familiar(rows[start], expect)) or not _looks_like_data(rows[start:])


def count_subheaders(rows: Sequence[Row], marked_only: bool = False) -> int:
    """How many rows below the header, `rows[0]`, belong to it, as in a survey tool's export."""
    texts = [row_texts(row) for row in rows]
    for count in (2, 1):
        if len(rows) > count and any(map(_SURVEY_MARK.fullmatch, texts[count])):
            return count
    if marked_only:
        return 0
    for count in (2, 1):
        extra, body = texts[1 : count + 1], texts[count + 1 :]
        if body and all(_is_subheader(texts[0], row, body) for row in extra):
            return count
    return 0


def _is_subheader(header: list[str], row: list[str], body: list[list[str]]) -> bool:
    """Takes more than one sign, since a first review may well have "n/a" for its stars."""
    if any(map(is_figure, row)):
        return False
    labels, gaps, signs, units = set(), [], 0, 0
    for i, (name, cell, *below) in enumerate(zip_longest(header, row, *body, fillvalue="")):
        if any(below) and all(map(is_figure, filter(None, below))):
            labels |= {cell} if _LABEL.search(cell) else set()
            units += bool(cell)
            gaps += [i] if not cell and all(below) else []
        signs += bool(words(cell)) and "".join(words(cell)) == "".join(words(name))
        signs += is_question(name) and "?" not in name and cell.endswith(("?", ":"))
    if gaps and units == _filled(row):  # It says nothing but above figures.
        return True
    # Options stand under a question, and nothing under the respondent's id and dates.
    options = gaps[:1] == [0] and len(gaps) > 2 and not any(c.endswith((".", "!")) for c in row)
    asks = bool(labels) and any(cell.endswith("?") for cell in row)
    return (options and any(map(is_question, header))) or len(labels) + signs + asks > 1


def _filled(texts: list[str]) -> int:
    return sum(map(bool, texts))


def _starts_table(rows: Sequence[Row], index: int, best: int, expect: Sequence[str]) -> bool:
    """Whether all that comes before `rows[index]` is a title. In doubt, it is not."""
    texts = row_texts(rows[index])
    above = [row_texts(row) for row in rows[:index]]
    names, rival = familiar(rows[index], expect), familiar(rows[best], expect)
    figures = any(map(is_figure, texts))
    gap = rows[index].number > rows[index - 1].number + 1
    narrower = all(len(t) < len(texts) or (_filled(t) == 1 and _filled(texts) > 2) for t in above)
    if narrower:
        if any(rival):  # As with a title such as "Recensioni".
            return names >= rival and (not figures or names > rival)
        if any(names) and not figures:
            return True
        if all(_filled(t) <= 1 for t in above):
            below = [row_texts(row) for row in rows[index + 1 :]]
            # One name above a column that has notes beside it here and there is no title.
            return 2 * sum(len(t) > len(above[best]) for t in below) >= len(below)
        return not figures and (gap or not _looks_like_names(above[best]))
    # A preamble as wide as the table needs better evidence: names that we know.
    if figures or names <= rival:
        return False
    if _filled(texts) == 1:
        lone = all(_filled(t) <= 1 for t in above)
        return lone and index <= 5 and (names[0] > 0 or is_text_name(texts[-1]))
    recurs = any(familiar(row, expect) >= names for row in rows[index + 1 : index + 6])
    return not recurs and (gap or names[0] > rival[0] or names[1] > rival[1] + 1)


def _looks_like_names(texts: list[str]) -> bool:
    return _filled(texts) > 1 and not any(
        is_figure(text) or text.endswith(":") or text.startswith("#") for text in texts
    )


def _looks_like_data(rows: Sequence[Row]) -> bool:
    first, *rest = map(row_texts, rows)
    if first == [str(i) for i in range(len(first))]:  # pandas's names for unnamed columns.
        return False
    figure_above_figures = False
    for i, text in enumerate(first):
        column = [texts[i] for texts in rest if i < len(texts) and texts[i]]
        if text and column and all(map(is_figure, column)):
            if not is_figure(text):
                return False
            figure_above_figures |= not _YEAR.fullmatch(text)
    if figure_above_figures:
        return True
    if any(text.endswith(("?", ":")) for text in first):  # A survey's questions.
        return False
    if _filled(first) == 1:
        return len(first[-1].split()) > 3 or first[-1].endswith((".", "!")) or ", " in first[-1]
    return any(len(text.split()) > 3 and text.endswith((".", "!")) for text in first)
