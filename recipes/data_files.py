"""The public data's tables, which have a header, tabs and no quoting."""

import csv
from functools import lru_cache
from pathlib import Path

import pandas as pd

from tf_nli.passages.sentences import split

OURS = Path(__file__).with_name("data")


@lru_cache(4)
def table(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, dtype=str, na_filter=False)


def column(path: Path, name: str) -> list[str]:
    """Empty if the file has no such column."""
    return list(table(path).get(name, []))


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in split(text)]


def records(path: Path) -> list[list[str]]:
    """The fields of one of our own files, where `::` parts them."""
    lines = path.read_text("utf-8").splitlines()
    return [[f.strip() for f in x.split("::")] for x in lines if x.strip() and x[0] != "#"]


def items(field: str) -> list[str]:
    return [item.strip() for item in field.split("|") if item.strip()]
