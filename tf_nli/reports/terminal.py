"""A summary as text for a terminal."""

import sys
import textwrap

from tf_nli.analysis.highlights import highlights
from tf_nli.analysis.summary import QuerySummary, Quote, Summary
from tf_nli.classes import CLASSES
from tf_nli.reports.words import Words, marked
from tf_nli.tables import terminal_safe

MAX_GROUPS = 40
WIDTH = 100


def clip(text: str, width: int) -> str:
    """One harmless line."""
    text = terminal_safe(" ".join(text.split()))
    return text if len(text) <= width else text[: width - 3].rstrip() + "..."


def show(text: str) -> None:
    """Prints even where the output's encoding, as in a Windows pipe, lacks a review's emoji."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))


def describe(summary: Summary, words: Words) -> str:
    """For each query the share, the counts, the clearest passages and any breakdown."""
    lines = [clip(line, 2 * WIDTH) for line in (words.title(summary), *words.base(summary)) if line]
    total = summary.base.reviews
    word_width, count_width = max(map(len, words.counted)), len(words.number(total))
    for query in summary.queries:
        name, wordings = query.name, query.wordings
        heading = name if wordings == (name,) else f"{name}: {' | '.join(wordings)}"
        lines += ["", clip(heading, WIDTH), f"  {words.share}: {words.headline(query)}"]
        lines += [_wrapped(remark, "  ") for remark in words.remarks(query)]
        quoted = query.quotes, (), query.counter_quotes
        for label, word, quotes in zip(CLASSES, words.counted, quoted, strict=True):
            found = getattr(query.counts, label)
            lines.append(
                f"  {word:<{word_width}}  {words.number(found):>{count_width}}"
                f"  {words.percent(found, total):>4}  ({label})"
            )
            lines += [f"      {_quote(quote, words)}" for quote in quotes]
        if query.groups:
            lines += ["", *_table(summary, query, words)]
    for note in words.footnotes(summary):
        lines += ["", _wrapped(note, "")]
    return "\n".join(lines)


def overview(summary: Summary, words: Words) -> str:
    """A line for each query, under its kind."""
    lines = [clip(line, 2 * WIDTH) for line in (words.title(summary), *words.base(summary)) if line]
    width = max(len(clip(query.name, 60)) for query in summary.queries)
    for kind, queries in highlights(summary).ranked.items():
        lines += ["", words.kind_name(kind)]
        lines += [f"  {clip(q.name, 60):<{width}}  {words.headline(q)}" for q in queries]
    return "\n".join(lines)


def _wrapped(text: str, indent: str) -> str:
    return textwrap.indent(textwrap.fill(text, WIDTH - len(indent), break_on_hyphens=False), indent)


def _quote(quote: Quote, words: Words) -> str:
    """A long sentence loses its start before it loses its evidence."""
    mark = words.confirmed if quote.confirmed else f"{quote.probability:.2f}"
    width, before = WIDTH - 8 - len(mark), quote.before
    if len(before) > (room := max(width - len(quote.evidence) - 8, 12)):
        before = "..." + before[-room:]
    return f"{mark}  {clip(marked(before, quote.evidence, quote.after), width)}"


def _table(summary: Summary, query: QuerySummary, words: Words) -> list[str]:
    rows = [[clip(", ".join(summary.by), 40), words.reviews, *words.counted]]
    shares = [words.share if query.checks else f"{words.share} ({words.unchecked})"]
    for group in query.largest_groups(MAX_GROUPS):
        counts = group.counts
        found = [getattr(counts, label) for label in CLASSES]
        cells = [f"{words.number(n)} {words.percent(n, counts.reviews):>4}" for n in found]
        name = words.group(tuple(clip(value, 32) for value in group.key))
        rows.append([name, words.number(counts.reviews), *cells])
        shares.append(words.group_share(group))
    first, *widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  " + "   ".join([name.ljust(first), *map(str.rjust, cells, widths), share])
        for (name, *cells), share in zip(rows, shares, strict=True)
    ]
    if len(query.groups) > MAX_GROUPS:
        lines.append("  " + words.largest.format(MAX_GROUPS, words.number(len(query.groups))))
    return lines
