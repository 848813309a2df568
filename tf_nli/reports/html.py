"""A report in one HTML file, which runs no script and fetches nothing."""

from importlib import resources
from pathlib import Path
from typing import TYPE_CHECKING, Any

import jinja2

from tf_nli.analysis.groups import Groups, largest
from tf_nli.reports.words import Words
from tf_nli.tables import terminal_safe
from tf_nli.tables.output import replacing

if TYPE_CHECKING:
    from tf_nli.corpus.answers import Answers

MAX_GROUPS = 100
EXAMPLES = 5


def write(answers: "Answers", path: str | Path, groups: Groups, words: Words, title: str) -> None:
    totals = list(answers.summary().itertuples())
    breakdown = answers.summary(groups)
    queries = [
        {
            "name": name,
            "wordings": [text for text in answers.wordings(name) if text != name],
            "counts": totals[position],
            "groups": largest(breakdown, groups, position, MAX_GROUPS) if groups.columns else [],
            "entailment": _examples(answers, name, "entailment", groups),
            "contradiction": _examples(answers, name, "contradiction", groups),
        }
        for position, name in enumerate(answers.names)
    ]
    template = resources.files(__package__).joinpath("report.html").read_text("utf-8")
    page = (
        templates()
        .from_string(template)
        .render(words=words, title=title, queries=queries, groups=groups)
    )
    with replacing(path, answers.privacy) as temporary:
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


def _examples(answers: "Answers", name: str, label: str, groups: Groups) -> list[Any]:
    return [
        (text, probability, groups.keys[groups.of_row[position]])
        for position, probability, _, text in answers.clearest(name, label, EXAMPLES).to_numpy()
    ]
