import pytest

from tf_nli.datasets import load_absita, load_pairs
from tf_nli.errors import UserError

HEADER = '"sentence_id";"staff_presence";"staff_positive";"staff_negative";"sentence"'


@pytest.fixture
def absita(tmp_path):
    def write(*rows):
        (tmp_path / "a.csv").write_text("\n".join([HEADER, *rows]) + "\n", encoding="utf-8")
        return tmp_path / "a.csv"

    return write


def test_the_published_layout_and_its_halves(absita):
    data = load_absita(absita('11;1;1;0;"Gentili; davvero"', '12;1;0;1;"Sgarbati"', '13;0;0;0;""'))
    assert (data.texts, data.dropped) == (["Gentili; davvero", "Sgarbati"], 1)
    assert data.flags("staff_negative").tolist() == [False, True]
    assert data.half("development").texts == ["Sgarbati"]
    assert data.half("report").flags("Staff positive").tolist() == [True]


def test_a_bad_flag_names_its_line_and_column(absita):
    with pytest.raises(UserError, match="line 3: staff_positive is '2'"):
        load_absita(absita('1;1;1;0;"Bene"', '2;1;2;0;"Male"'))


def test_ids_that_a_spreadsheet_rounded_cannot_be_halved(absita):
    data = load_absita(absita('1,24E+09;1;1;0;"Bene"'))
    assert len(data.half("all")) == 1
    with pytest.raises(UserError, match="neither even nor odd"):
        data.half("report")


def test_it_is_not_training_data(absita):
    with pytest.raises(UserError, match="not sentence pairs"):
        load_pairs(absita('1;1;1;0;"Bene"'))


def test_a_missing_sentence_column_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("sentence_id;staff_positive;frase\n1;0;Bene\n")
    with pytest.raises(UserError, match="needs a column 'sentence'"):
        load_pairs(tmp_path / "a.csv")


def test_pairs_with_a_column_like_a_flag_are_still_pairs(tmp_path):
    (tmp_path / "a.csv").write_text("sentence,claim,label,is_positive\na,b,neutral,1\n")
    assert load_pairs(tmp_path / "a.csv", columns="sentence,claim,label").premises == ["a"]
