import pandas as pd
import pytest

from tf_nli.analysis.report_columns import find_columns, find_group_column, find_rating_column
from tf_nli.errors import UserError
from tf_nli.tables import Privacy, Table

STARS = ["1", "5", "4", ""]


def table(columns, **more):
    return Table(pd.DataFrame(columns), "r.csv", **more)


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"id": ["1", "2", "3", "4"], "Stelle": STARS}, "Stelle"),
        ({"Reviewer_Score": [7.5, 9.2, None, 10]}, "Reviewer_Score"),
        ({"Quanto sei soddisfatto?": STARS}, "Quanto sei soddisfatto?"),
        ({"x": ["4 stelle", "★★★", "", "1 star"]}, "x"),
        ({"cleanliness rating": STARS, "overall rating": STARS}, "overall rating"),
        ({"Average_Score": STARS, "rating_count": STARS, "hotel stars": STARS}, None),
        ({"cleanliness rating": STARS, "food rating": STARS}, None),
        ({"nights": STARS}, None),
        ({"score": ["120", "3", "48", "977"]}, None),
        ({"recommend": ["1", "0", "1", "1"]}, None),
        ({"rating": ["good", "bad", "4", ""]}, None),
        ({"rating": [""] * 4}, None),
    ],
)
def test_the_rating_column(columns, expected):
    assert find_rating_column(table(columns)) == expected


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Hotel_Name": ["Sole", "Luna"] * 20}, "Hotel_Name"),
        ({"hotel": ["Sole"] * 40, "punto vendita": ["A", "B"] * 20}, "punto vendita"),
        ({"product": list(map(str, range(40)))}, None),
        ({"agent": ["A", "B"] * 20, "name": ["A", "B"] * 20}, None),
    ],
)
def test_the_group_column(columns, expected):
    assert find_group_column(table(columns)) == expected


def test_a_hidden_column_is_not_taken():
    columns = {"stars": STARS * 10, "hotel": ["Sole", "Luna"] * 20, "date": ["2025-01-20"] * 40}
    found = find_columns(table(columns, privacy=Privacy(hidden_columns=frozenset(columns))), ())
    assert (found.groups, found.months, found.ratings) == (None, None, None)


def test_unclear_dates_stop_only_someone_who_asked_for_them(caplog):
    unclear = table({"date": ["03/04/2025", "05/06/2025"]})
    assert find_columns(unclear, ()).months is None
    assert "--date-order" in caplog.text
    assert find_columns(unclear, (), date_order="mdy").months.keys == [("2025-03",), ("2025-05",)]
    with pytest.raises(UserError, match="--date-order"):
        find_columns(unclear, (), date="date")
