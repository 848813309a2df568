"""One visitor's file, questions and answers, and all that they can do with them."""

import hashlib
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tf_nli.analysis.groups import Groups, group_rows
from tf_nli.app.indexing import Indexing
from tf_nli.app.phrases import PHRASES
from tf_nli.classes import CLASSES
from tf_nli.corpus import Answers, Corpus
from tf_nli.errors import UserError
from tf_nli.interfaces import VectorModel
from tf_nli.questions.combinations import Statement
from tf_nli.questions.labels import Answered, Labels, as_labels
from tf_nli.questions.queries import as_statements, tidy
from tf_nli.tables import ReadOptions, Table, find_text_column, match_key
from tf_nli.tables.reviews import read_review_table
from tf_nli.texts import as_texts

FORMAT_VERSION = 1
PAGE, MAX_QUESTIONS = 8, 40
VIEWS = ("entailment", "contradiction", "neutral", "unsure", "answered")


class RefusedError(UserError):
    """Its first argument names a phrase. A second may give the reason, in English."""


class Visit:
    def __init__(self, model: VectorModel, index: str | Path | None, language: str) -> None:
        self.model, self._index, self.language = model, index, language
        self.lock = threading.Lock()
        self.table: Table | None = None
        self.columns: list[str] = []
        self.indexing: Indexing | None = None
        self.questions: dict[str, Statement] = {}
        self.labels: Labels = {}
        self.draws: dict[str, dict[str, str]] = {}  # By question and `match_key`.
        self.selected, self.by, self.view, self.page = "", "", VIEWS[0], 0
        self._answers: dict[str, tuple[Any, Answers]] = {}
        self._groups: tuple[Any, Groups] | None = None
        self._unsure: list[int] = []
        self._offered: dict[tuple[str, str], str] = {}
        self._shown: dict[str, tuple[str, str]] = {}

    @property
    def corpus(self) -> Corpus | None:
        return self.indexing.corpus if self.indexing else None

    def open(self, path: Path) -> None:
        """A file that cannot be read leaves the earlier one open."""
        try:
            self.use(read_review_table([path], ReadOptions()))
        except (UserError, OSError) as error:
            reason = str(error).replace(str(path), path.name)
            raise RefusedError("bad_file", reason) from error

    def use(self, table: Table) -> None:
        self.close()
        self.table, self.columns, self.by = table, [], ""
        with suppress(UserError):  # The visitor then chooses.
            self.columns = [find_text_column(table)]

    def close(self) -> None:
        self.stop()
        self.indexing, self._answers, self._groups = None, {}, None
        self.show(self.view)

    def choose(self, columns: list[str]) -> None:
        self.columns = [c for c in columns or () if self.table and c in self.table.frame.columns]

    def start(self) -> None:
        if not self.table or not self.columns:
            raise RefusedError("no_column")
        if not any(cell.strip() for name in self.columns for cell in self.table.texts(name)):
            raise RefusedError("empty_column")
        if not self.indexing or self.indexing.columns != self.columns:
            self.close()
            self.indexing = Indexing(self.model, self.table.frame, self.columns, self._index)
        self.indexing.start()

    def stop(self) -> None:
        if self.indexing:
            self.indexing.stop()

    def ask(self, questions: Mapping[str, Any]) -> None:
        """One that is already there keeps its wordings."""
        asked = _checked(questions)
        if len(asked | self.questions) > MAX_QUESTIONS:
            raise RefusedError("too_many")
        self.questions |= {name: asked[name] for name in asked if name not in self.questions}
        self.select(next(iter(asked)))

    def select(self, name: str) -> None:
        if name in self.questions:
            self.selected = name
            self.show(VIEWS[0])

    def remove(self, name: str) -> None:
        """Its answers stay, for when it is asked again."""
        self.questions.pop(name, None)
        self._answers.pop(name, None)
        if name == self.selected:
            self.select(next(iter(self.questions), ""))

    def add_wording(self, wording: str) -> None:
        if self.selected in self.questions:
            self.questions |= _checked({self.selected: [*self.questions[self.selected], wording]})

    def drop_wording(self, wording: str) -> None:
        if others := tuple(w for w in self.questions.get(self.selected, ()) if w != wording):
            self.questions[self.selected] = others

    def show(self, view: str, page: int = 0) -> None:
        if view in VIEWS:
            self.view, self.page, self._unsure, self._offered = view, max(page, 0), [], {}

    def mark(self, review: str, match: bool) -> None:
        """The same answer again takes it back."""
        if review in self._shown:
            name, text = self._shown[review]
            given = self.labels.setdefault(name, {})
            if given.pop(text, None) != match:
                given[text] = match
            if (name, match_key(text)) in self._offered:
                drawn = self._offered[name, match_key(text)]
                self.draws.setdefault(name, {})[match_key(text)] = drawn

    def _given(self, name: str) -> Answered:
        given, draws = self.labels.get(name, {}), self.draws.get(name, {})
        return Answered(given, {text: draws.get(match_key(text), "") for text in given})

    def answers(self, name: str) -> Answers:
        assert self.corpus is not None
        corpus, given = self.corpus, self._given(name)
        state = corpus, self.questions[name], given
        if name not in self._answers or self._answers[name][0] != state:
            found = corpus.query({name: self.questions[name]}, labels={name: given})
            self._answers[name] = state, found
        return self._answers[name][1]

    def all_answers(self) -> Answers:
        if self.corpus is None or not self.questions:
            raise RefusedError("nothing_yet")
        given = {name: self._given(name) for name in self.questions}
        return self.corpus.query(self.questions, labels=given)

    def groups(self, answers: Answers) -> Groups:
        """Dates that could be read either way are read with the day first."""
        state = self.by, len(answers)
        if self._groups is None or self._groups[0] != state:
            reviews = answers.reviews
            by = [self.by] if self.by in reviews.columns else None
            for order in (None, "dmy"):
                with suppress(UserError):
                    self._groups = state, group_rows(reviews, by, order)
                    break
            else:
                self.by = ""
                raise RefusedError("bad_groups")
        assert self._groups is not None
        return self._groups[1]

    def reviews(self) -> tuple[list[dict[str, Any]], int]:
        """The page of reviews on show, and how many there are in all."""
        answers, given = self.answers(self.selected), self.labels.get(self.selected, {})
        if self.view == "answered":
            return [self._review(text) for text in self._page(list(given)[::-1])], len(given)
        probabilities, frame = answers.probabilities(), answers.reviews
        if self.view == "unsure":
            # They stay put while they are answered.
            if not self._unsure:
                asked = answers.worth_asking(count=PAGE)
                self._unsure, keys = list(asked.index), map(match_key, asked["text"])
                self._offered = {
                    (self.selected, k): d for k, d in zip(keys, asked["draw"], strict=True)
                }
            rows = shown = frame.index.get_indexer(pd.Index(self._unsure))
        else:
            rows = np.flatnonzero(answers.labels() == self.view)
            rows = rows[np.argsort(-probabilities[rows, CLASSES.index(self.view)], kind="stable")]
            shown = self._page(rows)
        assert self.indexing is not None
        cells = zip(*(as_texts(frame[c].iloc[shown]) for c in self.indexing.columns), strict=True)
        return [
            self._review("\n".join(filter(str.strip, row)), evidence, CLASSES[p.argmax()], p.max())
            for row, evidence, p in zip(
                cells, answers.evidence().iloc[shown], probabilities[shown], strict=True
            )
        ], len(rows)

    def _page(self, items: Any) -> Any:
        self.page = min(self.page, max(len(items) - 1, 0) // PAGE)
        return items[PAGE * self.page : PAGE * (self.page + 1)]

    def _review(
        self, text: str, evidence: str = "", label: str = "", sureness: float = 0.0
    ) -> dict[str, Any]:
        given, key = self.labels.get(self.selected, {}), match_key(text)
        known = next((other for other in given if match_key(other) == key), text)
        name = hashlib.sha256(repr((self.selected, key)).encode()).hexdigest()[:16]
        self._shown[name] = self.selected, known
        parts = text.partition(evidence) if evidence else (text, "", "")
        return {
            "id": name,
            "parts": parts,
            "label": label,
            "sureness": sureness,
            "match": given.get(known),
        }

    def snapshot(self) -> dict[str, Any]:
        """What the browser keeps. Lists, since JavaScript reorders keys that look like numbers."""
        return {
            "format_version": FORMAT_VERSION,
            "language": self.language,
            "questions": [[name, list(wordings)] for name, wordings in self.questions.items()],
            "labels": [
                [n, text, match] for n in self.labels for text, match in self.labels[n].items()
            ],
            "draws": self.draws,
        }

    def restore(self, saved: Any) -> None:
        """From a `snapshot`, after the server has forgotten this visitor."""
        with suppress(UserError, TypeError, ValueError, KeyError):
            self.language = saved["language"] if saved["language"] in PHRASES else self.language
            given = pd.DataFrame(saved["labels"], columns=["query", "text", "match"])
            self.labels = as_labels(given, set(given["query"]))
            self.draws = {name: dict(each) for name, each in dict(saved.get("draws", {})).items()}
            self.ask(dict(saved["questions"]))


def _checked(questions: Mapping[str, Any]) -> dict[str, Statement]:
    try:
        return as_statements({tidy(name): wordings for name, wordings in questions.items()})
    except UserError as error:
        raise RefusedError("bad_question") from error
