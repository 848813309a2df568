"""Choosing the reviews to quote: confirmed ones first, then the surest, and unlike each other."""

import numpy as np
from numpy.typing import NDArray

from tf_nli.analysis.query_rows import QueryRows
from tf_nli.classes import ENTAILMENT

CANDIDATES = 4  # For each quote. Variety is sought only among the surest.
ALIKE = 0.9  # The cosine above which two passages say the same thing.


def quoted_places(query: QueryRows, label: int, limit: int) -> NDArray[np.intp]:
    places = _candidates(query, label, CANDIDATES * limit)
    directions = query.directions(query.answer.position[query.layout.rows[places]])
    alike = directions @ directions.T > ALIKE
    repeats = np.zeros(len(places), bool)
    for i in range(len(places)):
        repeats[i] = (alike[i, :i] & ~repeats[:i]).any()
    return places[np.sort(np.lexsort((repeats, query.verdicts[places] <= 0))[:limit])]


def _candidates(query: QueryRows, label: int, limit: int) -> NDArray[np.intp]:
    """No sentence comes twice, and none that a refused review holds is offered as agreeing."""
    layout, verdicts = query.layout, query.verdicts
    places = np.flatnonzero((query.codes == label) & (verdicts >= 0) & query.shown)
    sureness = query.answer.probabilities[layout.rows[places], label]
    seen, found = set[str](), list[int]()
    if label == ENTAILMENT and (verdicts < 0).any():
        refused = layout.passage_at(np.flatnonzero(np.repeat(verdicts < 0, layout.counts)))
        seen = set(map(_key, layout.passages[refused]))
    places = places[np.lexsort((-sureness, -verdicts[places]))]
    sentences = layout.passages[layout.passage_at(query.answer.position[layout.rows[places]])]
    for place, key in zip(places, map(_key, sentences), strict=True):
        if len(found) >= limit:
            break
        if key not in seen:
            seen.add(key)
            found.append(int(place))
    return np.array(found, np.intp)


def _key(sentence: str) -> str:
    return sentence.casefold().rstrip(".!")
