import pytest

from tests.summaries import group
from tf_nli.analysis.periods import course, halves, month_number


def monthly(months, reviews, within=None):
    keys = [f"{2015 + i // 12}-{i % 12 + 1:02}" for i in range(months)]
    return [group(key, 1, reviews, within=within) for key in keys]


def test_halves_are_equal_in_reviews_and_skip_an_empty_month():
    sizes = {"2024-11": (0, 0), "2024-12": (4, 4), "2025-01": (6, 96), "2025-02": (30, 100)}
    before, after = halves([group(key, *size) for key, size in sizes.items()])
    assert (before.first, before.last) == (month_number("2024-12"), month_number("2025-01"))
    assert (before.share.value, after.share.value) == pytest.approx((0.1, 0.3))


@pytest.mark.parametrize(
    ("months", "reviews", "length", "periods"),
    [(24, 30, 1, 24), (24, 10, 3, 8), (60, 500, 3, 20), (60, 2, 12, 5), (4, 5, 1, 4), (0, 5, 1, 0)],
)
def test_thin_or_many_months_are_pooled(months, reviews, length, periods):
    found = course(monthly(months, reviews))
    assert (found[0], len(found[1])) == (length, periods)


def test_a_pooled_share_keeps_a_range():
    share = course(monthly(12, 10, within=0.05))[1][0].share
    assert (share.low, share.value, share.high) == pytest.approx((0.05, 0.1, 0.15))


def test_a_stray_date_does_not_stretch_the_line():
    _, periods = course([group("1970-01", 1, 1), *monthly(3, 50)])
    assert [period.reviews for period in periods] == [50, 50, 50]
