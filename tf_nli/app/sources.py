"""A file that a visitor can open: one that she sent, the sample, or the one the app began with."""

import hashlib
import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import python_calamine as calamine

from tf_nli.errors import UserError
from tf_nli.tables import ReadOptions, Table
from tf_nli.tables.reviews import read_review_table

_EXAMPLES = Path(__file__).parents[1] / "examples"
SAMPLES = {"sample-it": _EXAMPLES / "recensioni.csv", "sample-en": _EXAMPLES / "reviews.csv"}


@dataclass(frozen=True)
class Source:
    name: str
    digest: str  # Equal for the same file on any day.
    size: int
    path: Callable[[], AbstractContextManager[Path]]
    options: ReadOptions = field(default_factory=ReadOptions)
    table: Table | None = None  # As `options` read it, if that is known.

    def read(self, options: ReadOptions) -> Table:
        if self.table and options == self.options:
            return self.table
        with self.path() as path:
            return read_review_table([path], options)

    def sheets(self) -> list[str]:
        """The visible ones that hold anything. Call it only once `read` has checked the limits."""
        with self.path() as path:
            try:
                book = calamine.load_workbook(io.BytesIO(path.read_bytes()))
            except (calamine.CalamineError, OSError):
                return []
        shown = (calamine.SheetTypeEnum.WorkSheet, calamine.SheetVisibleEnum.Visible)
        titles = [
            sheet.name for sheet in book.sheets_metadata if (sheet.typ, sheet.visible) == shown
        ]
        return [
            t
            for t in titles
            if len(titles) == 1 or book.get_sheet_by_name(t, load_merged_cells=False).height
        ]


def sent_file(name: str, data: bytes) -> Source:
    name = (
        re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", name)
        .encode(errors="replace")[-200:]
        .decode(errors="ignore")
    )
    name = name.strip(". ") or "file"
    digest = hashlib.sha256(data)
    digest.update(name.encode())
    return Source(name, digest.hexdigest()[:32], len(data), partial(_on_disk, name, data))


def starting_file(file: str | Path, options: ReadOptions) -> Source:
    """Read at once, so that a mistake stops the command."""
    table = read_review_table([file], options)
    digest = pd.util.hash_pandas_object(table.frame.astype(str), index=False).sum()
    path = Path(file).expanduser().absolute()
    return Source(table.source, f"{digest:x}", 0, lambda: nullcontext(path), options, table)


@contextmanager
def _on_disk(name: str, data: bytes) -> Iterator[Path]:
    """In a private folder, for no longer than it takes to read, and never named in an error."""
    with TemporaryDirectory(prefix="tf-nli-") as folder:
        (path := Path(folder, name)).write_bytes(data)
        try:
            yield path
        except UserError as error:
            for key, value in error.values.items():
                if isinstance(value, str):
                    error.values[key] = value.replace(str(path), name)
            raise
