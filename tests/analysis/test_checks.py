import logging

import numpy as np
import pandas as pd
import pytest

from tf_nli import UserError
from tf_nli.tables import read_table, write_table


def answered(answers, gold, count=48, **options):
    asked = answers.worth_asking(count=count, **options)
    return asked.assign(match=gold[asked.index])


def figures(answers, **options):
    return answers.summary(**options).iloc[0]


@pytest.fixture(scope="module")
def sheet(corpus, frame):
    return answered(corpus.query("q"), frame.gold)


def test_an_unchecked_share_is_the_count_and_says_so(corpus):
    answers = corpus.query("q")
    row = figures(answers)
    assert (row.share, row.checked) == (row.entailment_share, 0)
    assert np.isnan([row.share_low, row.share_high]).all()
    assert "(unchecked)" in repr(answers) and "worth_asking" in repr(answers)


def test_checks_correct_the_share(corpus, frame, sheet):
    answers, truth = corpus.query("q", labels=sheet), frame.gold.mean()
    row = figures(answers)
    assert figures(corpus.query("q")).share > row.share_high > truth > row.share_low
    assert row.checked == 48 and 90 < row.checks_to_halve <= 144
    assert row.likely_right + row.likely_missed == round(600 * row.share)
    right = frame.gold[answers.labels() == "entailment"].sum()
    assert row.likely_right == pytest.approx(right, abs=15)
    assert "unchecked" not in repr(answers) and "95% range" in repr(answers)


def test_checking_everything_gives_the_truth(index, frame):
    corpus = index(frame[:60])
    answers = corpus.query("q", labels=answered(corpus.query("q"), frame.gold, 100))
    row = figures(answers)
    assert row.share_low == row.share_high == frame.gold[:60].mean()
    assert row.checks_to_halve == row.likely_missed == 0


def test_rounds_add_up_to_one_draw_in_any_order_of_rows(corpus, index, frame, sheet):
    rounds = []
    for _ in range(3):
        rounds.append(answered(corpus.query("q", labels=rounds), frame.gold, 16))
    pd.testing.assert_frame_equal(
        pd.concat(rounds).drop(columns="evidence"), sheet.drop(columns="evidence")
    )
    shuffled = index(frame.sample(frac=1, random_state=0))
    assert shuffled.query("q").worth_asking(count=48).text.tolist() == sheet.text.tolist()
    again = figures(shuffled.query("q", labels=sheet.sort_values("match")))
    assert again.share == figures(corpus.query("q", labels=rounds)).share
    assert set(corpus.query("q").worth_asking(count=48, seed=1).text) != set(sheet.text)


@pytest.mark.parametrize("name", ["l.xlsx", "l.csv", "l.parquet"])
def test_checks_survive_a_file(corpus, sheet, tmp_path, name):
    answers, path = corpus.query("q", labels=sheet), tmp_path / name
    answers.save_labels(path, ask=4, excel_csv=True)
    write_table(read_table(path).frame[::-1], path)
    assert corpus.query("q", labels=path).summary().equals(answers.summary())


def test_her_own_choice_of_reviews_is_no_check_and_moves_no_share(corpus, frame, sheet):
    own = {"q": dict.fromkeys(frame.text[frame.gold & ~frame.text.isin(sheet.text)][:30], True)}
    assert figures(corpus.query("q", labels=own)).checked == 0
    before, after = (figures(corpus.query("q", labels=each)) for each in (sheet, [sheet, own]))
    assert after.checked == 48 and after.share == pytest.approx(before.share, abs=0.003)


def test_matches_that_she_found_before_the_draw_still_count(corpus, frame):
    own = {"q": dict.fromkeys(frame.text[frame.gold], True)}
    rest = answered(corpus.query("q", labels=own), frame.gold)
    row = figures(corpus.query("q", labels=[own, rest]))
    assert row.share_low == frame.gold.mean() == pytest.approx(row.share, abs=0.01)


def test_another_file_is_sharpened_but_unchecked(index, frame, sheet, caplog):
    later = index(frame[10:])
    answers = later.query("q", labels=sheet)
    assert figures(answers).checked == 0 and "drawn from other reviews" in caplog.text
    assert figures(answers).entailment < figures(later.query("q")).entailment
    assert figures(later.query("q", labels=[sheet, answered(answers, frame.gold, 8)])).checked == 8


