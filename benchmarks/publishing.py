"""Writing a benchmark's table into the docs, between `<!-- NAME -->` and `<!-- end -->`."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

RESULTS = Path(__file__).parents[1] / "docs" / "results"
Rows = Iterable[Sequence[object]]


def table(header: Sequence[object], rows: Rows) -> str:
    lines = ["| " + " | ".join(map(str, cells)) + " |" for cells in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])


def _place(name: str) -> tuple[Path, list[str]]:
    marked = re.compile(f"(?<=<!-- {re.escape(name)} -->\n)(.*?)(?=<!-- end -->)", re.DOTALL)
    for page in sorted(RESULTS.glob("*.md")):
        if len(parts := marked.split(page.read_text("utf-8"), maxsplit=1)) == 3:
            return page, parts
    raise LookupError(f"no page in {RESULTS} has a place for the table {name!r}")


def published(name: str) -> dict[str, list[str]]:
    """The rows that stand there now, by their first cell."""
    rows = [line[2:-2].split(" | ") for line in _place(name)[1][1].splitlines()[2:]]
    return {row[0]: row for row in rows}


def publish(name: str, header: Sequence[object], rows: Rows, write: bool = True) -> None:
    """Prints the table, and with `write` puts it in the docs."""
    print(text := table(header, rows), end="\n\n", flush=True)
    if write:
        page, (before, _, after) = _place(name)
        page.write_text(f"{before}{text}\n{after}", "utf-8")


def publish_rows(name: str, header: Sequence[object], rows: Rows, write: bool = True) -> None:
    """The same, keeping the published rows that these do not replace."""
    kept = published(name) if write else {}
    publish(name, header, (kept | {str(r[0]): list(map(str, r)) for r in rows}).values(), write)


def publish_wait(what: str, script: str, result: str, write: bool = True) -> None:
    """A row of the one table that several scripts share."""
    publish_rows("waits", ("what", "result", "script"), [(what, result, f"`{script}`")], write)
