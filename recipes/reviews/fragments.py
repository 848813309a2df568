"""What people type under "What did you dislike?": a bare subject, a verdict, or nothing."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from recipes.data_files import OURS, items, records
from recipes.reviews.domains import CONTRADICTS, ENTAILS, SILENT, Row
from tf_nli.passages.framing import VERDICTS, framed

Fragments = dict[str, list[str]]
_PLEASED = ("Sono soddisfatto", "The customer is pleased", "Mi sono trovato bene", "It was good")
_DISPLEASED = ("Sono scontento", "The customer is unhappy", "Qualcosa non andava", "It was bad")


def written_fragments(keep: Callable[[str], bool]) -> Fragments:
    found: Fragments = {}
    for kind, texts in records(OURS / "fragments.txt"):
        found.setdefault(kind, []).extend(filter(keep, items(texts)))
    return found


def fragment_rows(fragments: Fragments, others: Sequence[str], rng: Random) -> Iterator[Row]:
    """Against the VERDICTS that decide on a frame. A non-answer is silent on `others` too."""
    positive, negative = (
        [VERDICTS[i], rng.choice(s)] for i, s in enumerate((_PLEASED, _DISPLEASED))
    )
    drawn = [(kind, text) for kind in fragments for text in rng.sample(fragments[kind], 2)]
    for role, kind in (("praise", "positive"), ("complaint", "negative")):
        drawn.append((kind, framed(rng.choice(fragments["subject"]), role)))  # type: ignore[arg-type]
    for kind, text in drawn:
        for claims, agreeing, opposed in (
            (positive, "positive", "negative"),
            (negative, "negative", "positive"),
        ):
            target = {agreeing: ENTAILS, opposed: CONTRADICTS}.get(kind, SILENT)
            yield from (Row(text, claim, target, 1) for claim in claims)
        if kind == "nothing":
            yield from (Row(text, claim, SILENT, 0.3) for claim in rng.choices(others, k=20))
