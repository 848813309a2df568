"""What a report leads with: the ranked themes, the costliest one, and those that are rising."""

from dataclasses import dataclass
from typing import get_args

from tf_nli.analysis.periods import halves
from tf_nli.analysis.summary import Kind, QuerySummary, Summary


@dataclass(frozen=True)
class Highlights:
    ranked: dict[Kind, list[QuerySummary]]  # Each kind that has any: largest first, verdicts last.
    largest: QuerySummary | None
    complaint: QuerySummary | None
    praise: QuerySummary | None
    costliest: QuerySummary | None  # Only where the range of its cost leaves out zero.
    rising: list[QuerySummary]  # Complaints first, and then by the size of the rise.


def highlights(summary: Summary) -> Highlights:
    """A bare verdict says nothing of what to mend, so it leads only where nothing else can."""
    by_size = sorted(summary.queries, key=lambda query: (query.bare, -query.counts.share.value))
    ranked = {kind: [q for q in by_size if q.kind == kind] for kind in get_args(Kind)}
    found = [query for query in by_size if query.counts.share.value > 0]
    costs = [
        (query.bare, query.rating.impact.value, place)
        for place, query in enumerate(found)
        if query.rating and query.kind != "praise" and (query.rating.impact.high or 0) < 0
    ]

    def largest(*kinds: Kind) -> QuerySummary | None:
        return next((query for query in found if query.kind in kinds), None)

    def urgency(query: QuerySummary) -> tuple[bool, bool, float]:
        before, after = halves(query.months)
        return query.bare, query.kind != "complaint", before.share.value - after.share.value

    return Highlights(
        {kind: queries for kind, queries in ranked.items() if queries},
        largest(*ranked),
        largest("complaint"),
        largest("praise"),
        found[min(costs)[-1]] if costs else None,
        sorted((query for query in found if query.trend == "rising"), key=urgency),
    )
