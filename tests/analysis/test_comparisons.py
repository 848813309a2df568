import numpy as np
import pandas as pd

from tf_nli.analysis.comparisons import standings, trend


def test_only_a_clear_difference_in_a_sizeable_group_stands_out():
    agree, reviews = np.array([3, 40, 12, 1, 115]), np.array([3, 100, 100, 150, 1000])
    assert standings(agree, reviews, None) == [None, "higher", None, "lower", None]


def test_equal_groups_seldom_stand_out_however_many():
    random, reviews = np.random.default_rng(0), np.full(200, 100)
    assert sum(any(standings(random.binomial(reviews, 0.1), reviews, None)) for _ in range(20)) <= 2


def test_checks_can_veto_what_the_counts_say():
    agree, reviews, months = np.array([5, 20, 40]), np.full(3, 100), np.arange(3)
    backwards = (reviews - agree)[:, None]
    assert trend(months, agree, reviews, agree[:, None]) == "rising"
    assert trend(months, agree, reviews, backwards) is None
    assert standings(agree, reviews, backwards) == [None] * 3


def test_months_and_their_trend(index):
    dates = [f"2025-{month:02}-15" for month in (1, 2, 4) for _ in range(50)] + [None]
    texts = [f"noise {9 * (n < agree)}" for agree in (25, 12, 2) for n in range(50)] + ["N/A"]
    answers = index(pd.DataFrame({"text": texts, "day": dates})).query("q")
    summary = answers.summarize(date="day")
    query = summary.queries[0]
    assert [(month.key[0], month.standing) for month in query.months] == [
        *(("2025-01", "higher"), ("2025-02", None), ("2025-04", "lower"))
    ]
    assert (query.trend, summary.base.reviews, summary.base.non_answers) == ("falling", 151, 1)
