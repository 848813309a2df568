"""From a file's passages to its themes: sample, propose, select, and count."""

from functools import partial
from numbers import Integral

import numpy as np

from tf_nli.analysis.query_rows import QueryRows
from tf_nli.analysis.quotes import quoted_places
from tf_nli.analysis.themes import bank
from tf_nli.analysis.themes.bank import Kind
from tf_nli.analysis.themes.candidates import Candidate, candidates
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
from tf_nli.scoring.sharpening import unit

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
    classifier, found = KindClassifier(scorer, language), {}
    kinds = {name: kinds.get(name) or classifier.kind(query) for name, query in given.items()}
    if count and len(searched := searched_rows(layout)):
        sample = Sample(*some_rows(layout, scorer, searched))
        offered = candidates(sample, language, ~hidden[searched][sample.layout.rows], classifier)
        for name, theme in _new_themes(sample, offered, count, given, kinds).items():
            found[name], kinds[name] = tuple(wording.text for wording in theme), theme[0].kind
    themes, covered = [], np.zeros(len(layout.rows), bool)
    for name, query in (given | found).items():
        ask, shown = partial(answer_rows, layout, scorer, query, {}, "mean"), ~hidden[layout.rows]
        answers = QueryRows(name, layout, scorer.vectors.__getitem__, ask(), ask, shown)
        entails = answers.codes == ENTAILMENT
        if entails.any() or name in given:
            kind, reviews = kinds[name], int(entails.sum())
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


def _new_themes(
    sample: Sample,
    offered: list[Candidate],
    count: int,
    given: Queries,
    kinds: dict[str, Kind],
) -> dict[str, list[Candidate]]:
    """Each new theme's wordings, by its name."""
    bare = {s.text for language in bank.LANGUAGES for s in bank.statements(language) if s.bare}
    hers = []
    for name, query in given.items():
        answer = answer_rows(sample.layout, sample.scorer, query, {}, "mean")
        held = sample.passages_at(answer.position[answer.codes() == ENTAILMENT])
        wordings = query if isinstance(query, tuple) else ()
        vectors = [sample.scorer.hypothesis(wording) for wording in wordings]
        for wording, vector in zip(wordings, vectors, strict=True):
            held |= sample.matches(wording, vector)[0]
        direction = unit(np.array(vectors))[0] if vectors else 0 * sample.directions[0]
        hers.append(Candidate(name, kinds[name], not bare.isdisjoint(wordings), direction, held))
    offered = [candidate for candidate in offered if candidate.text not in given]
    themes = select(sample, offered, hers, count)
    return {theme[0].text: theme for theme in themes}


def _examples(answers: QueryRows) -> tuple[str, ...]:
    rows = answers.layout.rows[quoted_places(answers, ENTAILMENT, EXAMPLES)]
    sentences = map("".join, answers.sentences(rows))
    return tuple(text if (bare := unframed(text))[1] == "text" else bare[0] for text in sentences)
