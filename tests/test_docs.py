import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [
    *ROOT.glob("*.md"),
    *(page for folder in ("docs", "notebooks", "tf_nli") for page in (ROOT / folder).rglob("*.md")),
]


def anchors(page):
    titles = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("name", ["feedback", "papers", "speed"])
def test_every_table_of_results_is_in_a_place_that_a_script_fills(name):
    text = (ROOT / f"docs/results/{name}.md").read_text("utf-8")
    scripts = "".join(path.read_text("utf-8") for path in ROOT.glob("benchmarks/*.py"))
    place = re.compile(r"<!-- (.*?) -->\n(.*?)<!-- end -->", re.DOTALL)
    for title, table in place.findall(text):
        assert f'"{title}"' in scripts
        assert table.startswith("| "), title
    assert "\n| " not in place.sub("", text)
