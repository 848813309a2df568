"""Answers as text for a terminal."""

import sys
from typing import TYPE_CHECKING

import pandas as pd

from tf_nli.analysis.groups import Groups, largest
from tf_nli.classes import CLASSES
from tf_nli.reports.words import Words, words_for
from tf_nli.tables import terminal_safe

if TYPE_CHECKING:
    from tf_nli.corpus.answers import Answers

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


def describe(
    answers: "Answers",
    groups: Groups | None = None,
    language: str = "en",
    title: str = "",
    examples: int = 3,
) -> str:
    """For each query the counts, the shares, the clearest passages and any breakdown."""
    words = words_for(language)
    summary = answers.summary()
    breakdown = answers.summary(groups) if groups and groups.columns else None
    total, skipped = summary["reviews"].iloc[0], summary["no_text"].iloc[0]
    lines = [words.total.format(words.number(total))]
    if skipped:
        lines[0] += "; " + words.skipped.format(words.number(skipped))
    if title:
        lines.insert(0, clip(title, 2 * WIDTH))
    word_width, count_width = max(map(len, words.counted)), len(words.number(total))
    for position, name in enumerate(answers.names):
        wordings = answers.wordings(name)
        heading = name if wordings == (name,) else f"{name}: {' | '.join(wordings)}"
        lines += ["", clip(heading, WIDTH)]
        for label, word in zip(CLASSES, words.counted, strict=True):
            found = summary[label].iloc[position]
            lines.append(
                f"  {word:<{word_width}}  {words.number(found):>{count_width}}"
                f"  {words.percent(found, total):>4}  ({label})"
            )
            if label != "neutral":
                clearest = answers.clearest(name, label, examples)
                for _, _, probability, _, text in clearest.itertuples():
                    lines.append(f"      {probability:.2f}  {clip(text, WIDTH - 12)}")
        if groups and breakdown is not None:
            lines += ["", *_table(breakdown, groups, position, words)]
    return "\n".join(lines)


def _table(summary: pd.DataFrame, groups: Groups, query: int, words: Words) -> list[str]:
    rows = [[clip(", ".join(groups.columns), 40), words.reviews, *words.counted]]
    for key, counts in largest(summary, groups, query, MAX_GROUPS):
        found = [getattr(counts, label) for label in CLASSES]
        cells = [f"{words.number(n)} {words.percent(n, counts.reviews):>4}" for n in found]
        name = words.group(tuple(clip(value, 32) for value in key))
        rows.append([name, words.number(counts.reviews), *cells])
    first, *widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  " + "   ".join([name.ljust(first), *map(str.rjust, cells, widths)])
        for name, *cells in rows
    ]
    if len(groups.keys) > MAX_GROUPS:
        lines.append("  " + words.largest.format(MAX_GROUPS, words.number(len(groups.keys))))
    return lines
