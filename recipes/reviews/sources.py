"""All that the preset learns from, less the evaluation texts and a part kept for calibration."""

import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from recipes.held_back import allowed
from recipes.reviews.domains import Domain, written_domains
from recipes.reviews.opinions import FILES, recast
from recipes.reviews.statements import Statement, written_statements
from tf_nli.datasets import Pairs, load_pairs

UNSEEN_DOMAINS = ("campsite", "clothing", "courier", "podcast", "toys", "vet")
UNSEEN_OPINIONS = {"restaurant": ("semeval16_rest_nl",)}
LONGEST = 160  # Characters, of the general texts.


@dataclass(frozen=True)
class Reviews:
    written: list[Domain]
    public: list[Domain]
    statements: list[Statement]


@dataclass(frozen=True)
class Sources:
    seen: Reviews
    unseen: Reviews
    general: Pairs


def _one_in(count: int, text: str) -> bool:
    return zlib.crc32(text.encode()) % count == 0


def load_sources(data: Path) -> Sources:
    keep, written = allowed(data), written_domains()
    for domain in written.values():
        for claims in (domain.claims, domain.indirect):
            claims.update({key: list(filter(keep, texts)) for key, texts in claims.items()})
    public, dutch = (recast(data / "opinions", written, f) for f in (FILES, UNSEEN_OPINIONS))
    for domain in (*written.values(), *public, *dutch):
        domain.sentences = [s for s in domain.sentences if keep(s.text) and len(s.text) < 240]
    statements = [
        replace(statement, claims=tuple(claim for claim in statement.claims if keep(claim[0])))
        for statement in written_statements()
        if keep(statement.text)
    ]
    seen, unseen = (
        Reviews(
            [domain for name, domain in written.items() if (name in UNSEEN_DOMAINS) == apart],
            dutch if apart else public,
            [statement for statement in statements if _one_in(12, statement.text) == apart],
        )
        for apart in (False, True)
    )

    def usable(*texts: str) -> bool:
        return all(len(text) < LONGEST and keep(text) for text in texts)

    pairs = load_pairs(data / "nli/mnli_train.tsv.gz")
    general = pairs.take(list(map(usable, pairs.premises, pairs.hypotheses)))
    return Sources(seen, unseen, general)
