"""Splitting a review into passages: sentences, cut further where the encoder could not read them.

The rules are in `passages_rules`. `passages_graph` takes the same steps in a TensorFlow graph.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from tf_nli.passages import patterns as rules

Span = tuple[int, int]

_LINE_BREAK = re.compile(rules.LINE_BREAK)
_LOST_BREAK = re.compile(rules.LOST_BREAK)
_FRAGMENT = re.compile(rules.FRAGMENT)
_JOINS = [(re.compile(f"(?:{j.left})$").search, re.compile(j.right).match) for j in rules.JOINS]
_CUTS = [(cut.limit, re.compile(cut.sign), re.compile(cut.pattern)) for cut in rules.CUTS]
_SHORT = min(cut.limit for cut in rules.CUTS)
_PUNCTUATION = re.compile(rules.PUNCTUATION)
_LIST_MARK = re.compile(rules.LIST_MARK)
# A shortcut, not a rule: one plain sentence, which the steps below would return whole.
_PLAIN = re.compile("[0-9A-Za-zÀ-ÿ][0-9A-Za-zÀ-ÿ ,;:'’\"()/%€+-]*[.!?]*")


def split(text: str) -> list[Span]:
    """The (start, end) of each passage of `text`: in order, trimmed and not overlapping."""
    if len(text) <= _SHORT and _PLAIN.fullmatch(text) and not _LOST_BREAK.search(text):
        return [(0, len(text.rstrip(" ")))]
    passages = []
    fallback: list[Span] = []
    for line in _lines(text):
        for sentence in _sentences(text, *line):
            for start, end in _cut(text, *_strip(text, *sentence, rules.SPACES)):
                if not _PUNCTUATION.fullmatch(text, start, end):
                    passages.append(_tidy(text, start, end))
                elif not fallback and text[start:end].strip(rules.SPACES):
                    fallback = [_strip(text, start, end, rules.SPACES)]
    return passages or fallback


def _lines(text: str) -> Iterator[Span]:
    start = 0
    for match in _LINE_BREAK.finditer(text):
        yield from _unglued(text, start, match.start())
        start = match.end()
    yield from _unglued(text, start, len(text))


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
        if previous and not _joined(previous[-rules.CONTEXT :], fragment):
            yield start, match.start()
            start = match.start()
        previous = fragment
    yield start, end


def _joined(before: str, after: str) -> bool:
    return any(right(after) and left(before) for left, right in _JOINS)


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