def test_says_how_many_answers_matched(corpus, frame, caplog):
    caplog.set_level(logging.INFO)
    corpus.query("q", labels={"q": {"my own words": True, frame.text[0].upper(): False}})
    assert "Answers used: 2; about reviews of this file: 1" in caplog.text
    assert "WARNING" not in caplog.text
    corpus.query("q", labels={"q": {"my own words": True}})
    assert "no answer is about a review of this file" in caplog.text


def test_a_changed_text_is_no_check(corpus, frame, sheet, caplog):
    edited = sheet.copy()
    edited.iloc[:2, 1] = ["#NAME?", frame.text[~frame.text.isin(sheet.text)].iloc[0]]
    assert figures(corpus.query("q", labels=edited)).checked == 46
    assert "'#NAME?'" in caplog.text
    with pytest.raises(UserError, match="48 of the 48 reviews"):
        corpus.query("q", labels=sheet.assign(text=sheet.text + " Ã¨"))


def test_blanks_are_skipped_but_never_all_or_all_but_the_yeses(corpus, sheet):
    half = sheet.assign(match=sheet.match.astype(object).mask(np.arange(48) % 2 == 0))
    assert figures(corpus.query("q", labels=half)).checked == 24
    with pytest.raises(UserError, match="has no answers"):
        corpus.query("q", labels=sheet.assign(match=None))
    with pytest.raises(UserError, match="a blank is not a no"):
        corpus.query("q", labels=sheet.assign(match=np.where(sheet.match, "yes", "")))


def test_a_round_of_noes_wipes_out_nothing_and_says_what_to_do(corpus):
    before = corpus.query("q")
    asked = before.worth_asking().assign(match="no")
    after = corpus.query("q", labels=asked)
    assert after.labels().drop(asked.index).equals(before.labels().drop(asked.index))
    assert (before.labels()[asked.index] == "entailment").sum() >= 4
    assert "--ask-containing" in repr(after) and figures(after).share_low == 0


def test_asking_by_word(corpus, frame):
    asked = answered(corpus.query("q"), frame.gold, 3, containing=["17", "170"])
    assert sorted(asked.index) == [17, 170]
    answers = corpus.query("q", labels=asked)
    assert figures(answers).checked == 0 and answers.worth_asking(containing="17").empty


def test_a_combination_is_checked_like_any_query(corpus, frame):
    query = {"quiet": {"not": "q"}}
    row = figures(corpus.query(query, labels=answered(corpus.query(query), ~frame.gold)))
    assert row.share_low < 1 - frame.gold.mean() < row.share_high < row.share_low + 0.3


def test_groups_and_ratings_follow_the_checks(corpus, frame):
    truth, means = frame.groupby("hotel").gold.mean(), frame.groupby("gold").stars.mean()
    unchecked, held, ratios = corpus.query("q"), [], []
    for seed in range(5):
        answers = corpus.query("q", labels=answered(unchecked, frame.gold, 150, seed=seed))
        groups, row = answers.summary("hotel").loc["q"], figures(answers, rating="stars")
        held += [*((groups.share_low <= truth) & (truth <= groups.share_high))]
        held.append(row.rating_gap_low < means[True] - means[False] < row.rating_gap_high)
        ratios.append(groups.share["B"] / groups.share["A"])
        assert groups.checked.sum() == 150
        assert row.rating_gap_high < figures(unchecked, rating="stars").rating_gap
    assert sum(held) >= 13 and np.median(ratios) > 1.5


def test_quotes_start_with_the_confirmed_and_omit_the_refused(index):
    texts = ["noise 10 id 1", "noise 9 id 2", "noise 9 id 2. Fine.", "noise 8 id 3", "noise 1"]
    texts[1] += "."
    labels = {"q": {texts[4]: True, texts[1]: False}}
    answers = index(pd.DataFrame({"text": texts})).query("q", labels=labels)
    quotes = answers.summarize().queries[0].quotes
    assert [(quote.row, quote.confirmed) for quote in quotes] == [(4, True), (0, False), (3, False)]
