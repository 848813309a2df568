import datetime

import pandas as pd
import pytest

from tests.fakes import WordModel
from tf_nli.analysis import groups
from tf_nli.corpus import Corpus
from tf_nli.errors import UserError
from tf_nli.tables.dates import months

FRAME = pd.DataFrame(
    {
        "hotel": ["Sole", "Luna", "Sole ", None, "Sole"],
        "data": ["03/04/2025", "25/04/2025", "01/05/2025", "02/05/2025", "ieri"],
        "voto": [10, 9, None, 9, 2],
        "text": ["Camera pulita", "Camera non pulita", "Bella vista", "Camera pulita", ""],
    }
)


@pytest.fixture
def answers(tmp_path):
    return Corpus(WordModel(), FRAME, text="text", index=tmp_path).query({"q": "camera pulita"})


def test_counts_and_shares(answers):
    assert answers.summary().loc["q", :"checked"].dropna().to_dict() == {
        **{"share": 0.5, "checked": 0},
        **{"reviews": 4, "entailment": 2, "neutral": 1, "contradiction": 1, "no_text": 1},
        **{"entailment_share": 0.5, "neutral_share": 0.25, "contradiction_share": 0.25},
    }


def test_by_a_column_loses_no_row(answers):
    summary = answers.summary("Hotel").loc["q"]
    assert summary["reviews"].to_dict() == {"Luna": 1, "Sole": 2, "": 1}
    assert summary.loc["Sole", ["entailment_share", "no_text"]].tolist() == [0.5, 1]


def test_numbers_sort_by_size(answers):
    assert answers.summary("voto").loc["q"].index.tolist() == ["2", "9", "10", ""]


def test_by_hotel_and_month(answers, caplog):
    summary = answers.summary(["hotel", "data"])
    assert summary.index.names == ["query", "hotel", "data"]
    assert summary.loc[("q", "Sole"), "reviews"].to_dict() == {"2025-04": 1, "2025-05": 1, "": 0}
    assert "'ieri'" in caplog.text


def test_by_a_series_follows_the_index(tmp_path):
    answers = Corpus(WordModel(), FRAME["text"].iloc[[3, 1]], index=tmp_path).query("camera pulita")
    assert answers.summary(FRAME["hotel"])["contradiction"].tolist() == [1, 0]
    with pytest.raises(UserError, match="index"):
        answers.summary(FRAME["hotel"].iloc[:2])


def test_real_dates_group_by_month():
    stamps = pd.to_datetime(["2025-01-31 23:30", None]).tz_localize("Europe/Rome")
    frame = pd.DataFrame({"a": stamps, "b": [datetime.date(2025, 2, 1), None]})
    assert groups.group_rows(frame, ["a", "b"]).keys == [("2025-01", "2025-02"), ("", "")]


def test_too_many_groups(answers, monkeypatch):
    monkeypatch.setattr(groups, "MAX_GROUPS", 2)
    with pytest.raises(UserError, match="fewer values"):
        answers.summary("hotel")


@pytest.mark.parametrize(
    "date",
    [
        *("2025-03-04", "2025/3/4", "2025-03-04T23:10:00+01:00", "2025-03-04 10:00", "20250304"),
        *("14/03/2025", "14.03.25", "14-03-2025 10.30", "3/14/2025 9:05 PM", "03/03/2025"),
        *("4 marzo 2025", "1° Marzo 2025", "04-mar-25", "martedì 4 marzo 2025 alle 10:30"),
        *("Recensito il: 4 marzo 2025", "March 4th, 2025", "Tue, 04 Mar 2025 10:00:00 GMT"),
        *("marzo 2025", "mar-25", "2025-03", "03/2025"),
    ],
)
def test_ways_to_write_a_date(date):
    assert months([date, ""], "d") == ["2025-03", ""]


@pytest.mark.parametrize("value", ["Hotel Mare 2000", "2025", "4,5", "8/10", "31/02/2025", "Marzo"])
def test_what_is_not_a_date(value):
    assert months([value], "d") is None


def test_a_serial_number_is_a_date_only_in_a_column_named_so():
    assert months(["45720", "45748,5"], "Data_soggiorno") == ["2025-03", "2025-04"]
    assert months(["45720"], "CAP") is None


def test_values_that_look_the_same_are_one_group():
    frame = pd.DataFrame({"a": ["Forlì", "Forli\u0300\xa0"]})
    assert groups.group_rows(frame, "a").keys == [("Forlì",)]


def test_the_column_or_the_user_settles_the_order():
    assert months(["03/04/2025", "13/04/2025"], "d") == ["2025-04", "2025-04"]
    assert months(["03/04/2025", "04/13/2025"], "d") == ["2025-03", "2025-04"]
    assert months(["03/04/2025"], "d", "dmy") == ["2025-04"]
    assert months(["03/04/2025"], "d", "mdy") == ["2025-03"]


@pytest.mark.parametrize("other", [["2025-04-20"], ["13/04/2025", "04/13/2025"]])
def test_an_ambiguous_date_is_never_guessed(other):
    with pytest.raises(UserError, match="--date-order"):
        months(["03/04/2025", *other], "d")
