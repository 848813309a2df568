import shutil
import string
from dataclasses import replace
from importlib import resources

import lxml.html
import matplotlib
import pytest
import yaml

from tests.summaries import effect, group, months, query, quote, summary
from tf_nli.analysis.summary import Base, RatingScale
from tf_nli.reports import html
from tf_nli.reports.words import words_for

HOTELS = (group("Luna", 30, 100, "higher"), group("Sole", 9, 97, "lower"), group("Tre", 3, 3))
SUMMARY = summary(
    query("The room is clean", 100, "praise", 0.04, rating=effect(0.3), months=months(*[25] * 4)),
    query(
        "The room is noisy",
        42,
        "complaint",
        rating=effect(-0.2),
        groups=HOTELS,
        months=months(2, 4, 16, 20),
        trend="rising",
        quotes=(
            quote("too loud", "Nice, but ", ".", rating=2.0, group=("Luna",), month="2025-03"),
            quote("No sleep.", confirmed=True),
            *map(quote, ("Thin walls.", "A fourth.")),
        ),
    ),
    query("I paid too much", 20, "complaint", rating=effect(-0.4), months=months(5, 5, 5, 5)),
    base=Base(210, 1000, 200, 0),
    by=("hotel",),
    date="day",
    rating=RatingScale("stars", 5, 4.1, 200, 0),
    text=("review",),
    uncovered=0.25,
)
ODD = '$x^$ <script>alert(1)</script> & "--> \x1b[2J\u202e \ud83d \uffff 很吵 😀 ' + "W" * 200


def parse(found, language="en"):
    return lxml.html.fromstring(html.render(found, words_for(language)).encode("utf-8", "replace"))


def text(element):
    return " ".join(" ".join(element.itertext()).split())


def odd_summary():
    groups, quotes = (group(ODD, 50, 100, "higher"), group("", 0, 100)), (quote(ODD, ODD, ODD),)
    odd = query(ODD, 50, "complaint", groups=groups, quotes=quotes, counter_quotes=quotes)
    return summary(odd, source=ODD, by=(ODD,), text=(ODD,))


@pytest.fixture(scope="module")
def page():
    return parse(SUMMARY)


def test_the_first_screen_answers(page):
    assert list(map(text, page.get_element_by_id("answer"))) == [
        "Top complaint The room is noisy 21% of reviews about 42 in 200 unchecked",
        "Top praise The room is clean 50% of reviews about 100 in 200 between 46% and 54%",
        "Weighs most on the rating I paid too much −0.40 stars on the average "
        "Those who say it give 2.0/5 unchecked",
        "Rising The room is noisy 6% → 36% Jan–Feb 2025 → Mar–Apr 2025 unchecked",
    ]


def test_the_base_is_stated(page):
    assert text(page.find(".//header/ul")) == (
        "estate.csv 200 reviews with text a random sample of 210 rows in 1,000 Jan–Apr 2025 "
        "average rating 4.10 out of 5"
    )
    assert "left out of the shares: 10" in text(page)
    assert "text from “review”; ratings from “stars”; dates from “day”" in text(page)


def test_the_overview_ranks_marks_and_links(page):
    overview = page.get_element_by_id("overview")
    complaints, praise = overview.iter("svg")
    assert text(complaints) == (
        "The room is noisy 21%* ▲ rising −0.20 ★ I paid too much 10%* −0.40 ★"
    )
    assert text(praise) == "The room is clean 50% +0.30 ★"
    assert complaints.xpath(".//a/@href") == ["#q2", "#q3"]
    assert "under no theme: 25%" in text(overview) and "* Unchecked" in text(overview)


def test_a_theme_has_its_quotes_trend_and_groups(page):
    theme = page.get_element_by_id("q2")
    assert list(map(text, theme.iter("blockquote"))) == [
        "Nice, but too loud . rated 2/5 · Luna · Mar 2025",
        "No sleep. ✓ confirmed",
        "Thin walls.",
    ]
    trend, groups = theme.iter("svg")
    assert "Apr 2025" in text(trend)
    # Three reviews in three top no ranking.
    assert text(groups) == "Luna 30%* ▲ higher of 100 Sole 9%* ▼ lower of 97"
    assert "Tre 3 100% unchecked" in text(theme.find(".//table"))


def test_a_checked_theme_says_what_the_checks_showed(page):
    said = text(page.get_element_by_id("q1").find("p"))
    assert said.startswith("Corrected with 48 checks. Of the 100 counted, about 95 are right")


def test_it_fetches_nothing_and_every_link_leads_somewhere(page):
    assert not page.xpath("//script | //link | //img | //image | //@src")
    assert {link[1:] for link in page.xpath("//@href")} <= set(page.xpath("//@id"))
    assert "url(" not in page.findtext(".//style")


def test_italian():
    page = parse(SUMMARY, "it")
    assert page.get("lang") == "it"
    assert "−0,40 stelle sulla media" in text(page) and "gen–feb 2025 → mar–apr" in text(page)
    assert "checked" not in text(page.find("body"))


def test_the_languages_have_the_same_phrases():
    def fields(language):
        source = resources.files("tf_nli.reports") / "page" / f"{language}.yaml"
        return {
            key: [part[1] for part in string.Formatter().parse(str(phrase)) if part[1] is not None]
            for key, phrase in yaml.safe_load(source.read_text("utf-8")).items()
        }

    assert fields("it") == fields("en")


def test_no_column_no_card():
    page = parse(summary(query("It rained", 10)))
    assert list(map(text, page.get_element_by_id("answer"))) == [
        "Most often said It rained 5% of reviews about 10 in 200 unchecked"
    ]


def test_two_months_tell_no_trend():
    page = parse(summary(query("a", 10, months=months(1, 9)), date="day"))
    assert "takes three months" in text(page) and "No clear change" not in text(page)


def test_a_file_with_no_text_has_a_page():
    empty = replace(query("a", 0), counts=group("", 0, 0).counts, groups=(group("x", 0, 0),))
    said = text(parse(summary(empty, base=Base(3, 3, 0, 0), by=("hotel",))).find("body"))
    assert "0 reviews with text" in said and "nan" not in said


@pytest.mark.filterwarnings("error")
def test_any_text_stays_text_in_the_charts_too():
    source = html.render(odd_summary(), words_for("en"))
    assert not any(piece in source for piece in ("<script", "\x1b", "\u202e"))
    charts = list(parse(odd_summary()).iter("svg"))
    assert len(charts) == 2 and all("$x^$ <script>" in text(chart) for chart in charts)


def test_the_page_is_the_same_whatever_the_users_matplotlib_settings():
    plain = html.render(SUMMARY, words_for("en"))
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30, "savefig.bbox": "tight"}):
        assert html.render(SUMMARY, words_for("en")) == plain


def test_in_a_browser_the_answer_is_on_the_first_screen_and_nothing_overflows():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import sync_playwright

    usual, odd = (html.render(s, words_for("it")) for s in (SUMMARY, odd_summary()))
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium).new_page()
        for width in (360, 1280):
            tab.set_viewport_size({"width": width, "height": 720})
            for source in (odd.encode(errors="replace").decode(), usual):
                tab.set_content(source)
                assert tab.evaluate("document.documentElement.scrollWidth") == width
            cards = tab.locator("#answer").bounding_box()
            assert cards["y"] + cards["height"] < 720
