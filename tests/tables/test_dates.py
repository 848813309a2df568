import pandas as pd
import pytest

from tf_nli.errors import UserError
from tf_nli.tables import Table, find_date_column
from tf_nli.tables.dates import months


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("app", ["5.2.14", "5.13.20"]),
        ("app", ["2024.3.1", "2024.11.2"]),
        ("appVersion", ["10.11.12", "13.10.11"]),
    ],
)
def test_versions_are_no_dates(column, values):
    assert months(values, column) is None


@pytest.mark.parametrize(
    ("column", "value"), [("Datum", "14.3.25"), ("am", "14.03.25"), ("am", "14.3.2025")]
)
def test_dates_with_dots(column, value):
    assert months([value], column) == ["2025-03"]


def test_one_stray_date_does_not_settle_the_order():
    values = [f"{month:02}/01/2026" for month in range(1, 13)] + ["25/04/2026"]
    with pytest.raises(UserError, match="day or the month first") as error:
        months(values, "date")
    assert (error.value.code, error.value.values["value"]) == ("date-order", "02/01/2026")


@pytest.mark.parametrize(
    ("columns", "found"),
    [
        ({"text": "Bello", "build": "3.1.10"}, None),
        ({"text": "Bello", "quando": "03/04/2025"}, "quando"),
        ({"StartDate": "2025-03-10 08:28", "RecordedDate": "2025-03-10 08:30"}, "RecordedDate"),
        ({"stay_date": "2025-01-02", "review_date": "2025-03-10"}, "review_date"),
        ({"ordine": "2025-01-02", "consegna": "2025-03-10"}, None),
        ({"date of birth": "1980-01-02"}, None),
    ],
)
def test_find_date_column(columns, found):
    assert find_date_column(Table(pd.DataFrame([columns]), "a.csv")) == found
