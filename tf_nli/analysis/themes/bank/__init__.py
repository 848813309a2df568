"""Model-written statements, a file for each trade: kind, Italian and English, parted by tabs."""

from functools import cache
from importlib.resources import files
from typing import Literal, NamedTuple, cast, get_args

Kind = Literal["complaint", "praise", "request", "other"]
KINDS: tuple[Kind, ...] = get_args(Kind)
LANGUAGES = ("it", "en")


class Statement(NamedTuple):
    text: str
    kind: Kind
    trade: str  # Its file's name.

    @property
    def bare(self) -> bool:
        """A verdict with no subject, such as "The product is excellent"."""
        return self.trade == "verdicts"


@cache
def statements(language: str) -> tuple[Statement, ...]:
    found: dict[str, Statement] = {}
    tables = [file for file in files(__name__).iterdir() if file.name.endswith(".tsv")]
    for table in sorted(tables, key=lambda file: file.name):
        for line in table.read_text("utf-8").splitlines():
            if not line.startswith("#"):
                kind, *texts = line.split("\t")
                text = texts[LANGUAGES.index(language)]
                found[text] = Statement(text, cast(Kind, kind), table.name.removesuffix(".tsv"))
    return tuple(found.values())
