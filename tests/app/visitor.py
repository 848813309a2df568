"""A person at one tab of the app, and reviews for her to upload."""

import re

import pandas as pd
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

DIRTY, BREAKFAST = "La camera è sporca", "La colazione è ottima"


def hotel_reviews(rows=60, word="Ospite"):
    """A third find the room dirty, and give one star."""
    said = [f"{DIRTY}.", f"{BREAKFAST}.", "Siamo arrivati tardi."]
    return pd.DataFrame(
        {
            "hotel": [("Sole", "Luna")[i % 2] for i in range(rows)],
            "data": [f"{13 + i % 15}/0{1 + i % 4}/2026" for i in range(rows)],
            "stelle": [(1, 5, 4)[i % 3] for i in range(rows)],
            "recensione": [f"{word} numero {i} del mese. {said[i % 3]}" for i in range(rows)],
        }
    )


class Visitor:
    def __init__(self, context, url, folder):
        self.context, self.url, self.folder = context, url, folder
        self.page = context.new_page()
        self.page.goto(url)

    def new_tab(self):
        return Visitor(self.context, self.url, self.folder)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def sees(self, selector, text):
        expect(self[selector]).to_contain_text(text, use_inner_text=True)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()

    def choose(self, label, value):
        self.page.get_by_role("combobox", name=label, exact=True).select_option(value)

    def upload(self, content, name="reviews.csv"):
        """A DataFrame, {sheet: DataFrame} or bytes."""
        path = self.folder / name
        if isinstance(content, bytes):
            path.write_bytes(content)
        elif isinstance(content, dict):
            with pd.ExcelWriter(path) as book:
                for title, frame in content.items():
                    frame.to_excel(book, sheet_name=title, index=False)
        else:
            content.to_csv(path, index=False)
        self._pick(self[".pick:visible"], path)
        return path

    def read(self, content, name="reviews.csv"):
        path = self.upload(content, name)
        self.sees("#file-name", name)
        self.settles()
        return path

    def settles(self):
        expect(self["#base"]).to_contain_text(re.compile(r"\d"))
        expect(self["#themes"]).to_have_attribute("aria-busy", "false")

    def load(self, *paths):
        self._pick(self["#load"], list(paths))

    def _pick(self, button, paths):
        with self.page.expect_file_chooser() as chooser:
            button.click()
        chooser.value.set_files(paths)

    def ask(self, text):
        self["#question"].fill(text)
        self["#question"].press("Enter")

    def theme(self, name):
        return self["#themes a"].filter(has=self.page.get_by_text(name, exact=True))

    def open(self, name):
        self.theme(name).click()
        self.sees("#theme-name", name)

    def back(self):
        self["#back"].click()

    def check(self, count):
        """Truthfully, about the dirty room, by keyboard."""
        self["#start-check"].click()
        for _ in range(count):
            text = self["#check-review .text"].inner_text()
            self.page.keyboard.press("y" if DIRTY in text else "n")
        self.sees("#check-figure", re.compile(f"(checks|verifiche): {count}"))

    def download(self, selector):
        with self.page.expect_download() as download:
            self[selector].click()
        download.value.save_as(path := self.folder / download.value.suggested_filename)
        return path

    def is_accessible(self):
        found = Axe().run(self.page).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert not [(each["id"], each["nodes"][0]["html"]) for each in serious]
