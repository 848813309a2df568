"""A report in one HTML file, which runs no script and fetches nothing."""

from importlib import resources
from pathlib import Path
from typing import Any

import jinja2

from tf_nli.analysis.summary import Summary
from tf_nli.reports.words import Words
from tf_nli.tables import Privacy, terminal_safe
from tf_nli.tables.output import replacing

MAX_GROUPS = 100


def write(summary: Summary, path: str | Path, words: Words, privacy: Privacy) -> None:
    source = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    page = templates().from_string(source).render(summary=summary, words=words, most=MAX_GROUPS)
    with replacing(path, privacy) as temporary:
        temporary.write_text(page, "utf-8", errors="replace")


def templates() -> jinja2.Environment:
    """Keeps every value plain text."""
    return jinja2.Environment(
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printable,
    )


def _printable(value: Any) -> Any:
    """Escaping leaves control characters, and those that reverse the text after them."""
    return terminal_safe(value) if type(value) is str else value
