from random import Random

from recipes.reviews.domains import ENTAILS, SILENT, Row
from recipes.reviews.joining import conjoined_rows, conjunction

WARM, CHEAP = "The soup was warm", "The bill was small"


def test_only_a_text_with_both_halves_entails_a_conjunction():
    said = {"both": {WARM, CHEAP}, "warm": {WARM}, "cheap": {CHEAP}, "neither": set()}
    rows = [
        Row(text, claim, ENTAILS if claim in claims else SILENT, 1)
        for text, claims in said.items()
        for claim in (WARM, CHEAP)
    ]
    found = {row.premise: row.target for row in conjoined_rows(rows, Random(0))}
    assert found == {"both": ENTAILS, "warm": SILENT, "cheap": SILENT, "neither": SILENT}


def test_claims_are_joined_only_in_one_language():
    assert conjunction([f"{WARM}.", CHEAP]) == "The soup was warm and the bill was small"
    assert conjunction(["Il brodo è caldo", "Ho speso poco"]) == "Il brodo è caldo e ho speso poco"
    assert conjunction([WARM, "Ho speso poco"]) is None
