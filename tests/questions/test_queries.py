import numpy as np
import pandas as pd
import pytest

from tf_nli.errors import UserError
from tf_nli.questions.files import gather_queries, read_queries
from tf_nli.questions.queries import MAX_QUERIES, MAX_WORDINGS, as_queries

NAMED = {"pulizia": ("È pulita", "È in ordine"), "prezzo": ("Costa troppo",)}
UNNAMED = {"È pulita": ("È pulita",), "Costa troppo": ("Costa troppo",)}


@pytest.fixture
def read(tmp_path):
    def read(text, name="q.yaml", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return read_queries(tmp_path / name)

    return read


def test_forms_in_python():
    assert as_queries(" È  pulita\n") == {"È pulita": ("È pulita",)}
    for wrap in (list, iter, np.array, pd.Series):
        assert as_queries(wrap(list(UNNAMED))) == UNNAMED
    repeated = ["È pulita", "È in ordine", "È pulita"]
    assert as_queries({"pulizia": repeated, "prezzo": "Costa troppo"}) == NAMED


@pytest.mark.parametrize(
    ("queries", "message"),
    [
        ("", "empty hypothesis"),
        (None, "empty hypothesis"),
        ({"a": ["x", " "]}, "'a' has an empty hypothesis"),
        ([], "no query"),
        ({"a": []}, "no wording"),
        ({"": "x"}, "name"),
        ({"a": float("nan")}, "give a string"),
        ([["x", "y"]], "give a string"),
        (["x", "x "], "given twice"),
        ("x" * 2000, "characters long"),
        ("caff\udce8", "UTF-8"),
        ([str(n) for n in range(MAX_QUERIES + 1)], "several runs"),
        ({"a": [str(n) for n in range(MAX_WORDINGS + 1)]}, "wordings"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_refused_in_python(queries, message):
    with pytest.raises(UserError, match=message):
        as_queries(queries)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("q.yaml", "# c\npulizia:\n  - È pulita\n  - È in ordine\nprezzo: Costa troppo\n", NAMED),
        ("q.yml", "-\xa0E\u0300 pulita\n- Costa troppo", UNNAMED),
        ("q.yml", "- È pulita\r\n- Costa troppo\r\n", UNNAMED),
        ("q.json", '{"pulizia":\t["È pulita", "È in ordine"], "prezzo": "Costa troppo"}', NAMED),
        ("q.json", '["È pulita", "Costa troppo"]', UNNAMED),
        ("q.txt", "È pulita\n\n# c\nCosta troppo", UNNAMED),
        (
            "q.csv",
            "Nome;Domanda\npulizia;È pulita\nprezzo;Costa troppo\npulizia;È in ordine",
            NAMED,
        ),
        ("q.csv", "query\nÈ pulita\nCosta troppo\n", UNNAMED),
    ],
)
def test_files(read, name, text, expected):
    assert read(text, name) == read(text, name, "utf-8-sig") == expected


def test_yaml_values_stay_text(read):
    queries = read("no: yes\n007: 1.50\n2025-01-02: [off, 1e3]")
    assert queries == {"no": ("yes",), "007": ("1.50",), "2025-01-02": ("off", "1e3")}


def test_yaml_aliases_are_read(read):
    assert read("a: &w [x, y]\nb: *w") == {"a": ("x", "y"), "b": ("x", "y")}


BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30)
)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("q.yaml", "a: x\nb: y\na: z", "line 3: query 'a' is given twice"),
        ("q.yaml", "a: x\nb:\n", "line 2: query 'b' has an empty hypothesis"),
        ("q.yaml", "a: Voto: alto", "line 1: not YAML.*quote"),
        ("q.yaml", "a:\n  b: x", "line 2: expected plain text"),
        ("q.yaml", "È pulita\nCosta troppo", "expected names and wordings"),
        ("q.yaml", "a: x\n---\nb: y", "not YAML"),
        ("q.yaml", "# only a comment", "holds no query"),
        ("q.yaml", "a: \x1b[31m", "control characters|binary"),
        ("q.yaml", BOMB, "expected plain text"),
        ("q.yaml", "a: &a [*a]", "expected plain text"),
        ("q.yaml", "[" * 100_000, "nested too deeply"),
        ("q.yaml", "a: x\n" * 300_000, "too large"),
        ("q.json", '{"a": "x", "a": "y"}', "given twice"),
        ("q.json", '{"a": {"b": "x"}}', "give a string"),
        ("q.json", '{"a": ', "line 1"),
        ("q.json", "[" * 100_000, "nested too deeply"),
        ("q.csv", "È pulita\nCosta troppo\n", "head it 'wording'"),
        ("q.csv", "name,wording\na,x\nb,\n", "'b' has an empty hypothesis"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_refused_files(read, name, text, message):
    with pytest.raises(UserError, match=message):
        read(text, name)


def test_a_name_cannot_come_from_two_sources(read, tmp_path):
    read("a: x")
    assert list(gather_queries(["b"], [tmp_path / "q.yaml"])) == ["b", "a"]
    with pytest.raises(UserError, match="given twice"):
        gather_queries(["a"], [tmp_path / "q.yaml"])
