"""A user's text as documents, each a run of sentences, and the part of it that is held out."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from tf_nli.passages.sentences import split
from tf_nli.tables import ReadOptions
from tf_nli.tables.reviews import read_reviews

Document = tuple[str, ...]

LONGEST = 50  # In sentences. A book in one row is cut, so that some of it can be held out.
HELD_OUT_SHARE, HELD_OUT_SENTENCES = 0.1, 1000


def as_documents(texts: Iterable[str]) -> list[Document]:
    """Repeats are dropped, since a copy of a held-out document must not be trained on."""
    documents: dict[Document, None] = {}
    for text in texts:
        sentences = tuple(text[start:end] for start, end in split(text))
        for start in range(0, len(sentences), LONGEST):
            documents[sentences[start : start + LONGEST]] = None
    return list(documents)


def read_documents(
    paths: Sequence[str | Path], options: ReadOptions, columns: Sequence[str] = ()
) -> list[Document]:
    """A row is a document. Its `columns` follow each other, as a title and a body do."""
    texts: list[str] = []
    for path in paths:  # One at a time, since each may have its own name for the text.
        found = read_reviews([path], options, text=columns)
        texts += map("\n".join, zip(*map(found.table.texts, found.roles), strict=True))
    return as_documents(texts)


def has_neighbours(document: Document) -> bool:
    return len(set(document)) > 1


def hold_out(documents: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Training and held-out documents. Each side gets some with neighbours, if two have them."""
    training, held, rng = [], [], np.random.default_rng(seed)
    for linked in (True, False):
        group = [document for document in documents if has_neighbours(document) == linked]
        share = min(HELD_OUT_SHARE, HELD_OUT_SENTENCES / max(1, sum(map(len, group))))
        count = max(round(share * len(group)), len(group) > 1)
        shuffled = [group[i] for i in rng.permutation(len(group))]
        held += shuffled[:count]
        training += shuffled[count:]
    return training, held
