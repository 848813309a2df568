"""SemEval's and M-ABSA's opinions, put under the aspects of our written domains."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from recipes.reviews.domains import Domain, Opinion, Sentence
from tf_nli.tables import read_table

# The first pattern found in a category names its aspect. A category that none finds is too vague,
# and its sentence is left out.
ASPECTS = {
    "restaurant": {
        "price": "price",
        "food.style": "portions",
        "^food": "food",
        "^drinks": "wine",
        "^service": "service",
        "^ambience": "ambience",
        "restaurant.general": "overall",
    },
    "laptop": {
        "price": "price",
        "^battery": "battery",
        "^display": "display",
        "^keyboard": "keyboard",
        "^mouse": "trackpad",
        "^(os|software)": "software",
        "^(support|warranty)": "support",
        "^shipping": "shipping",
        "^hard_disc": "storage",
        "^cpu|laptop.operation": "performance",
        "connectivity|^ports": "connectivity",
        "laptop.design": "design",
        "laptop.quality": "build_quality",
        "laptop.usability": "usability",
        "laptop.portability": "portability",
        "laptop.general": "overall",
    },
    "groceries": {
        "price": "price",
        "food quality": "quality",
        "availability": "availability",
        "shipment delivery": "shipping",
        "shipment quality": "packaging",
        "food (general|recommendation)": "overall",
    },
}
FILES = {
    "restaurant": (
        "semeval16_rest_en",
        "semeval14_rest",
        "semeval16_rest_nl",
        "mabsa_restaurant_*",
    ),
    "laptop": ("semeval16_laptop_en", "mabsa_laptop_*"),
    "groceries": ("mabsa_food_*",),
}
SIGNS = {"positive": "+", "negative": "-", "neutral": "0", "conflict": "+-"}


def _opinions(category: str, label: str, domain: str) -> set[Opinion] | None:
    if not category:
        return set()
    found = (a for pattern, a in ASPECTS[domain].items() if re.search(pattern, category.lower()))
    aspect = next(found, None)
    return {(aspect, sign) for sign in SIGNS[label]} if aspect else None


def _sentences(path: Path, domain: Domain) -> list[Sentence]:
    table, rows = read_table(path), defaultdict(list)
    for text, category, label in zip(*map(table.texts, ("text", "category", "label")), strict=True):
        rows[text].append(_opinions(category, label, domain.name))
    # SemEval's "style and options" is portions, but also the menu and the look of a dish.
    covered = set(ASPECTS[domain.name].values()) - {"portions"}
    if path.name.startswith("semeval14"):
        covered -= {"wine", "overall"}
    sentences = []
    for text, found in rows.items():
        if None in found:
            continue
        opinions = frozenset(o for some in found for o in some or () if o[0] in covered)
        if any(found) and not opinions:
            continue
        text = re.sub(r" (?=[,.!?;:])| (?=n ' t)|(?<=\w) (') ", r"\1", text)  # M-ABSA is tokenised.
        sentences.append(Sentence(text, opinions, frozenset(domain.parents.keys() - covered)))
    return sentences


def recast(
    folder: Path, written: dict[str, Domain], files: Mapping[str, Sequence[str]]
) -> list[Domain]:
    """For each domain in `files`, a copy that has the public sentences."""
    domains = []
    for name, patterns in files.items():
        paths = [path for p in patterns for path in sorted(folder.glob(f"{p}_train.tsv.gz"))]
        sentences = [sentence for path in paths for sentence in _sentences(path, written[name])]
        domains.append(replace(written[name], sentences=sentences))
    return domains
