"""The parts of the page that show a visitor's data, as HTML in which their text stays text."""

from functools import cache
from importlib import resources
from typing import Any

from tf_nli.app.phrases import PHRASES
from tf_nli.app.visit import PAGE, Visit
from tf_nli.classes import CLASSES
from tf_nli.interfaces import Floats
from tf_nli.reports.html import templates
from tf_nli.reports.words import words_for
from tf_nli.texts import as_texts

MAX_GROUPS = 24
# Gradio passes a panel through templates of its own, in which these characters are code.
_INERT = {ord(character): f"&#{ord(character)};" for character in "{}$`@\\"}


@cache
def _macros(language: str) -> Any:
    source = resources.files(__package__).joinpath("panels.html").read_text("utf-8")
    names = {"say": PHRASES[language], "words": words_for(language)}
    return templates().from_string(source, names).module


def panel(language: str, name: str, *arguments: Any) -> str:
    """What the macro of that name in panels.html gives."""
    html = getattr(_macros(language), name)(*arguments)
    return f'<div class="tf" lang="{language}">{html}</div>'.translate(_INERT)


def status(visit: Visit) -> str:
    if visit.table is None:
        return ""
    frame, indexing, preview = visit.table.frame, visit.indexing, []
    if not indexing or indexing.columns != visit.columns:
        rows = zip(
            *(as_texts(frame[name].head(50).astype("string")) for name in visit.columns),
            strict=True,
        )
        preview = [text for row in rows if (text := " ".join(row).strip())][:3]
    return panel(visit.language, "status", visit.table.source, len(frame), preview, indexing)


def cards(visit: Visit) -> str:
    found = [(name, visit.corpus and _summary(visit, name)) for name in visit.questions]
    return panel(visit.language, "cards", found, visit.selected)


def question(visit: Visit) -> str:
    return panel(visit.language, "question", visit.selected, visit.questions[visit.selected])


def breakdown(visit: Visit) -> str:
    if not visit.by:
        return ""
    answers = visit.answers(visit.selected)
    groups = visit.groups(answers)
    query = answers.summarize(groups, quotes=0).queries[0]
    shown = [(group.key, group.counts) for group in query.largest_groups(MAX_GROUPS)]
    return panel(visit.language, "breakdown", shown, len(groups.keys))


def reviews(visit: Visit) -> str:
    (shown, total), counts = visit.reviews(), _summary(visit, visit.selected).counts
    answered, first = len(visit.labels.get(visit.selected, {})), PAGE * visit.page
    return panel(visit.language, "reviews", visit.view, counts, answered, shown, first, total)


def pair(language: str, probabilities: Floats) -> str:
    shares = dict(zip(CLASSES, (1000 * probabilities).tolist(), strict=True)) | {"reviews": 1000}
    return panel(language, "pair", shares, int(probabilities.argmax()))


def _summary(visit: Visit, name: str) -> Any:
    return visit.answers(name).summarize(quotes=0).queries[0]
