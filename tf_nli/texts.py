"""Turning what a Python caller passes as texts into a list of strings."""

import numbers
import os
import re
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from tf_nli.errors import UserError

_FILE_NAME = re.compile(r"[^\n]*\S\.(csv|tsv|txt|xlsx?|xlsm|ods|jsonl?|ndjson|parquet|gz)", re.I)


def names_file(value: object) -> bool:
    """A Path, or a string that ends as a table's name does, whether or not the file exists."""
    return isinstance(value, os.PathLike) or (
        isinstance(value, str) and bool(_FILE_NAME.fullmatch(value))
    )


def as_paths(values: Any) -> list[Any]:
    """The files that `values` names, if it is a file's name or a list of nothing else."""
    several = values if isinstance(values, list | tuple) else [values]
    # A Beam job's output folder is known by its file _JOB.
    names = (values, f"{values}/_JOB") if isinstance(values, str) else ()
    existing = any(map(os.path.isfile, names))
    return list(several) if existing or all(map(names_file, several)) else []


def as_texts(values: Any, name: str = "texts") -> list[str]:
    """A bare string is one text. None, NaN and pandas' NA become the empty string."""
    if isinstance(values, str | bytes):
        values = [values]
    elif hasattr(values, "numpy") and callable(values.numpy):
        values = values.numpy()
    elif getattr(getattr(values, "dtype", None), "storage", None) == "pyarrow":
        values = values.to_numpy(object)  # Iterating over Arrow's strings is slow.
    if getattr(values, "ndim", 1) != 1:
        raise UserError(f"`{name}` has shape {values.shape}; pass one column of texts")
    if not isinstance(values, Iterable) or isinstance(values, Mapping | set | frozenset):
        raise UserError(f"`{name}` must be a text or a list of texts, not {type(values).__name__}")
    return [v if type(v) is str else _as_text(v, name, i) for i, v in enumerate(values)]


def _as_text(value: Any, name: str, position: int) -> str:
    pandas = sys.modules.get("pandas")
    if value is None or (pandas and (value is pandas.NA or value is pandas.NaT)):
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, str | numbers.Number):
        return "" if value != value else str(value)
    raise UserError(f"`{name}` holds a {type(value).__name__} at position {position}; pass texts")
