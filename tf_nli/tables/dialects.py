"""Finding how a text file separates and quotes its cells."""

import logging
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from tf_nli.errors import UserError
from tf_nli.tables import limits
from tf_nli.tables.decoding import Text
from tf_nli.tables.header import SAMPLE_ROWS, Row, familiar, find_header, is_figure, row_texts
from tf_nli.tables.options import ReadOptions
from tf_nli.tables.splitting import NO_SEPARATOR, Dialect, Splitter

logger = logging.getLogger(__name__)

# Prose holds the later ones more often, so the earlier win a tie.
_SEPARATORS = {"tab": "\t", "semicolon": ";", "pipe": "|", "comma": ","}
_SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r|\n|$)', re.IGNORECASE)
_MAX_LEADING_LINES = 100_000


class _Trial(NamedTuple):
    dialect: Dialect
    rows: list[Row]  # From the header on.
    title: list[Row]
    names: tuple[int, int]
    fit: float  # The share of rows as wide as the header.


def find_dialect(text: Text, options: ReadOptions, expect: Sequence[str], kind: str) -> Dialect:
    """`kind` is what the extension suggests. One column gives `NO_SEPARATOR`."""
    declared = _SEP_LINE.match(text.head())
    given = _separator(options.separator) or (declared[1] if declared else None)
    base = Dialect(NO_SEPARATOR, options.quoting is not False, skip=int(bool(declared)))

    def attempt(separator: str, quoting: bool = base.quoting) -> _Trial:
        trial = _try(text, replace(base, separator=separator, quoting=quoting), options, expect)
        if not _is_spaced(trial):
            return trial
        spaced = _try(text, replace(trial.dialect, spaced=True, width=None), options, expect)
        return spaced._replace(rows=trial.rows)  # With their spaces, which are a sign of prose.

    if given or options.format == "tsv":
        best = attempt(given or "\t")
    else:
        trials = [attempt(separator) for separator in _SEPARATORS.values()]
        if options.quoting is None:
            trials.insert(1, attempt("\t", quoting=False))
        tables = [trial for trial in trials if _is_table(trial, expect, kind)]
        best = max(tables, key=_merit) if tables else attempt(NO_SEPARATOR)
    dialect = best.dialect
    tabbed = dialect.separator == "\t" or (dialect.separator == NO_SEPARATOR and kind == "tsv")
    if tabbed and options.quoting is None:
        dialect = replace(dialect, quoting=_quotes_enclose(text, dialect))
    return dialect


def _separator(given: str | None) -> str | None:
    if given is None:
        return None
    separator = {**_SEPARATORS, "\\t": "\t"}.get(given.lower(), given)
    if len(separator) != 1 or separator in '"\r\n':
        raise UserError(
            f"{given!r} cannot be a separator; give one character, or comma, semicolon, tab or pipe"
        )
    return separator


def _try(text: Text, dialect: Dialect, options: ReadOptions, expect: Sequence[str]) -> _Trial:
    first = options.header_row or 0
    with text.open() as file:
        splitter = Splitter(file, dialect, f"{text.source.name}, line")
        rows: list[Row] = []
        size = 0
        for row in islice(splitter, first + _MAX_LEADING_LINES):
            if row.number >= first and any(map(str.strip, row.cells)):
                rows.append(Row(row.number, row.cells[: limits.MAX_COLUMNS + 1]))
                size += sum(map(len, row.cells)) + len(row.cells)
                if len(rows) == SAMPLE_ROWS or size > limits.MAX_CELL:
                    break
    if not rows:
        return _Trial(replace(dialect, width=1), [], [], (0, 0), 0.0)
    start = find_header(rows, expect)[0] if options.header_row is None else 0
    header, *body = rows[start:]
    width = len(header.cells)
    footer = 0
    while footer < min(3, len(body) - 1) and len(body[-1 - footer].cells) == 1 < width:
        footer += 1
    if footer < len(body) / 2 or dialect.separator == "\t":  # Else it may well be prose.
        body = body[: len(body) - footer]
    fits = [len(row_texts(row)) <= width <= len(row.cells) for row in body]
    return _Trial(
        replace(dialect, width=width, start=header.number),
        rows[start:],
        rows[:start],
        familiar(header, expect),
        sum(fits) / len(fits) if fits else 1.0,
    )


