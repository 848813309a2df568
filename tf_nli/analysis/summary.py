"""Every figure and quote of a report, as plain values. Shares are fractions of rows with text."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["complaint", "praise", "request", "other"]
Standing = Literal["higher", "lower"]
Trend = Literal["rising", "falling"]


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% range, if it has one. The value is NaN for a share of no reviews."""

    value: float
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Base:
    """What the shares are shares of."""

    rows: int  # Those that were read: fewer than `file_rows` in a sample.
    file_rows: int
    reviews: int  # The rows with text.
    non_answers: int  # The reviews, such as "N/A", that are silent on everything.

    @property
    def no_text(self) -> int:
        return self.rows - self.reviews


@dataclass(frozen=True)
class Counts:
    """How many reviews got each label, and the share that agree.

    The share of a checked query is corrected and has a range. Otherwise it is the model's count
    over `reviews`, has no range, and must be shown as unchecked.
    """

    reviews: int
    entailment: int
    neutral: int
    contradiction: int
    no_text: int
    share: Estimate
    checked: int  # The checks among these reviews.


@dataclass(frozen=True)
class Checks:
    """What the answers about randomly drawn reviews show."""

    count: int
    yes: int
    right: int  # Of the reviews labelled entailment, how many likely agree.
    missed: int  # Of the others, how many likely agree.
    to_halve: int  # About how many more checks would halve the range.


@dataclass(frozen=True)
class Group:
    key: tuple[str, ...]  # A value for each column, with "" for a blank and YYYY-MM for a month.
    counts: Counts
    standing: Standing | None  # Against all the other reviews, where the data supports it.


@dataclass(frozen=True)
class RatingScale:
    column: str
    top: int  # The best rating: 5 or 10.
    mean: float  # Over the reviews that have a rating.
    rated: int
    unread: int  # Reviews whose cell holds something else. Blank cells are in neither count.


@dataclass(frozen=True)
class RatingEffect:
    """An association, and no proof of cause."""

    mean: Estimate  # Of those who agree.
    gap: Estimate  # That mean, less the mean of the rest.
    impact: Estimate  # The overall mean, less the mean of the rest: the share times the gap.


@dataclass(frozen=True)
class Quote:
    """A sentence as it was written, in three parts. The middle one decided the label."""

    before: str
    evidence: str
    after: str
    row: int  # From 0.
    probability: float
    confirmed: bool  # The user answered yes about this review.
    group: tuple[str, ...] = ()
    month: str = ""
    rating: float | None = None


@dataclass(frozen=True)
class QuerySummary:
    name: str
    wordings: tuple[str, ...]
    counts: Counts
    checks: Checks | None = None  # None is unchecked.
    answers: int = 0  # The user's own, checks included,
    answers_yes: int = 0  # those of them that are a yes,
    answers_matched: int = 0  # and those that are about a review of this file.
    quotes: tuple[Quote, ...] = ()
    counter_quotes: tuple[Quote, ...] = ()  # From reviews that disagree.
    groups: tuple[Group, ...] = ()  # In the order of their keys.
    months: tuple[Group, ...] = ()  # In order, without the rows that have no date.
    trend: Trend | None = None  # Over the months, where the data supports it.
    rating: RatingEffect | None = None  # None unless both sides have a few ratings.
    kind: Kind = "other"
    bare: bool = False  # A verdict with no subject, such as "The product is excellent".

    def largest_groups(self, limit: int) -> list[Group]:
        """Those that stand out and then the largest, in the order of their keys."""
        groups = self.groups
        order = sorted(
            range(len(groups)), key=lambda i: (not groups[i].standing, -groups[i].counts.reviews)
        )
        return [groups[i] for i in sorted(order[:limit])]


@dataclass(frozen=True)
class Summary:
    source: str  # What the reviews are, such as a file's name.
    base: Base
    queries: tuple[QuerySummary, ...]
    by: tuple[str, ...] = ()  # The columns behind `groups`.
    date: str | None = None  # The column behind `months`.
    rating: RatingScale | None = None
    text: tuple[str, ...] = ()  # The columns that were read as reviews.
    uncovered: float | None = None  # The share that the model counts under no query.
