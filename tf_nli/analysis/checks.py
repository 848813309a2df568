"""Offering reviews to check, and telling which of the user's answers are checks of this file."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tf_nli.analysis.drawing import Draw, fingerprint, log_odds
from tf_nli.analysis.query_rows import QueryRows
from tf_nli.analysis.summary import Checks
from tf_nli.classes import ENTAILMENT
from tf_nli.errors import UserError
from tf_nli.scoring.contains import containing
from tf_nli.tables.cells import listing

log = logging.getLogger(__name__)


def offer(query: QueryRows, count: int, seed: int) -> list[tuple[int, Draw | None]]:
    """The places of the next reviews of the query's random sample, and how they were drawn."""
    population, keys = query.population, query.layout.keys
    order = population.order(f"{seed} {query.name}")
    places = _shown_places(query)[order]
    free = np.flatnonzero((query.verdicts[population.first[order]] == 0) & (places >= 0))[:count]
    own = np.count_nonzero(query.verdicts[population.first]) - len(query.checks)
    common = Draw(fingerprint(keys), 0, 1.0, int(own))
    return [
        (place, replace(common, text=fingerprint(keys[[place]]), density=density))
        for place, density in zip(places[free], population.densities[order[free]], strict=True)
    ]


def offer_containing(
    query: QueryRows, count: int, words: Sequence[str]
) -> list[tuple[int, Draw | None]]:
    """The likeliest matches that have any of the words. They are no random sample."""
    if not all(isinstance(word, str) and word.strip("* ") for word in words):
        raise UserError("a word to look for is empty; give one such as ritardo or ritard*")
    layout, places = query.layout, _shown_places(query)
    starts = layout.passage_at(np.cumsum(layout.counts) - layout.counts)
    hits = np.logical_or.reduceat(containing(layout.passages.tolist(), words), starts)
    places = places[(places >= 0) & hits[places] & (query.verdicts[places] == 0)]
    if not len(places):
        log.warning(
            "no unanswered review has %s; try another word, or its start and a *", listing(words)
        )
    sureness = query.answer.probabilities[layout.rows[places], ENTAILMENT]
    return [(place, None) for place in places[np.argsort(-sureness, kind="stable")[:count]]]


def _shown_places(query: QueryRows) -> np.ndarray:
    """For each text, its first copy that the workbook does not hide, or -1."""
    population = query.population
    shown = population.places[query.shown[population.places]]
    texts, first = np.unique(population.text_of[shown], return_index=True)
    places = np.full(len(population.first), -1)
    places[texts] = shown[first]
    return places


def measure(query: QueryRows) -> Checks | None:
    if not (estimator := query.estimator):
        return None
    population, count = query.population, len(query.checks)
    sharpened = log_odds(query.answer.probabilities[query.layout.rows[population.first]])
    counted, agree = query.codes == ENTAILMENT, float(np.median(estimator.total))
    right = min(estimator.right(counted, np.clip(sharpened - population.logits, -5, 5)), agree)
    # A range's width goes as the root of 1 / checks - 1 / texts.
    needed = 4 / (1 / count + 3 / len(population.first))
    return Checks(
        count,
        int((query.verdicts[population.first[list(query.checks)]] > 0).sum()),
        round(right),
        round(agree) - round(right),
        int(np.ceil(needed - count - 1e-9)),
    )


def report_answers(queries: Sequence[QueryRows]) -> None:
    """Says what became of the user's answers, and stops if their texts were damaged."""
    queries = [query for query in queries if query.answer.answered]
    if not queries:
        return
    file, given = fingerprint(queries[0].layout.keys), sum(len(q.answer.answered) for q in queries)
    drawn = [(text, draw) for query in queries for text, draw in query.draws.items()]
    here = [text for text, draw in drawn if draw.file == file]
    lost = [text for text in here if not queries[0].layout.rows_of(text)]
    if 2 * len(lost) > len(here):
        raise UserError(
            f"{len(lost):,} of the {len(here):,} reviews that you checked are no longer as in the "
            f"file, such as {listing(lost[:1])}; ask again, and change only the column 'match'",
            "checks-damaged",
            count=len(lost),
        )
    matched = sum(query.matched for query in queries)
    log.info(
        f"Answers used: {given:,}; about reviews of this file: {matched:,}; random checks of it: "
        f"{sum(len(query.checks) for query in queries):,}"
    )
    if lost:
        log.warning(
            "checked reviews whose text was changed, such as %s: %d; they are no checks, and only "
            "sharpen",
            *(listing(lost[:1]), len(lost)),
        )
    elif drawn and not here:
        log.warning(
            "your checks were drawn from other reviews, so they only sharpen; to check these, "
            "use --ask (worth_asking in Python)"
        )
    elif not matched:
        log.warning(
            "no answer is about a review of this file, so they only sharpen; to answer about a "
            "review, copy its whole text or use --ask (worth_asking in Python)"
        )
