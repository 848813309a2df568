"""Finds what a round gets wrong: python -m recipes.reviews.mine DATA WORK --model PRESET

Writes WORK/groups.json. A group is a few close statements from one source, and the unlabelled
passages of that source that the model ranks high for them. Judged pair by pair, groups become the
records of `recipes/data/judged`.
"""

import json
from random import Random

import numpy as np

import tf_nli
from recipes.held_back import allowed
from recipes.presets import recipe_parser
from recipes.reviews.claims import Claimed, labelled_passages
from recipes.reviews.domains import ENTAILS
from recipes.reviews.real_text import real_passages
from recipes.reviews.sources import UNSEEN_SOURCES
from tf_nli.index.sources import Uncached
from tf_nli.passages.clauses import vector_counts, with_clause_breaks
from tf_nli.passages.spelling import respelled
from tf_nli.scoring.numpy_ops import Segments
from tf_nli.scoring.scorer import Scorer
from tf_nli.scoring.sharpening import unit

STATEMENTS, RANKS = 8, ((0, 6), (6, 40))  # A passage is drawn from each span of ranks.
NEAREST, DISTINCT = 150, 0.8  # By the model's cosine, between a group's statements.
POOL, FEWEST = 3000, 70  # Passages of a source: those ranked, and those that must have labels.


def groups(
    model: tf_nli.Model,
    labelled: list[Claimed],
    pool: list[tuple[str, str]],
    count: int,
    rng: Random,
) -> list[dict[str, list[str]]]:
    passages = [with_clause_breaks(respelled(text)) for _, text in pool]
    scorer, owners = Scorer(model, Uncached(model), passages), Segments(vector_counts(passages))
    # A passage's first claim is its broadest, and so comes twice.
    claims = [c for p in labelled for c, target in (p.claims[0], *p.claims) if target == ENTAILS]
    claims = list(dict.fromkeys(rng.sample(claims, min(len(claims), 12 * count))))
    vectors, found = unit(model.encode(claims)), []
    for seed in rng.sample(range(len(claims)), min(count, len(claims))):
        chosen, near = [seed], np.argsort(-vectors @ vectors[seed])[:NEAREST].tolist()
        for other in rng.sample(near, len(near)):
            if len(chosen) < STATEMENTS and (vectors[chosen] @ vectors[other]).max() < DISTINCT:
                chosen.append(other)
        rankings = (np.argsort(-owners.max(scorer.scores(claims[i])[:-1, 0])) for i in chosen)
        rows = list(dict.fromkeys(r[rng.randrange(*span)] for r in rankings for span in RANKS))
        rng.shuffle(rows)
        hashes, texts = ([pool[row][side] for row in rows] for side in (0, 1))
        found.append({"statements": [claims[i] for i in chosen], "hashes": hashes, "texts": texts})
    return found


def main() -> None:
    parser = recipe_parser(__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--groups", type=int, default=1200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    keep, passages, rng = (
        allowed(args.data),
        real_passages(args.data, args.cache),
        Random(args.seed),
    )
    model, labelled, found = tf_nli.load(args.model), labelled_passages(passages, keep), []
    known = {passage.text for passage in labelled}
    for source in sorted({passage.source for passage in labelled} - {*UNSEEN_SOURCES, "intents"}):
        own = [passage for passage in labelled if passage.source == source and passage.claims]
        pool = [(key, text) for key, (name, text) in passages.items() if name == source]
        pool = [each for each in pool if 14 < len(each[1]) < 200 and each[1] not in known]
        if len(own) >= FEWEST:
            drawn = rng.sample(pool, min(len(pool), POOL, 4 * len(own)))
            count = args.groups * len(own) // len(labelled)
            found += groups(model, own, [each for each in drawn if keep(each[1])], count, rng)
    args.work.mkdir(parents=True, exist_ok=True)
    (args.work / "groups.json").write_text(json.dumps(found))


if __name__ == "__main__":
    main()
