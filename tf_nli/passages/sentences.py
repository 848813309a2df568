"""Splitting a review into passages: sentences, cut further where the encoder could not read them.

The rules are in `patterns`. `graph` takes the same steps in a TensorFlow graph.
"""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import Any

from tf_nli.passages import patterns as rules

Span = tuple[int, int]

_BOILERPLATE = re.compile(rules.BOILERPLATE)
_GAP = re.compile(f"{rules.LINE_BREAK}|[{rules.SPACES}]")
_LINE_BREAK = re.compile(rules.LINE_BREAK)
_LOST_BREAK = re.compile(rules.LOST_BREAK)
_FRAGMENT = re.compile(rules.FRAGMENT)
_JOINS, _WRAPS = (
    [(re.compile(f"(?:{join.left})$").search, re.compile(join.right).match) for join in joins]
    for joins in (rules.JOINS, rules.WRAPS)
)
_CUTS = [(cut.limit, re.compile(cut.sign), re.compile(cut.pattern)) for cut in rules.CUTS]
_SHORT = min(cut.limit for cut in rules.CUTS)
_PUNCTUATION = re.compile(rules.PUNCTUATION)
_LIST_MARK = re.compile(rules.LIST_MARK)
# A shortcut, not a rule: one plain sentence, which the steps below would return whole.
_PLAIN = re.compile("[0-9A-Za-zÀ-ÿ][0-9A-Za-zÀ-ÿ ,;:'’\"()/%€+-]*[.!?]*")
_UNPLAIN = re.compile(f"{rules.LOST_BREAK}|{rules.BOILERPLATE}")


def split(text: str) -> list[Span]:
    """The (start, end) of each passage of `text`: in order, trimmed and not overlapping."""
    if len(text) <= _SHORT and _PLAIN.fullmatch(text) and not _UNPLAIN.search(text):
        return [(0, len(text.rstrip(" ")))]
    passages = []
    fallback: list[Span] = []
    for lines in _paragraphs(_BOILERPLATE.sub(lambda match: "\n" * len(match[0]), text)):
        joined = " ".join(text[start:end] for start, end in lines)
        offsets = list(accumulate((end - start + 1 for start, end in lines[:-1]), initial=0))
        for start, end in _pieces(joined):
            if not _PUNCTUATION.fullmatch(joined, start, end):
                passages.append(_in_text(lines, offsets, *_tidy(joined, start, end)))
            elif not fallback and joined[start:end].strip(rules.SPACES):
                fallback = [_in_text(lines, offsets, *_strip(joined, start, end, rules.SPACES))]
    return passages or fallback


def blanked(text: str) -> str:
    """The same length, with plain spaces for every line break and other gap."""
    return _GAP.sub(lambda match: " " * len(match[0]), text)


def _paragraphs(text: str) -> list[list[Span]]:
    """The trimmed lines, with those together that one wrapped line was broken into."""
    edges = [0, *(edge for match in _LINE_BREAK.finditer(text) for edge in match.span()), len(text)]
    previous, paragraphs = "", list[list[Span]]()
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        start, end = _strip(text, start, end, rules.SPACES)
        line = text[start:end]
        if not (previous and _joined(_WRAPS, previous[-rules.WRAP_CONTEXT :], line)):
            paragraphs.append([])
        paragraphs[-1].append((start, end))
        previous = line
    return paragraphs


def _in_text(lines: list[Span], offsets: list[int], start: int, end: int) -> Span:
    """From a span of the lines joined by spaces, in which they begin at `offsets`."""
    first, last = bisect(offsets, start) - 1, bisect(offsets, end - 1) - 1
    return start + lines[first][0] - offsets[first], end + lines[last][0] - offsets[last]


def _pieces(line: str) -> Iterator[Span]:
    for part in _unglued(line, 0, len(line)):
        for sentence in _sentences(line, *part):
            yield from _cut(line, *_strip(line, *sentence, rules.SPACES))


def _unglued(text: str, start: int, end: int) -> Iterator[Span]:
    for match in _LOST_BREAK.finditer(text, start, end):
        yield start, match.end(1)
        start = match.end(1)
    if start < end:
        yield start, end


def _sentences(text: str, start: int, end: int) -> Iterator[Span]:
    previous = ""
    for match in _FRAGMENT.finditer(text, start, end):
        fragment = match[0]
        if previous and not _joined(_JOINS, previous[-rules.CONTEXT :], fragment):
            yield start, match.start()
            start = match.start()
        previous = fragment
    yield start, end


def _joined(joins: list[Any], before: str, after: str) -> bool:
    return any(right(after) and left(before) for left, right in joins)


def _cut(text: str, start: int, end: int) -> list[Span]:
    pieces = [(start, end)]
    if end - start <= _SHORT:
        return pieces
    for limit, sign, pattern in _CUTS:
        edges = [start]
        for low, high in pieces:
            if high - low > limit and sign.search(text, low, high):
                for match in pattern.finditer(text, low, high):
                    edges.append(match.start(3) if match[3] else match.end())
            else:
                edges.append(high)
        pieces = list(pairwise(edges))
    return pieces


def _strip(text: str, start: int, end: int, characters: str) -> Span:
    rest = text[start:end].lstrip(characters)
    start = end - len(rest)
    return start, start + len(rest.rstrip(characters))


def _tidy(text: str, start: int, end: int) -> Span:
    start, end = _strip(text, start, end, rules.SPACES + rules.BULLETS)
    mark = _LIST_MARK.match(text[start:end])
    return start + (mark.end() if mark else 0), end
