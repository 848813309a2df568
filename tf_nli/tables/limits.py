"""Bounds on what a file may ask of memory. docs/files.md states them."""

from tf_nli.errors import UserError

MAX_CELL = 1_000_000  # Characters.
MAX_RECORD = 16_000_000  # Characters in one row of a text file.
MAX_COLUMNS = 16_384
MAX_ROWS = 20_000_000
MAX_NESTING = 64
MAX_JSON_MARKS = 20_000_000  # Commas and opening brackets in a document that is parsed whole.

# Small files may pack very well by chance, so a ratio applies only above a floor.
UNPACKED_FLOOR = 256 << 20
UNPACKED_RATIO = 100
UNPACKED_CEILING = 4 << 30
SPARSE_FLOOR = 20_000_000
SPARSE_RATIO = 100


def check_expansion(source: str, packed: int, unpacked: int) -> None:
    limit = min(UNPACKED_CEILING, max(UNPACKED_FLOOR, UNPACKED_RATIO * packed))
    if unpacked > limit:
        raise UserError(
            f"{source} expands to more than {limit >> 20:,} MB, the limit for a packed file of "
            "its size; if you trust it, unpack it or save it as plain CSV"
        )


def check_shape(source: str, rows: int, columns: int, filled: int | None = None) -> None:
    """`filled` counts the cells that the file spells out, where the others are implied."""
    if columns > MAX_COLUMNS:
        raise UserError(f"{source} has more than {MAX_COLUMNS:,} columns; keep those you need")
    if rows > MAX_ROWS:
        raise UserError(f"{source} has more than {MAX_ROWS:,} rows or lines; split it up")
    if filled is not None and rows * columns > max(SPARSE_FLOOR, SPARSE_RATIO * filled):
        raise UserError(
            f"{source} spans {columns:,} columns and nearly all its cells are empty; "
            "remove the stray columns"
        )


def cell_too_long(where: str) -> UserError:
    return UserError(f"{where}: a cell is longer than {MAX_CELL:,} characters; shorten or split it")


def record_too_long(where: str) -> UserError:
    return UserError(
        f"{where}: a row is longer than {MAX_RECORD:,} characters; check that the file is a table"
    )


def nested_too_deep(where: str) -> UserError:
    return UserError(
        f"{where}: nested more than {MAX_NESTING} levels deep; save it as a flat table"
    )
