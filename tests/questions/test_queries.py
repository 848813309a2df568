import numpy as np
import pandas as pd
import pytest
import yaml

from tf_nli.errors import UserError
from tf_nli.questions.files import gather_queries, load_queries, read_queries, write_queries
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
        ("q.yaml", "a:\n  b: x", "line 1: query 'a' has 'b:', which is not all"),
        ("q.yaml", "È pulita\nCosta troppo", "expected names and wordings"),
        ("q.yaml", "a: x\n---\nb: y", "not YAML"),
        ("q.yaml", "# only a comment", "holds no query"),
        ("q.yaml", "a: \x1b[31m", "control characters|binary"),
        ("q.yaml", BOMB, "give a string"),
        ("q.yaml", "a: &a [*a]", "nested too deeply"),
        ("q.yaml", "[" * 100_000, "nested too deeply"),
        ("q.yaml", "a: x\n" * 300_000, "too large"),
        ("q.json", '{"a": "x", "a": "y"}', "given twice"),
        ("q.json", '{"a": {"b": "x"}}', "not all, any"),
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


@pytest.mark.parametrize(
    ("text", "code", "line"),
    [
        ("a: x\nb: Il tavolo #4 era sporco", "hash", 2),
        ("a:\n- We sat at table # 4", "hash", 2),
        ("- The # key is stuck", "hash", 1),
        ("a:\n  not: It was our #1 choice", "hash", 2),
        ("a:\n  Il letto è duro\n  Ho dormito male", "no-dash", 3),
        ("a:\r\n  - Il letto è duro\r\n    Ho dormito male", "no-dash", 3),
        ("a: Il letto è duro\n  - Ho dormito male", "no-dash", 2),
        ("a:\n  -Il letto è duro\n  -Ho dormito male", "no-dash", 3),
        ("a: |\n  Il letto è duro\n  Ho dormito male", "no-dash", 3),
        ('a: "Il letto è duro\nb: Ho dormito male"', "no-dash", 2),
        ("a: [Il letto è duro\n  Ho dormito male]", "no-dash", 2),
        ("a: [The bed is hard, yet I slept]", "comma", 1),
        ("a: [das bett ist hart, aber ich schlief gut]", "comma", 1),
        ("a: [IL LETTO È DURO, MA HO DORMITO]", "comma", 1),
        ("a: [the bed is hard, narrow]", "comma", 1),
        ("a: [Costa 3,50 euro]", "comma", 1),
        ("a:\n  all: [È caro, però buono]", "comma", 2),
        ("a:\n  contains: google, nest", "word-list", 2),
        ("a:\n\t- x", "tab", 2),
        ("a: !urgente Il letto è rotto", "symbol", 1),
        ("a: &Co non risponde", "symbol", 1),
        ("a:\n  not: x\n  not: y", "twice", 3),
    ],
)
def test_a_slip_stops_at_its_line(read, text, code, line):
    with pytest.raises(UserError, match=f"line {line}: ") as caught:
        read(text)
    assert (caught.value.code, caught.value.values["line"]) == (f"queries-{code}", line)


def test_comments_quotes_and_lists_are_no_slips(read):
    queries = read(
        "# 12%, as in: Bello #1\n"
        "a: Il letto è duro # da rivedere\n"
        "b: Caro  # 40 reviews\n"
        "c: # two\n"
        "  # Troppo caro, ma bello\n"
        "  - 'Il tavolo #4' # quoted\n"
        "  - Uso C#\n"
        "d: [Ci hanno accolto bene, Lo staff è disponibile, 'È caro, ma bello']\n"
        "e: >\n  Il letto\n  è duro\n"
        "f: [parcheggio, il garage]\n"
    )
    assert queries == {
        "a": ("Il letto è duro",),
        "b": ("Caro",),
        "c": ("Il tavolo #4", "Uso C#"),
        "d": ("Ci hanno accolto bene", "Lo staff è disponibile", "È caro, ma bello"),
        "e": ("Il letto è duro",),
        "f": ("parcheggio", "il garage"),
    }


def test_long_wordings_that_the_last_release_wrapped_are_read(read):
    rng = np.random.default_rng(0)
    words = ["La", "camera", "è", "pulitissima,", "e", "-", "Voto:", "#3", "l'ho", "😀"]
    texts = [" ".join(rng.choice(words[: rng.integers(5, 11)], n)) for n in range(10, 100)]
    written = yaml.safe_dump({t: [t] for t in texts}, allow_unicode=True, sort_keys=False)
    assert read(written) == {text: (text,) for text in texts}


def test_a_table_s_names_ignore_case(read):
    assert read("name,wording\nletto,x\nLETTO. ,y\nall,x\nall,y", "q.csv") == {
        "letto": ("x", "y"),
        "all": ("x", "y"),
    }


def test_a_file_s_name_is_never_asked(read, tmp_path):
    path, expected = tmp_path / "my questions.txt", read("Costa troppo", "my questions.txt")
    for given in (path, str(path), [str(path)]):
        assert load_queries(given) == expected
    assert gather_queries([str(path)], []) == expected
    for missing in ("no such.yaml", "absent.csv"):
        with pytest.raises(UserError, match=missing):
            load_queries(missing)
    assert list(load_queries("I cannot open report.csv")) == ["I cannot open report.csv"]


def test_saving_never_loses_what_a_person_wrote(tmp_path):
    path = tmp_path / "q.yaml"
    write_queries(UNNAMED, path)
    write_queries(NAMED, path)
    assert read_queries(path) == NAMED
    edited = path.read_text("utf-8") + "mia: È lontano\n"
    for text in (edited, "mia: È lontano", "# Why\nprezzo: Costa troppo", "not: [yaml"):
        path.write_text(text, "utf-8")
        with pytest.raises(UserError, match="would be lost"):
            write_queries(NAMED, path)
        assert path.read_text("utf-8") == text
    path.write_text("# Why\nprezzo: Costa troppo")
    write_queries({"prezzo": NAMED["prezzo"]}, path)
    assert "Why" in path.read_text()
    path.write_text("prezzo: Costa troppo")
    write_queries(NAMED, path)
    assert read_queries(path) == NAMED
