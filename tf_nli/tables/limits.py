"""Bounds on what a file may ask of memory. docs/files.md states them."""

from tf_nli.errors import UserError

MAX_CELL = 1_000_000  # Characters.
MAX_LINE = 16_000_000  # Characters.
MAX_COLUMNS = 16_384
MAX_ROWS = 20_000_000
MAX_NESTING = 64
MAX_JSON_MARKS = 20_000_000  # Commas and opening brackets in a document that is parsed whole.

# Small files may pack very well by chance, so a ratio applies only above a floor.
UNPACKED_FLOOR, UNPACKED_RATIO, UNPACKED_CEILING = 256 << 20, 100, 4 << 30
SPARSE_FLOOR, SPARSE_RATIO = 20_000_000, 100

_MESSAGES = {
    "cell-too-long": "a cell is longer than {} characters; shorten or split it",
    "line-too-long": "a row is longer than {} characters; check that the file is a table",
    "too-many-columns": "more than {} columns; keep those you need",
    "too-many-rows": "more than {} rows or lines; split the file up",
    "too-deep": "nested more than {} levels deep; save it as a flat table",
    "too-many-values": "more than {} values in one JSON document; save it as JSON Lines",
    "too-sparse": "it spans over {} cells and nearly all its cells are empty; remove stray ones",
    "too-packed": "it expands to more than {} MB; if you trust it, unpack it or save it as CSV",
}


def check(code: str, where: str, size: float, limit: int) -> None:
    if size > limit:
        message = _MESSAGES[code].format(f"{limit:,}")
        raise UserError(f"{where}: {message}", code, file=where, limit=limit)


def check_expansion(source: str, packed: int, unpacked: int) -> None:
    limit = min(UNPACKED_CEILING, max(UNPACKED_FLOOR, UNPACKED_RATIO * packed))
    check("too-packed", source, unpacked / 2**20, limit >> 20)


def check_shape(source: str, rows: int, columns: int, filled: int | None = None) -> None:
    """`filled` counts the cells that the file spells out, where the others are implied."""
    check("too-many-columns", source, columns, MAX_COLUMNS)
    check("too-many-rows", source, rows, MAX_ROWS)
    if filled is not None:
        check("too-sparse", source, rows * columns, max(SPARSE_FLOOR, SPARSE_RATIO * filled))
