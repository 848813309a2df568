"""Writing a benchmark's table into the docs, between `<!-- NAME -->` and `<!-- end -->`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def _place(name: str) -> tuple[Path, list[str]]:
    marked = re.compile(f"(?<=<!-- {re.escape(name)} -->\n)(.*?)(?=<!-- end -->)", re.DOTALL)
    for page in sorted(DOCS.rglob("*.md")):
        if len(parts := marked.split(page.read_text("utf-8"))) == 3:
            return page, parts
    raise LookupError(f"no page in {DOCS} has a place for the table {name!r}")


def published(name: str) -> dict[str, list[str]]:
    """The rows that stand there now, by their first cell."""
    rows = [line[2:-2].split(" | ") for line in _place(name)[1][1].splitlines()[2:]]
    return {row[0]: row for row in rows}


def publish(name: str, text: str) -> None:
    print(text, flush=True)
    page, (before, _, after) = _place(name)
    page.write_text(f"{before}{text}\n{after}", "utf-8")
