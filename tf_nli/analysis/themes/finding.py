"""From a file's passages to its themes: sample, propose, select, and count."""

from functools import partial
from numbers import Integral

import numpy as np

from tf_nli.analysis.query_rows import QueryRows
from tf_nli.analysis.quotes import quoted_places
from tf_nli.analysis.themes.bank import Kind
from tf_nli.analysis.themes.candidates import candidates
from tf_nli.analysis.themes.kinds import KindClassifier
from tf_nli.analysis.themes.language import check_language, main_language
from tf_nli.analysis.themes.result import Theme, Themes
from tf_nli.analysis.themes.sample import Mask, Sample, counted_rows, searched_rows, some_rows
from tf_nli.analysis.themes.selection import select
from tf_nli.classes import ENTAILMENT
from tf_nli.errors import UserError
from tf_nli.passages.framing import unframed
from tf_nli.passages.layout import Layout
from tf_nli.questions.queries import Queries
from tf_nli.scoring.rows import answer_rows
from tf_nli.scoring.scorer import Scorer

MOST_THEMES = 100
EXAMPLES = 3


def check_count(count: int) -> None:
    if not isinstance(count, Integral) or not 0 <= count <= MOST_THEMES:
        raise UserError(f"cannot find {count!r} themes; ask for a number up to {MOST_THEMES}")


def find_themes(
    layout: Layout,
    scorer: Scorer,
    hidden: Mask,
    count: int,
    language: str | None,
    given: Queries,
    kinds: dict[str, Kind],
) -> Themes:
    """Up to `count` themes beside the queries `given`, some of whose `kinds` may be known.

    A `hidden` row is counted, but none of its words is shown.
    """
    check_count(count)
    check_language(language)
    total, rows = len(layout.rows), counted_rows(np.isin(np.arange(len(layout)), layout.rows))
    (layout, scorer), hidden = some_rows(layout, scorer, rows), hidden[rows]
    language = language or main_language(layout.passages.tolist())
    found = _new_queries(layout, scorer, hidden, count, language, given) if count else {}
    classifier = KindClassifier(scorer, language)
    themes, covered = [], np.zeros(len(layout.rows), bool)
    for name, query in (given | found).items():
        ask, shown = partial(answer_rows, layout, scorer, query, {}, "mean"), ~hidden[layout.rows]
        answers = QueryRows(name, layout, scorer.vectors.__getitem__, ask(), ask, shown)
        entails = answers.codes == ENTAILMENT
        if entails.any() or name in given:
            kind, reviews = kinds.get(name) or classifier.kind(query), int(entails.sum())
            share = reviews / max(len(rows), 1)
            themes.append(
                Theme(name, query, kind, reviews, share, _examples(answers), name in found)
            )
            covered |= entails
    if not themes:
        raise UserError(
            "no statement holds for two of these reviews, so they have no themes; check that the "
            "right column was read, or ask your own questions",
            "no-themes",
        )
    themes.sort(key=lambda theme: (theme.new, -theme.reviews * theme.new))
    uncovered = float((~covered).sum() / max(len(rows), 1))
    return Themes(tuple(themes), language, len(rows), total, uncovered)


def _new_queries(
    layout: Layout, scorer: Scorer, hidden: Mask, count: int, language: str, given: Queries
) -> Queries:
    if not len(rows := searched_rows(layout)):
        return {}
    sample, held = Sample(*some_rows(layout, scorer, rows)), []
    for query in given.values():
        answer = answer_rows(sample.layout, sample.scorer, query, {}, "mean")
        held.append(sample.passages_at(answer.position[answer.codes() == ENTAILMENT]))
    offered = candidates(sample, language, ~hidden[rows][sample.layout.rows])
    themes = select(sample, [c for c in offered if c.text not in given], held, count)
    return {theme[0].text: tuple(wording.text for wording in theme) for theme in themes}


def _examples(answers: QueryRows) -> tuple[str, ...]:
    rows = answers.layout.rows[quoted_places(answers, ENTAILMENT, EXAMPLES)]
    sentences = map("".join, answers.sentences(rows))
    return tuple(text if (bare := unframed(text))[1] == "text" else bare[0] for text in sentences)
