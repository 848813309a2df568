"""A summary's figures as the sentences and charts that the page's template lays out."""

from importlib import resources

import yaml
from markupsafe import Markup

from tf_nli.analysis.comparisons import FEWEST_MONTHS, SMALLEST_GROUP
from tf_nli.analysis.highlights import highlights
from tf_nli.analysis.periods import course, halves, month_number
from tf_nli.analysis.summary import Estimate, Kind, QuerySummary, Quote, Summary
from tf_nli.reports import charts
from tf_nli.reports.words import Words
from tf_nli.tables import terminal_safe

CONTEXT, EVIDENCE = 90, 300  # The most characters that a quote shows around and of its evidence.
ARROWS = {"rising": "▲", "higher": "▲", "falling": "▼", "lower": "▼"}


class Page:
    CHARTED_GROUPS = 6

    def __init__(self, summary: Summary, words: Words) -> None:
        self.summary, self.words = summary, words
        source = resources.files(__package__) / "page" / f"{words.language}.yaml"
        self._phrases = yaml.safe_load(source.read_text("utf-8"))
        self.top = highlights(summary)
        self.anchors = {query.name: f"q{i}" for i, query in enumerate(summary.queries, 1)}
        self.months = [
            month_number(m.key[0]) for m in summary.queries[0].months if m.counts.reviews
        ]
        self.trend_tested = len(self.months) >= FEWEST_MONTHS
        self.unchecked = sum(not query.checks for query in summary.queries)
        self.out_of = summary.rating.top if summary.rating else 0
        self.unit = self.say("stars" if self.out_of == 5 else "points")

    def say(self, phrase: str, *values: object) -> str:
        """A phrase with two forms has the first for one of its first value. Counts are worded."""
        forms = self._phrases[phrase]
        text = forms[values[0] != 1] if isinstance(forms, list) else forms
        return str(text).format(*(self.words.number(v) if type(v) is int else v for v in values))

    def share(self, share: Estimate) -> str:
        """Only a checked share earns a decimal."""
        return (self.words.percent if share.low is None else self.words.fraction)(share.value)

    def range(self, share: Estimate) -> str:
        if share.low is None or share.high is None:
            return self.words.unchecked
        return self.say("between", self.words.fraction(share.low), self.words.fraction(share.high))

    def signed(self, value: float) -> str:
        return self.words.decimal(value, "+.2f" if round(value, 2) else "z.2f").replace("-", "−")

    def signed_range(self, estimate: Estimate) -> str:
        return self.say(
            "from_to", *(self.signed(end or 0) for end in (estimate.low, estimate.high))
        )

    def agreeing(self, query: QuerySummary) -> int:
        return round(query.counts.share.value * query.counts.reviews)

    def month(self, key: str) -> str:
        return self._month(month_number(key))

    def period(self, first: int, last: int) -> str:
        start, end = self._month(first), self._month(last)
        if first // 12 != last // 12:
            return f"{start} – {end}"
        return end if first == last else f"{start[:-5]}–{end}"

    def change(self, query: QuerySummary) -> str:
        return " → ".join(self.words.percent(half.share.value) for half in halves(query.months))

    def compared(self, query: QuerySummary) -> str:
        return " → ".join(self.period(half.first, half.last) for half in halves(query.months))

    def flag(self, direction: str | None) -> str:
        return f"{ARROWS[direction]} {getattr(self.words, direction)}" if direction else ""

    def quoted(self, quote: Quote) -> tuple[str, str, str]:
        """A long sentence loses its surroundings before it loses its evidence."""
        before, evidence, after = quote.before, _shortened(quote.evidence, EVIDENCE), quote.after
        before = _shortened(before[::-1], CONTEXT)[::-1]
        return before, evidence, _shortened(after, CONTEXT) if evidence == quote.evidence else ""

    def attribution(self, quote: Quote) -> str:
        group = self.words.group(quote.group) if quote.group != (quote.month,) else ""
        rating = quote.rating is not None and self.words.decimal(quote.rating, ".3g")
        parts = (
            rating and self.say("rated", rating, self.out_of),
            _shortened(group, 60),
            quote.month and self.month(quote.month),
            quote.confirmed and f"✓ {self.words.confirmed}",
        )
        return " · ".join(part for part in parts if part)

    def sides(self) -> list[list[Kind]]:
        """The kinds in the overview's two columns. Each joins the one that is shorter so far."""
        ranked, sides = self.top.ranked, [list[Kind](), list[Kind]()]
        for kind in ranked:
            min(sides, key=lambda side: sum(len(ranked[k]) + 1 for k in side)).append(kind)
        return sides

    def ranking_chart(self, kind: Kind) -> Markup:
        rows = [
            charts.Bar(
                self.say("verdict", query.name) if query.bare else query.name,
                query.counts.share,
                self._marked(query.counts.share),
                self.flag(query.trend),
                self._impact(query),
                f"#{self.anchors[query.name]}",
            )
            for query in self.top.ranked[kind]
        ]
        top = max(charts.reach(query.counts.share) for query in self.summary.queries)
        return charts.bars(rows, charts.COLOURS[kind], self.say(f"{kind}_list"), top)

    def groups_chart(self, query: QuerySummary) -> Markup | None:
        """Of the groups that are large enough for a share to mean something, if there are two."""
        groups = [g for g in query.largest_groups(self.CHARTED_GROUPS) if g.counts.reviews]
        large = [group for group in groups if group.counts.reviews >= SMALLEST_GROUP]
        if len(large) > 1:
            groups = sorted(large, key=lambda group: -group.counts.share.value)
        if not groups or self.summary.by == (self.summary.date,):
            return None
        rows = [
            charts.Bar(
                self.words.group(group.key),
                group.counts.share,
                self._marked(group.counts.share),
                self.flag(group.standing),
                self.say("of", group.counts.reviews),
            )
            for group in groups
        ]
        title = self.words.by.format(terminal_safe(", ".join(self.summary.by)))
        return charts.bars(rows, charts.COLOURS[query.kind], title)

    def months_chart(self, query: QuerySummary) -> Markup | None:
        length, periods = course(query.months)
        if len(periods) < 2:
            return None

        def name(position: int) -> str:
            if length == 3:
                return self.say("quarter", position % 4 + 1, str(position // 4))
            return self._month(position) if length == 1 else str(position)

        points = [
            charts.Point(period.first // length, period.share, period.reviews >= SMALLEST_GROUP)
            for period in periods
        ]
        colour, title = charts.COLOURS[query.kind], self.say("over_time")
        return charts.line(points, colour, title, name, self.words.percent)

    def columns(self) -> str:
        summary = self.summary
        taken = {
            "text_column": summary.text,
            "rating_column": [summary.rating.column] if summary.rating else [],
            "date_column": [summary.date] if summary.date else [],
            "group_column": summary.by,
        }
        parts = [self.say(role, "”, “".join(names)) for role, names in taken.items() if names]
        return self.say("columns", "; ".join(parts)) if parts else ""

    def _month(self, number: int) -> str:
        return f"{self.say('months').split()[number % 12]} {number // 12}"

    def _marked(self, share: Estimate) -> str:
        return self.share(share) + "*" * (share.low is None)

    def _impact(self, query: QuerySummary) -> str:
        unit = "★" if self.out_of == 5 else "pt"
        return f"{self.signed(query.rating.impact.value)} {unit}" if query.rating else ""


def _shortened(text: str, most: int) -> str:
    """Cut between words, where there are any."""
    return text if len(text) <= most else (text[:most].rpartition(" ")[0] or text[:most]) + "…"