def _merit(trial: _Trial) -> tuple[object, ...]:
    return trial.names[0], trial.names[1] > 0, round(trial.fit, 1), not _is_prose(trial)


def _is_table(trial: _Trial, expect: Sequence[str], kind: str) -> bool:
    """As against one column of prose in which the separator happens to occur."""
    if not trial.rows or len(trial.rows[0].cells) < 2:
        return False
    header = row_texts(trial.rows[0])
    tab = trial.dialect.separator == "\t"
    if any(trial.names) and trial.fit >= 0.8 and (len(trial.rows) > 1 or not _is_prose(trial)):
        return True
    if sum(trial.names) > 1 and not _is_prose(trial):
        return True
    if any(any(familiar(row, expect)) for row in trial.title[-1:]):
        return False  # That "title" is the name of the only column.
    if kind == "txt":
        return tab and trial.fit >= 0.9
    if not trial.title and any(trial.names):
        return not _is_prose(trial) or sum(trial.names) > 1 or trial.fit >= 0.5
    if _is_prose(trial):
        return False
    # A row of plain names makes it a table however ragged, so that the bad rows get reported.
    plain_names = not trial.title and all(len(name.split()) <= 2 for name in header)
    return plain_names or trial.fit >= (0.8 if trial.title else 0.5)


def _is_prose(trial: _Trial) -> bool:
    """In prose a space follows the mark, and no column is all figures."""
    if trial.dialect.separator not in ",;":
        return False
    body = [row.cells for row in trial.rows[1:]]
    if trial.fit >= 0.9 and any(all(map(is_figure, c)) for c in zip(*body, strict=False)):
        return False
    spaced = Counter(cell.startswith(" ") for row in trial.rows for cell in row.cells[1:])
    header_spaced = all(cell.startswith(" ") for cell in trial.rows[0].cells[1:])
    return header_spaced and spaced[True] > spaced[False]


def _is_spaced(trial: _Trial) -> bool:
    """Whether a space follows each separator in the first row, and most of those below it."""
    if trial.dialect.separator not in ",;" or len(trial.rows) < 2:
        return False
    header, *body = ([cell.startswith(" ") for cell in row.cells[1:] if cell] for row in trial.rows)
    spaced = Counter(chain.from_iterable(body))
    return bool(header) and all(header) and spaced[True] > spaced[False]


def _quotes_enclose(text: Text, dialect: Dialect) -> bool:
    """Tab-separated files come in two kinds: quoted as Excel does it, and never quoted.

    A file is of the first kind if all of it is well formed that way and some cell needed its
    quotes, or if only quoting gives its rows their width. This takes the whole file to tell.
    """
    prefix = f"{text.source.name}, line"
    whole = re.compile(r'"[^"]*+(?:""[^"]*+)*+"')
    quoted = ragged = bare = needed = plain_words = 0
    unquoted_columns: set[int] = set()
    quoted_columns: set[int] = set()
    with text.open() as file:
        for number, cells in Splitter(file, replace(dialect, quoting=False), prefix):
            if number < dialect.start or not cells:
                continue
            ragged += len(cells) != dialect.width
            for column, cell in enumerate(cells):
                if '"' not in cell:
                    if cell and number > dialect.start:
                        unquoted_columns.add(column)
                elif whole.fullmatch(cell):
                    quoted += 1
                    quoted_columns.add(column)
                    needed += number == dialect.start or '""' in cell
                    plain_words += "," not in cell and ";" not in cell
                else:
                    bare += 1
    if not bare:
        return bool(quoted and (needed or not plain_words or quoted_columns - unquoted_columns))
    if not ragged and dialect.width != 1:
        if needed > bare:
            logger.warning(
                "%s: many cells look quoted but some do not, so every quote was kept as text; "
                "give --quoting yes to take off the enclosing ones",
                text.source.name,
            )
        return False
    with text.open() as file:
        splitter = Splitter(file, replace(dialect, quoting=True), prefix)
        rows = (row for row in splitter if row.number >= dialect.start and row.cells)
        still_ragged = sum(len(row.cells) != dialect.width for row in rows)
    return still_ragged < ragged or (dialect.width == 1 and not splitter.stray.count)
