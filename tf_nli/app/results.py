"""What the page shows of one reading of a file. Each figure is a `Summary`'s, in its words."""

import threading
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from tf_nli.analysis.comparisons import SMALLEST_GROUP
from tf_nli.analysis.groups import Groups
from tf_nli.analysis.summarizing import Columns
from tf_nli.analysis.summary import Estimate, Group, Summary
from tf_nli.app.choices import digest
from tf_nli.app.problems import Json, as_problem, coded, refusal
from tf_nli.app.uploads import Upload
from tf_nli.app.work import Work, as_work
from tf_nli.corpus import Answers
from tf_nli.errors import UserError
from tf_nli.questions.combinations import as_data
from tf_nli.questions.queries import Queries
from tf_nli.reports.words import Words, words_for

WAIT_SECONDS = 10  # Then the page asks again, well before a proxy would give up.
MOST_GROUPS = 30
_searching = threading.Semaphore(2)  # Finding themes takes far more memory than anything else.


class Results:
    """For a request that names a file, its `choices`, and the `rows` that the page has seen."""

    def __init__(self, upload: Upload, request: Json) -> None:
        self.upload, self._choices = upload, request["choices"]
        self.setup, self.indexing = upload.setup(self._choices), upload.indexing(self._choices)
        self.words = words_for(request["language"])
        self.indexing.wait(rows := max(request.get("rows", 0), 1), WAIT_SECONDS)
        sample = self.indexing.sample
        if sample is None or (len(sample.rows) < rows and self.indexing.running):
            raise refusal("pending" if self.indexing.running else "nothing-read")
        self.corpus, self.rows = sample.corpus, sample.rows
        self._key = upload.reading(self._choices), len(self.rows)

    @property
    def columns(self) -> Columns:
        """Of the sample's rows. The whole file settles the order of dates and the scale."""
        whole, rows = self.setup.columns, self.rows
        if len(rows) == self.indexing.total:
            return whole
        stars = whole.ratings
        ratings = stars and replace(stars, values=stars.values[rows], unread=stars.unread[rows])
        return Columns(_some(whole.groups, rows), _some(whole.months, rows), ratings)

    def ask(self, work: Work) -> Answers:
        with coded("wording-too-long"), self.upload.lock:
            return self.corpus.query(work.queries, labels=work.labels or None, kinds=work.kinds)

    def answers(self, question: Json) -> Answers:
        with self.upload.lock:
            key = digest(self._key, question)
            return cast(
                Answers, self.upload.answers.get(key, lambda: self.ask(as_work([question])))
            )

    def summarize(self, answers: Answers, quotes: int) -> Summary:
        columns, table = self.columns, self.setup.table
        with self.upload.lock:
            return answers.summarize(
                columns.groups,
                date=columns.months,
                rating=columns.ratings,
                title=table.source if table else "",
                file_rows=self.indexing.total,
                quotes=quotes,
            )

    def card(self, question: Json) -> Json:
        """A question that cannot be asked does not stop the others."""

        def make() -> Json:
            return _card(self.summarize(self.answers(question), 0), self.words)

        key = digest(self._key, self._choices, self.words.language, question)
        try:
            with self.upload.lock:
                return self.upload.results.get(key, make)
        except UserError as error:
            return {"problem": as_problem(error)}

    def themes(self, questions: list[Json], count: int) -> list[Json]:
        """Those that the questions miss. The search outlasts a request that has to be repeated."""
        given: Queries = {}
        for question in questions:
            with suppress(UserError):
                given |= as_work([question]).queries

        def search(future: Future[list[Json]]) -> None:
            try:
                with _searching, self.indexing.paused, coded("wording-too-long"):
                    found = self.corpus.themes(count, given or None).themes
                new = [theme for theme in found if theme.new]
                future.set_result(
                    [{"name": t.name, "query": as_data(t.query), "kind": t.kind} for t in new]
                )
            except Exception as error:
                future.set_exception(error)

        def start() -> Future[list[Json]]:
            future = Future[list[Json]]()
            threading.Thread(target=search, args=(future,), daemon=True).start()
            return future

        with self.upload.lock:
            future = self.upload.searches.get(digest(self._key, given, count), start)
        try:
            return cast(Future[list[Json]], future).result(WAIT_SECONDS)
        except TimeoutError:
            raise refusal("pending") from None


def _some(groups: Groups | None, rows: NDArray[np.intp]) -> Groups | None:
    if groups is None:
        return None
    present, of_row = np.unique(groups.of_row[rows], return_inverse=True)
    return replace(groups, keys=[groups.keys[i] for i in present], of_row=of_row)


def _card(summary: Summary, words: Words) -> Json:
    [query] = summary.queries
    share, effect = query.counts.share, query.rating
    return _share(share, words) | {
        "base": words.base(summary),
        "wordings": query.wordings,
        "headline": words.headline(query),
        "counts": {k: getattr(query.counts, k) for k in ("entailment", "neutral", "contradiction")},
        "checks": query.checks.count if query.checks else 0,
        "remarks": words.remarks(replace(query, answers=0, trend=None, rating=None)),
        "only_noes": bool(query.answers and not query.answers_yes),
        "trend": query.trend,
        "gap": effect and words.decimal(effect.gap.value, "+.2f"),
        "rating": words.remarks(replace(query, answers=0, trend=None, checks=None)),
        "months": [_group(month, words) for month in query.months if month.counts.reviews],
        "groups": [_group(g, words) for g in query.largest_groups(MOST_GROUPS) if g.counts.reviews],
        "all_groups": sum(bool(group.counts.reviews) for group in query.groups),
    }


def _share(share: Estimate, words: Words) -> Json:
    if share.low is None or share.high is None:
        return {"share": float(np.nan_to_num(share.value)), "percent": words.percent(share.value)}
    return {
        "share": share.value,
        "percent": words.fraction(share.value),
        "low": share.low,
        "high": share.high,
        "range": [words.fraction(share.low), words.fraction(share.high)],
    }


def _group(group: Group, words: Words) -> Json:
    return _share(group.counts.share, words) | {
        "key": group.key[0],
        "reviews": group.counts.reviews,
        "standing": group.standing,
        "thin": group.counts.reviews < SMALLEST_GROUP,
    }
