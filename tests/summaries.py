"""Summaries written out by hand, for tests of what only renders them."""

from tf_nli.analysis.summary import (
    Base,
    Checks,
    Counts,
    Estimate,
    Group,
    QuerySummary,
    Quote,
    RatingEffect,
    Summary,
)


def counts(agree, reviews=200, within=None):
    share = agree / reviews if reviews else float("nan")
    ends = (share - within, share + within) if within else ()
    return Counts(reviews, agree, reviews - agree, 0, 0, Estimate(share, *ends), 48 * bool(within))


def group(key, agree, reviews, standing=None, within=None):
    return Group((key,), counts(agree, reviews, within), standing)


def months(*agree, reviews=50):
    return tuple(group(f"2025-{i:02}", n, reviews) for i, n in enumerate(agree, 1))


def effect(impact, within=0.05):
    def around(value):
        return Estimate(value, value - within, value + within)

    return RatingEffect(around(2.0), around(-2.5), around(impact))


def quote(evidence, before="", after="", **more):
    return Quote(before, evidence, after, 0, 0.9, more.pop("confirmed", False), **more)


def query(name, agree, kind="other", within=None, **more):
    checks = Checks(48, 20, agree - 5, 5, 150) if within else None
    return QuerySummary(name, (name,), counts(agree, within=within), checks, kind=kind, **more)


def summary(*queries, source="estate.csv", base=None, **more):
    return Summary(source, base or Base(200, 200, 200, 0), queries, **more)
