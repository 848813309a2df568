import json

import pytest

from tf_nli.errors import UserError
from tf_nli.questions.combinations import Combination, Contains
from tf_nli.questions.files import read_queries, write_queries
from tf_nli.questions.queries import MAX_DEPTH, as_queries

YAML = """
q:
  all:
    - [È caro, Costa troppo]
    - contains: [Google, nest, 404, null]
    - not: L'ho reso
    - any:
        - not: [[È rotto, Non va]]
        - {contains: "sì, ma", not: [A, B]}
"""
DATA = {
    "all": [
        ["È caro", "Costa troppo"],
        {"contains": ["Google", "nest", "404", "null"]},
        {"not": "L'ho reso"},
        {"any": [{"not": [["È rotto", "Non va"]]}, {"contains": "sì, ma", "not": ["A", "B"]}]},
    ]
}


def nested(depth):
    return {"all": [nested(depth - 1)]} if depth else {"contains": ["x"]}


def test_yaml_json_and_python_agree_and_survive_saving(tmp_path):
    queries = as_queries({"q": DATA})
    assert queries["q"].parts[3].parts == (
        Combination("not", (("È rotto", "Non va"),)),
        Combination("all", (Contains(("sì, ma",)), Combination("not", (("A",), ("B",))))),
    )
    (tmp_path / "q.yaml").write_text(YAML, "utf-8")
    (tmp_path / "q.json").write_text(json.dumps({"q": DATA}))
    assert read_queries(tmp_path / "q.yaml") == read_queries(tmp_path / "q.json") == queries
    queries |= as_queries({"deep": nested(MAX_DEPTH), "all": "Tutto bene"})
    write_queries(queries, tmp_path / "saved.yaml")
    assert read_queries(tmp_path / "saved.yaml") == as_queries(queries) == queries


@pytest.mark.parametrize(
    ("queries", "code"),
    [
        ({"q": nested(MAX_DEPTH + 1)}, "query-too-deep"),
        ({"q": {"any": [{"all": list("abcdefgh")}] * 8}}, "too-many-parts"),
        ({"q": {"all": []}}, "query-empty"),
        ({"q": {}}, "query-empty"),
        ({"q": {"not": None}}, "query-empty"),
        ({"q": {"and": ["a", "b"]}}, "query-unknown-operator"),
        ({"q": ["a", {"not": "b"}]}, "query-mixed-list"),
        ({"q": {"contains": "*"}}, "query-bad-word"),
        ({"q": {"contains": [{"not": "a"}]}}, "query-not-text"),
        ({"all": ["a", "b"]}, "query-operator-as-name"),
        ({"any": ["a", {"not": "b"}]}, "query-operator-as-name"),
        ({"contains": "a"}, "query-operator-as-name"),
        ({"caro": "È caro", "q": {"not": "caro"}}, "query-name-as-part"),
    ],
)
def test_what_is_unclear_is_refused(queries, code):
    with pytest.raises(UserError) as caught:
        as_queries(queries)
    assert caught.value.code == code
