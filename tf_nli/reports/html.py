"""A report in one HTML file, which runs no script and fetches nothing."""

from importlib import resources
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from tf_nli.analysis.summary import Summary
from tf_nli.reports.words import Words
from tf_nli.tables import Privacy, terminal_safe
from tf_nli.tables.output import replacing

MAX_GROUPS = 100


def write(summary: Summary, path: str | Path, words: Words, privacy: Privacy) -> None:
    page = render(summary, words)
    with replacing(path, privacy) as temporary:
        temporary.write_text(page, "utf-8", errors="replace")


def render(summary: Summary, words: Words) -> str:
    from tf_nli.reports.page_parts import Page  # The app needs `templates` without Matplotlib.

    folder = resources.files(__package__) / "page"
    template = templates().from_string((folder / "report.html").read_text("utf-8"))
    page, styles = Page(summary, words), Markup((folder / "report.css").read_text("utf-8"))
    return template.render(
        summary=summary, words=words, page=page, say=page.say, styles=styles, most=MAX_GROUPS
    )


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
