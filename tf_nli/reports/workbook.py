"""The workbook for people: a summary, the reviews with a word a query, and the passages."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from tf_nli.analysis.groups import SHARES, Groups
from tf_nli.classes import CLASSES, CONTRADICTION, ENTAILMENT
from tf_nli.reports.words import LANGUAGES, Words
from tf_nli.tables import write_workbook
from tf_nli.tables.columns import add_columns, free_name

if TYPE_CHECKING:
    from tf_nli.corpus.answers import Answers

MAX_ROWS = 1_048_575  # Excel's, less the header.


def write(answers: "Answers", path: str | Path, groups: Groups, words: Words) -> None:
    wordings = [" | ".join(answers.wordings(name)) for name in answers.names]
    summary = _counts(answers.summary(), words)
    summary.insert(1, words.wordings, wordings)
    sheets = {words.summary: summary}
    if groups.columns:
        sheets[words.breakdown] = _counts(answers.summary(groups), words)
    sheets[words.reviews] = _reviews(answers, words)
    sheets[words.passages] = _passages(answers, groups, words)
    # Percentages go by column name on every sheet, so a user's namesake column must not match.
    percent = [words.confidence, *(f"{word} %" for word in words.counted)]
    own = sheets[words.reviews].columns
    percent = [name for name in percent if name not in own]
    write_workbook(
        sheets, path, percent=percent, privacy=answers.privacy, input_sheet=words.reviews
    )


def _counts(summary: pd.DataFrame, words: Words) -> pd.DataFrame:
    names = {"reviews": words.reviews}
    for label, share, word in zip(CLASSES, SHARES, words.counted, strict=True):
        names |= {label: word, share: f"{word} %"}
    names["no_text"] = words.no_text
    sheet = summary[list(names)].rename(columns=names).reset_index(drop=True)
    for level, name in enumerate([words.question, *summary.index.names[1:]]):
        values = [value or words.blank for value in summary.index.get_level_values(level)]
        sheet.insert(level, free_name(str(name), sheet.columns), values)
    return sheet


def _reviews(answers: "Answers", words: Words) -> pd.DataFrame:
    reviews = answers.reviews
    columns: dict[str, Any] = {}
    for name in answers.names:
        # A query may share its name with a column of the user's own, such as a rating.
        taken = [*columns, *(c for c in reviews if str(c).startswith(name) and _own(reviews[c]))]
        columns[free_name(name, taken)] = answers.labels(name).array.rename_categories(words.answer)
    return add_columns(reviews, columns)


def _own(column: pd.Series | pd.DataFrame) -> bool:
    """Whether a column is anything but the answers from an earlier workbook."""
    values = {str(value) for value in column.dropna().to_numpy().ravel()} - {""}
    return not any(values and values <= set(words.answer) for words in LANGUAGES.values())


def _passages(answers: "Answers", groups: Groups, words: Words) -> pd.DataFrame:
    """The evidence of every answer that is not neutral, surest first."""
    parts = []
    for name in answers.names:
        probabilities, labels = answers.probabilities(name), answers.labels(name).array.codes
        evidence = answers.evidence(name).to_numpy()
        for label in (ENTAILMENT, CONTRADICTION):
            rows = np.flatnonzero((labels == label) & ~answers.hidden)
            rows = rows[np.argsort(-probabilities[rows, label], kind="stable")]
            part = {
                words.question: name,
                words.verdict: words.answer[label],
                words.confidence: probabilities[rows, label],
                words.passage: pd.Series(evidence[rows], dtype=object),
                words.row: rows + 2,
            }
            parts.append(pd.DataFrame(part))
    sheet = pd.concat(parts, ignore_index=True)
    keys = np.array(groups.keys, object).reshape(len(groups.keys), len(groups.columns))
    group = groups.of_row[sheet[words.row].to_numpy() - 2]
    for level, column in enumerate(groups.columns):
        sheet[free_name(column, sheet.columns)] = pd.Series(keys[group, level], dtype=object)
    return sheet
