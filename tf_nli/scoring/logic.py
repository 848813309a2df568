"""`all`, `any`, `not` and `contains` over whole reviews, written over `ops` as `decision` is.

A combination takes the probabilities of the part that settles it, in the order contradiction <
neutral < entailment. So its label follows from its parts' labels, and is still the likeliest.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from types import ModuleType
from typing import Any, NamedTuple

from tf_nli.classes import CONTRADICTION, ENTAILMENT, NEUTRAL
from tf_nli.questions.combinations import Combination, Leaf, Query
from tf_nli.scoring.decision import CERTAIN, Array, Decision, denied

Decided = Mapping[Leaf, Decision]


class _Part(NamedTuple):
    probabilities: Array
    position: Array
    unquoted: Array  # 1 where it holds by what the review leaves unsaid, so no passage shows it.


def found(ops: ModuleType, hits: Array, reviews: Any) -> Decision:
    """The decision of `contains`, from a truth value at each position."""
    position = reviews.argmax(ops.floats(hits))
    hit = ops.take(hits, position)[:, None]
    return Decision(ops.where(hit, CERTAIN[ENTAILMENT], CERTAIN[NEUTRAL]), position)


def combined(
    ops: ModuleType, query: Query, decided: Decided, silent: Array, verdicts: Array = None
) -> Decision:
    """A query's decision from those of its leaves.

    Args:
        silent: Which reviews are non-answers. They do not even agree with a `not`.
        verdicts: For each review, 1 where the user answered yes, -1 for no, and otherwise 0.
    """
    scores, position, _ = _evaluated(ops, query, decided)
    scores = ops.where(silent[:, None], CERTAIN[NEUTRAL], scores)
    if verdicts is not None:
        scores = ops.where((verdicts < 0)[:, None], denied(scores), scores)
        scores = ops.where((verdicts > 0)[:, None], CERTAIN[ENTAILMENT], scores)
    return Decision(scores, position)


def implied(
    ops: ModuleType, query: Query, decided: Decided, verdicts: Array
) -> Iterator[tuple[Leaf, Array]]:
    """What answers to a whole query say of each leaf, as verdicts.

    A yes to `all` is a yes to every part, and a no is laid on the least likely part. `any` is the
    mirror image.
    """
    if not isinstance(query, Combination):
        yield query, verdicts
        return
    verdicts = -verdicts if query.operator == "not" else verdicts
    sign = -1 if query.operator == "all" else 1
    chances = [_evaluated(ops, part, decided).probabilities[:, ENTAILMENT] for part in query.parts]
    settling = ops.argmax(sign * ops.stack(chances, 1), 1)
    for number, part in enumerate(query.parts):
        told = (sign * verdicts < 0) | (settling == number)
        yield from implied(ops, part, decided, ops.where(told, verdicts, 0))


def _evaluated(ops: ModuleType, query: Query, decided: Decided) -> _Part:
    if not isinstance(query, Combination):
        scores, position = decided[query]
        return _Part(scores, position, ops.zeros_like(scores[:, 0]))
    parts = [_evaluated(ops, part, decided) for part in query.parts]
    if query.operator != "all":
        either = _strongest(ops, parts, 1.0)
        return either if query.operator == "any" else _negated(ops, either)
    weakest = _strongest(ops, parts, -1.0)
    least = reduce(ops.minimum, (part.probabilities[:, ENTAILMENT] for part in parts))
    scores = weakest.probabilities
    # To the label's own class, which therefore stays the likeliest.
    gain = ops.take(CERTAIN, ops.argmax(scores, 1)) - CERTAIN[ENTAILMENT]
    return weakest._replace(probabilities=scores + (scores[:, ENTAILMENT] - least)[:, None] * gain)


def _strongest(ops: ModuleType, parts: Sequence[_Part], sign: float) -> _Part:
    """Or with `sign` -1 the weakest. Of parts that hold, one with a passage gives the position."""
    keys = sign * ops.stack([_strength(ops, part.probabilities) for part in parts], 1)
    scores, positions, unquoted = (ops.stack(each, 1) for each in zip(*parts, strict=True))
    settling, quoted = ops.argmax(keys, 1), ops.argmax(keys - unquoted, 1)
    return _Part(
        ops.pick(scores, settling), ops.pick(positions, quoted), ops.pick(unquoted, quoted)
    )


def _strength(ops: ModuleType, scores: Array) -> Array:
    label = ops.argmax(scores, 1)
    agreeing = scores[:, ENTAILMENT] + 2 * ops.floats(label == ENTAILMENT)
    return ops.where(label == CONTRADICTION, -scores[:, CONTRADICTION], agreeing)


def _negated(ops: ModuleType, part: _Part) -> _Part:
    """It holds unless the part does, so entailment is weighed against its nearest rival."""
    entails = part.probabilities[:, ENTAILMENT]
    rival = ops.maximum(part.probabilities[:, NEUTRAL], part.probabilities[:, CONTRADICTION])
    holds = (rival / (rival + entails))[:, None]
    scores = holds * CERTAIN[ENTAILMENT] + (1 - holds) * CERTAIN[CONTRADICTION]
    return _Part(scores, part.position, ops.floats(rival > entails))
