import pytest

from tf_nli.datasets.labels import map_labels
from tf_nli.errors import UserError

ORDER = "contradiction,neutral,entailment"


def mapped(values, order=None):
    labels, two_way = map_labels(values, lambda row: f"line {row + 1}", order)
    return labels.tolist(), two_way


@pytest.mark.parametrize(
    ("values", "order", "labels", "two_way"),
    [
        (["ENTAILMENT", " Neutral ", "contradictory", "-"], None, [0, 1, 2, -1], False),
        (["Implicazione", "neutrale", "CONTRADDIZIONE"], None, [0, 1, 2], False),
        (["YES", "NO", "Sì"], None, [0, 1, 0], True),
        (["entailment", "not_entailment", "Non-Entailment"], None, [0, 1, 1], True),
        (["YES", "NO", "UNKNOWN"], None, [0, 2, 1], False),
        (["0", "1.0", "2.000e+00", "-1"], ORDER, [2, 1, 0, -1], False),
        (["0", "neutral"], ORDER.split(","), [2, 1], False),
        (["1", "0"], "not_entailment,entailment", [0, 1], True),
        (["1", "0", "-1"], "1=entailment,0=neutral,-1=contradiction", [0, 1, 2], False),
        (["E", "c", "?"], {"e": "entailment", "C": "contradiction", "?": "-"}, [0, 2, -1], False),
        (["yes", "no", "neutral"], "no=contradiction", [0, 2, 1], False),
    ],
)
def test_labels_map_by_name_or_by_a_stated_order(values, order, labels, two_way):
    assert mapped(values, order) == (labels, two_way)


@pytest.mark.parametrize(
    ("values", "order", "message"),
    [
        (["neutral", "maybe", "maybe"], None, "line 2: unknown label 'maybe'"),
        (["neutral", "0"], None, "line 2: .*bare number.*--label-order"),
        (["0", "1-"], ORDER, "line 2: unknown label '1-'"),
        (["1", "2", "3"], ORDER, "line 3: unknown label '3'"),
        (["1", "0", "-1"], ORDER, "line 3: the label -1 could be a class"),
        (["yes", "neutral", "no"], None, "line 3: the label 'no' is two-way"),
        (["0"], "entailment,Entails,neutral", "name each class once"),
        (["0"], "entailment,neutral,contra", "unknown class, 'contra'"),
        (["0"], "0=neutral,0=entailment", "twice"),
    ],
)
def test_doubtful_labels_are_refused(values, order, message):
    with pytest.raises(UserError, match=message):
        mapped(values, order)
