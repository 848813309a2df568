"""All that the preset learns from, less the evaluation texts and the domains kept to calibrate."""

from dataclasses import dataclass
from pathlib import Path

from recipes.held_back import allowed
from recipes.reviews import label_sets
from recipes.reviews.claims import Claimed, labelled_passages, written_passages
from recipes.reviews.domains import Domain, written_domains
from recipes.reviews.fragments import Fragments, written_fragments
from recipes.reviews.label_sets import LabelSet
from recipes.reviews.opinions import FILES, recast
from recipes.reviews.real_text import LONGEST, real_passages
from tf_nli.datasets import Pairs, load_pairs

UNSEEN_DOMAINS = ("campsite", "clothing", "courier", "podcast", "toys", "vet")
UNSEEN_SETS = ("clothing", "intents apart", "debate apart")
UNSEEN_SOURCES = ("clothing",)
LONGEST_GENERAL = 160  # Characters.


@dataclass(frozen=True)
class Sources:
    real: list[Claimed]
    statements: list[Claimed]
    written: list[Domain]
    public: list[Domain]
    sets: list[LabelSet]
    judged: list[LabelSet]
    coded: list[LabelSet]
    surveys: list[LabelSet]
    fragments: Fragments
    general: Pairs
    unseen_domains: list[Domain]
    unseen_sets: list[LabelSet]


def load_sources(data: Path, cache: Path) -> Sources:
    keep, written, passages = allowed(data), written_domains(), real_passages(data, cache)
    for domain in written.values():
        for claims in (domain.claims, domain.indirect):
            claims.update({key: list(filter(keep, texts)) for key, texts in claims.items()})
    public = recast(data / "opinions", written, FILES)
    for domain in (*written.values(), *public):
        domain.sentences = [s for s in domain.sentences if keep(s.text) and len(s.text) < LONGEST]
    sets = [*label_sets.public_sets(data, keep), *label_sets.debates(data, keep)]
    unseen = [each for each in sets if each.name in UNSEEN_SETS]
    apart = {text for each in unseen for text in each.texts}
    real = labelled_passages(passages, lambda text: keep(text) and text not in apart)

    def usable(*texts: str) -> bool:
        return all(len(text) < LONGEST_GENERAL and keep(text) for text in texts)

    pairs = load_pairs(data / "nli/mnli_train.tsv.gz")
    return Sources(
        real=[passage for passage in real if passage.source not in UNSEEN_SOURCES],
        statements=written_passages(keep),
        written=[written[name] for name in written if name not in (*UNSEEN_DOMAINS, "shoes")],
        public=public,
        sets=[each for each in sets if each.name not in UNSEEN_SETS],
        judged=list(label_sets.judged_sets("judged", passages, keep)),
        coded=list(label_sets.judged_sets("coded", passages, keep)),
        surveys=list(label_sets.survey_sets(keep)),
        fragments=written_fragments(keep),
        general=pairs.take(list(map(usable, pairs.premises, pairs.hypotheses))),
        unseen_domains=[written[name] for name in UNSEEN_DOMAINS],
        unseen_sets=unseen,
    )
