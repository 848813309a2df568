"""Whole reviews for the page, with the deciding passage marked: lists, checks and single pairs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tf_nli.app.problems import Json, coded, refusal
from tf_nli.app.results import Results
from tf_nli.classes import CLASSES, ENTAILMENT
from tf_nli.corpus import Answers, Corpus
from tf_nli.index.sources import Uncached
from tf_nli.interfaces import VectorModel
from tf_nli.questions.queries import MAX_WORD_CHARACTERS, as_queries
from tf_nli.scoring.contains import containing
from tf_nli.tables import match_key
from tf_nli.tables.cells import cell_text
from tf_nli.texts import as_texts

PAGE = 10
MAX_PAIR_CHARACTERS = 100_000


def listed(results: Results, question: Json | None, wanted: Json) -> Json:
    """The next page after the rows `seen`, surest first, of a `label`, `month`, `group`, `word`."""
    table, columns = results.setup.table, results.columns
    assert table is not None
    kept = ~table.frame.index[results.rows].isin(table.privacy.hidden_rows)
    for key, groups in (("month", columns.months), ("group", columns.groups)):
        if groups and wanted.get(key) is not None:
            kept &= np.array([k[0] == wanted[key] for k in groups.keys])[groups.of_row]
    if word := wanted.get("word", "")[:MAX_WORD_CHARACTERS].strip('*-"“” '):
        texts = (as_texts(table.frame[name].iloc[results.rows]) for name in results.setup.roles)
        kept &= np.any([containing(column, [word + "*"]) for column in texts], axis=0)
    rows, answers = np.flatnonzero(kept), results.answers(question) if question else None
    if question and answers:
        label, probabilities = wanted.get("label"), answers.probabilities()
        chosen = answers.labels().notna() if label not in CLASSES else answers.labels() == label
        if label == "answered":
            chosen = answers.given().notna()
        rows = rows[chosen.to_numpy()[rows]]
        column = CLASSES.index(label) if label in CLASSES else ENTAILMENT
        rows = rows[np.argsort(-probabilities[rows, column], kind="stable")]
    page = rows[~np.isin(rows, wanted.get("seen", []))][:PAGE]
    return {"total": len(rows), "reviews": _reviews(results, page, answers, question)}


def offered(results: Results, question: Json, passed: Sequence[str]) -> list[Json]:
    """The next reviews of the random draw, but for the texts that she skipped or has in hand."""
    answers = results.answers(question)
    with results.upload.lock, coded("too-many-skipped"):
        drawn = answers.worth_asking(count=len(passed) + PAGE)
    drawn = drawn[~drawn["text"].isin(passed)]
    reviews = _reviews(results, answers.reviews.index.get_indexer(drawn.index), answers, question)
    return [review | {"draw": draw} for review, draw in zip(reviews, drawn["draw"], strict=True)]


def pair(model: VectorModel, premise: str, hypothesis: str) -> Json:
    """Read as any review is, a passage at a time, and kept nowhere."""
    if len(premise) > MAX_PAIR_CHARACTERS:
        raise refusal("pair-too-long", limit=MAX_PAIR_CHARACTERS)
    with coded("wording-too-long"):
        answers = Corpus(model, [premise], index=Uncached(model)).query(as_queries([hypothesis]))
    if (evidence := answers.evidence().iloc[0]) is None:
        raise refusal("two-sentences")
    return {
        "label": answers.labels().iloc[0],
        "probabilities": dict(zip(CLASSES, answers.probabilities()[0].tolist(), strict=True)),
        "parts": premise.partition(evidence),
    }


def _reviews(
    results: Results, rows: NDArray[np.intp], answers: Answers | None, question: Json | None
) -> list[Json]:
    setup = results.setup
    assert setup.table is not None
    frame, found = setup.table.frame.iloc[results.rows[rows]], []
    known = {match_key(text): text for text, *_ in (question or {}).get("answers", ())}
    decided = answers.decided(rows) if answers else [("", "", "")] * len(rows)
    for i, (text, label, evidence) in enumerate(decided):
        cells, ratings = [], setup.columns.ratings
        for name in setup.roles:
            if (cell := cell_text(frame[name].iloc[i])).strip():
                parts = cell.partition(evidence) if evidence else (cell, "", "")
                evidence = "" if parts[1] else evidence
                cells.append({"column": name if len(setup.roles) > 1 else "", "parts": parts})
        shown = {k: cell_text(frame[c].iloc[i]) for k, c in setup.taken.items() if c in frame}
        stars = ratings.values[results.rows[rows[i]]] if ratings else np.nan
        found.append(
            {
                "row": int(rows[i]),
                "text": known.get(match_key(text), text),
                "label": label,
                "cells": cells,
                "date": shown.get("date", "").removesuffix(" 00:00:00").removesuffix("T00:00:00"),
                "group": shown.get("by"),
                "stars": [stars, ratings.top] if ratings and np.isfinite(stars) else None,
            }
        )
    return found
