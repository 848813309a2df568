"""From each row's answers to a `Summary`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tf_nli.analysis import comparisons
from tf_nli.analysis.checks import measure
from tf_nli.analysis.groups import Groups
from tf_nli.analysis.query_rows import QueryRows
from tf_nli.analysis.quotes import quoted_places
from tf_nli.analysis.ratings import Ratings, rating_effect
from tf_nli.analysis.summary import (
    Base,
    Counts,
    Estimate,
    Group,
    QuerySummary,
    Quote,
    RatingEffect,
    RatingScale,
    Summary,
    Trend,
)
from tf_nli.classes import CONTRADICTION, ENTAILMENT


@dataclass(frozen=True)
class Columns:
    """The file's other columns that the answers are set against."""

    groups: Groups | None = None
    months: Groups | None = None
    ratings: Ratings | None = None
    date_order: str | None = None  # If the user gave it.


def summarize(
    queries: Sequence[QueryRows], columns: Columns, source: str, file_rows: int | None, quotes: int
) -> Summary:
    layout, scale = queries[0].layout, None
    if ratings := columns.ratings:
        values = ratings.values[layout.rows]
        rated, unread = values[np.isfinite(values)], int(ratings.unread[layout.rows].sum())
        mean = float(rated.mean()) if len(rated) else np.nan
        scale = RatingScale(ratings.column, ratings.top, mean, len(rated), unread)
    covered = np.any([query.codes == ENTAILMENT for query in queries], axis=0)
    return Summary(
        source,
        Base(
            len(layout), file_rows or len(layout), len(layout.rows), int(layout.non_answers.sum())
        ),
        tuple(_summarize_query(query, columns, quotes) for query in queries),
        columns.groups.columns if columns.groups else (),
        columns.months.columns[0] if columns.months else None,
        scale,
        uncovered=float(1 - covered.mean()) if len(covered) else None,
    )


def _summarize_query(query: QueryRows, columns: Columns, quotes: int) -> QuerySummary:
    answered, whole = query.answer.answered, Groups((), [()], np.zeros(len(query.layout), np.intp))
    months, trend = _months(query, columns.months) if columns.months else ((), None)
    return QuerySummary(
        query.name,
        query.answer.wordings,
        _groups(query, whole)[0][0].counts,
        measure(query),
        answers=len(answered),
        answers_yes=sum(answered.values()),
        answers_matched=query.matched,
        quotes=_quotes(query, ENTAILMENT, quotes, columns),
        counter_quotes=_quotes(query, CONTRADICTION, quotes, columns),
        groups=_groups(query, columns.groups)[0] if columns.groups else (),
        months=months,
        trend=trend,
        rating=_rating(query, columns.ratings) if columns.ratings else None,
    )


def _groups(
    query: QueryRows, groups: Groups
) -> tuple[tuple[Group, ...], NDArray[np.floating] | None]:
    """Also each group's plausible true counts, if the query is checked."""
    size = len(groups.keys)
    tallies = np.bincount(4 * groups.of_row + query.answer.codes() + 1, minlength=4 * size)
    no_text, labels = tallies[::4], tallies.reshape(size, 4)[:, 1:]
    reviews, agree, draws = labels.sum(1), labels[:, ENTAILMENT], None
    with np.errstate(invalid="ignore"):
        shares = [Estimate(share) for share in (agree / reviews).tolist()]
    checked = np.zeros(size, int)
    if query.estimator and size:
        group_of, population = groups.of_row[query.layout.rows], query.population
        draws = query.estimator.by_group(group_of, size)
        places = np.flatnonzero(np.isin(population.text_of, list(query.checks)))
        pairs = np.unique(population.text_of[places] * size + group_of[places])
        checked = np.bincount(pairs % size, minlength=size)
        with np.errstate(invalid="ignore"):
            ends = np.quantile(draws, [0.5, 0.025, 0.975], axis=1) / reviews
        shares = [
            Estimate(*each) if n else Estimate(np.nan)
            for each, n in zip(ends.T.tolist(), reviews, strict=True)
        ]
    counts = map(
        Counts, reviews.tolist(), *labels.T.tolist(), no_text.tolist(), shares, checked.tolist()
    )
    standings = comparisons.standings(agree, reviews, draws)
    return tuple(map(Group, groups.keys, counts, standings)), draws


def _months(query: QueryRows, months: Groups) -> tuple[tuple[Group, ...], Trend | None]:
    groups, draws = _groups(query, months)
    dated = tuple(group for group in groups if group.key != ("",))  # The blank sorts last.
    return dated, comparisons.trend(
        np.array([group.key[0] for group in dated], "datetime64[M]").astype(int),
        np.array([group.counts.entailment for group in dated]),
        np.array([group.counts.reviews for group in dated]),
        None if draws is None else draws[: len(dated)],
    )


def _rating(query: QueryRows, ratings: Ratings) -> RatingEffect | None:
    values = ratings.values[query.layout.rows]
    levels, level_of, reviews = np.unique(values, return_inverse=True, return_counts=True)
    if not (rated := np.isfinite(levels)).any():
        return None
    if query.estimator:
        agree = query.estimator.by_level(level_of, levels)
    else:
        agree = np.bincount(level_of, query.codes == ENTAILMENT, len(levels))[:, None].astype(float)
    return rating_effect(levels[rated], reviews[rated], agree[rated], ratings.top)


def _quotes(query: QueryRows, label: int, limit: int, columns: Columns) -> tuple[Quote, ...]:
    places = quoted_places(query, label, limit)
    rows, groups, months = query.layout.rows[places], columns.groups, columns.months
    stars = columns.ratings.values[rows] if columns.ratings else np.full(len(rows), np.nan)
    return tuple(
        Quote(
            *sentence,
            row=int(row),
            probability=float(query.answer.probabilities[row, label]),
            confirmed=bool(query.verdicts[place] > 0),
            group=groups.keys[groups.of_row[row]] if groups else (),
            month=months.keys[months.of_row[row]][0] if months else "",
            rating=None if np.isnan(rating) else float(rating),
        )
        for place, row, sentence, rating in zip(
            places, rows, query.sentences(rows), stars, strict=True
        )
    )
