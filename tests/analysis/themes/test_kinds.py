from tests.fakes import WordModel


def test_her_statements_take_the_kind_of_the_banks_likest(tiny_bank):
    queries = {
        "a": "La batteria dura poco in viaggio",
        "b": "Il personale è stato molto gentile",
        "c": "Vorrei altri colori",
        "d": {"all": ["Vorrei altri colori vivaci", {"not": "La batteria dura poco"}]},
        "e": {"contains": ["batteria"]},
    }
    kinds = WordModel().index(["x"]).kinds(queries)
    assert list(kinds.values()) == ["complaint", "praise", "request", "request", "other"]


def test_a_comment_in_her_file_settles_it(tiny_bank, tmp_path):
    path = tmp_path / "q.yaml"
    path.write_text("# richiesta\na: La batteria dura poco\nb: La batteria dura poco\n", "utf-8")
    assert WordModel().index(["x"]).kinds(path) == {"a": "request", "b": "complaint"}
