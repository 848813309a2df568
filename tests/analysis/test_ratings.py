import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

from tf_nli import UserError
from tf_nli.analysis.ratings import read_ratings


def read(*cells):
    return read_ratings(pd.DataFrame({"voto": pd.Series(cells, dtype=object)}), "voto")


@pytest.mark.parametrize(
    "cell",
    [4, 4.0, "4,0", "4/5", "4 stelle", "4,0 su 5 stelle", "★★★★☆", "⭐️⭐️⭐️⭐️", "4 - Buono", "8/10"],
)
def test_ways_to_write_a_rating(cell):
    ratings = read(cell, "1/5", "4,5")
    assert (ratings.values.tolist(), ratings.top) == ([4, 1, 4.5], 5)


def test_zero_is_a_rating_only_out_of_ten():
    assert read(0, 7, 10).values.tolist() == [0, 7, 10]
    assert read(0, 3, 5).unread.tolist() == [True, False, False]


def test_other_cells_are_counted_and_blanks_are_not(caplog):
    ratings = read(1, 2, 5, "n.d.", 99, "-1", None, "")
    assert ratings.unread.sum() == 3 and np.isnan(ratings.values).sum() == 5
    assert "in 3 of the rows" in caplog.text


@pytest.mark.parametrize("cells", [["Roma"], [None], range(100), ["04/05/2025"]])
def test_a_column_with_no_ratings_is_refused(cells):
    with pytest.raises(UserError, match="not ratings"):
        read(*cells)


def test_unchecked_figures_are_those_of_the_counted_reviews(corpus, frame):
    answers = corpus.query("q")
    row, counted = answers.summary(rating="stars").iloc[0], answers.labels() == "entailment"
    theirs, rest = frame.stars[counted], frame.stars[~counted]
    assert row.rating_mean == pytest.approx(theirs.mean())
    assert row.rating_gap == pytest.approx(theirs.mean() - rest.mean())
    assert row.rating_impact == pytest.approx(frame.stars.mean() - rest.mean())
    welch = ttest_ind(theirs, rest, equal_var=False).confidence_interval()
    assert (row.rating_gap_low, row.rating_gap_high) == pytest.approx(tuple(welch), abs=0.03)


def test_too_few_who_agree_have_no_rating(index):
    frame = pd.DataFrame({"text": ["noise 9", *["noise 1"] * 9], "stars": [1, *[5] * 9]})
    assert index(frame).query("q").summarize(rating="stars").queries[0].rating is None
