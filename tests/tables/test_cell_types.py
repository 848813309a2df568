from datetime import datetime

import pandas as pd
import pytest

from tf_nli.tables.cell_types import with_types
from tf_nli.tables.table import TEXT


def typed(cells, name="x", order=None):
    return with_types(pd.DataFrame({name: pd.Series(cells, dtype=TEXT)}), (), order)[name].tolist()


def test_numbers_and_dates_get_their_type():
    assert typed(["4", "", "-2", "N/A"]) == [4, "", -2, "N/A"]
    assert typed(["4,5", "3"]) == [4.5, 3]
    assert typed(["2026-03-04 10:30"]) == [datetime(2026, 3, 4, 10, 30)]
    assert typed(["03/04/2026"], order="dmy") == [datetime(2026, 4, 3)]
    assert typed(["03/04/2026", "03/25/2026"]) == [datetime(2026, 3, 4), datetime(2026, 3, 25)]


@pytest.mark.parametrize(
    "cells",
    [["00184", "20121"], ["1234567890123456", "7"], ["1.250", "3"], ["03/04/2026"], ["1,5", "2.5"]],
)
def test_what_could_be_read_in_two_ways_stays_text(cells):
    assert typed(cells) == cells


def test_a_version_stays_text():
    assert typed(["3.10", "3.1"], "app version") == ["3.10", "3.1"]


def test_columns_may_share_a_name_or_have_a_number_for_one():
    frame = pd.DataFrame([["4", "x", "4,5"]], columns=["a", "a", 7], dtype=TEXT)
    assert with_types(frame, (), None).iloc[0].tolist() == [4, "x", 4.5]
