import os
from dataclasses import replace

import pytest

from tf_nli import UserError
from tf_nli.analysis.themes.files import read_kinds
from tf_nli.analysis.themes.result import Theme, Themes
from tf_nli.questions.files import read_queries
from tf_nli.questions.queries import as_queries

MINE = as_queries({"no": {"all": ["È caro", {"not": {"contains": ["reso"]}}]}})["no"]
AWKWARD = ("a\nevil: query\x1b[31m\u2028b: c\ufffe", "praise: yes", "x" * 900)
THEMES = Themes(
    (
        Theme("no", MINE, "other", 3, 0.003, (), new=False),
        Theme("Prezzo: #1", ("Prezzo: #1", "È alto, ma giusto"), "complaint", 1200, 0.6, AWKWARD),
        Theme("Vorrei più colori", ("Vorrei più colori",), "request", 40, 0.02, ("Altri colori!",)),
    ),
    *("it", 2000, 50_000, 0.25),
)


@pytest.mark.parametrize("language", ["it", "en"])
def test_queries_and_kinds_are_read_back(tmp_path, language):
    path = tmp_path / "t.yaml"
    replace(THEMES, language=language).save(path)
    assert read_queries(path) == THEMES.queries()
    assert read_kinds(path) == THEMES.kinds()


def test_the_comments_give_sizes_and_examples(tmp_path):
    THEMES.save(path := tmp_path / "t.yaml")
    text = path.read_text("utf-8")
    assert '# richiesta, nuovo: 40 (2%)\n#   "Altri colori!"\nVorrei più colori:\n' in text
    assert "50.000, di cui 2.000" in text and "Senza alcun tema: 25%" in text


def test_her_kinds_are_read_as_she_types_them(tmp_path):
    path = tmp_path / "t.yaml"
    text = (
        "#Praise\r\n\r\na: x\r\n# other things to ask\r\nb: y\r\n# Lamentela\r\n# nota\r\nc: z\r\n"
    )
    path.write_bytes(text.encode("utf-8-sig"))
    assert read_kinds(path) == {"a": "praise", "c": "complaint"}


@pytest.mark.parametrize(
    "edit", [lambda t: t + "# mine\n", lambda t: t.replace("richiesta", "altro"), lambda t: "a: b"]
)
def test_replaces_its_own_file_but_never_an_edited_one(tmp_path, edit):
    path = tmp_path / "t.yaml"
    replace(THEMES, language="en").save(path)
    THEMES.save(path)
    path.write_text(edited := edit(path.read_text("utf-8")), "utf-8")
    with pytest.raises(UserError, match="would be lost"):
        THEMES.save(path)
    assert path.read_text("utf-8") == edited


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_examples_from_a_private_file_stay_private(tmp_path):
    replace(THEMES, private=True).save(path := tmp_path / "t.yaml")
    assert path.stat().st_mode & 0o077 == 0
