"""The workbook for people: a summary, the reviews with a word a query, and the passages."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from tf_nli.analysis.details import Details
from tf_nli.analysis.summary import Summary
from tf_nli.classes import CLASSES
from tf_nli.reports.figures import figures, flat
from tf_nli.reports.words import LANGUAGES, Words, marked
from tf_nli.tables import Privacy, write_workbook
from tf_nli.tables.cell_types import with_types
from tf_nli.tables.columns import add_columns, free_name

MAX_ROWS = 1_048_575  # Excel's, less the header.


def write(
    summary: Summary,
    details: Details,
    path: str | Path,
    words: Words,
    privacy: Privacy,
    date_order: str | None,
) -> None:
    details = replace(details, reviews=with_types(details.reviews, summary.text, date_order))
    totals = _figures(summary, False, words)
    totals.insert(1, words.wordings, [" | ".join(query.wordings) for query in summary.queries])
    if any(query.kind != "other" for query in summary.queries):
        totals[words.kind] = [words.kind_name(query.kind) for query in summary.queries]
    sheets = {words.summary: totals}
    if summary.by:
        sheets[words.breakdown] = _figures(summary, True, words)
    if summary.date and summary.by != (summary.date,):
        monthly = tuple(replace(query, groups=query.months) for query in summary.queries)
        by_month = replace(summary, queries=monthly, by=(words.month,))
        sheets[words.months] = _figures(by_month, True, words)
    sheets[words.reviews] = _reviews(details, words)
    sheets[words.passages] = _passages(details, summary.by, words)
    notes = [words.title(summary), *words.base(summary), *words.footnotes(summary), words.caveat]
    if summary.uncovered is not None and len(summary.queries) > 1:
        notes.append(words.uncovered.format(words.percent(summary.uncovered)))
    sheets[words.notes] = pd.DataFrame({words.notes: [note for note in notes if note]})
    # Percentages go by column name on every sheet, so a user's namesake column must not match.
    percent = [words.confidence, *(v for k, v in _headings(words).items() if "share" in k)]
    own = sheets[words.reviews].columns
    percent = [name for name in percent if name not in own]
    write_workbook(sheets, path, percent=percent, privacy=privacy, input_sheet=words.reviews)


def is_output(path: str | Path) -> bool:
    """Whether `write` made this file, to go by its sheets."""
    try:
        names = set(CalamineWorkbook.from_path(Path(path).expanduser()).sheet_names)
    except (CalamineError, OSError):
        return False
    return any({w.summary, w.reviews, w.passages} <= names for w in LANGUAGES.values())


def _headings(words: Words) -> dict[str, str]:
    """For the columns of `figures` that a sheet shows, in order."""

    def ranged(name: str, word: str) -> dict[str, str]:
        return {
            name: word,
            f"{name}_low": f"{word}, {words.low}",
            f"{name}_high": f"{word}, {words.high}",
        }

    names = {"reviews": words.reviews}
    for label, word in zip(CLASSES, words.counted, strict=True):
        names |= {label: word, f"{label}_share": f"{word} %"}
    names |= {"no_text": words.no_text, **ranged("share", words.share), "checked": words.checks}
    names |= {"likely_right": words.likely_right, "likely_missed": words.likely_missed}
    names |= {"checks_to_halve": words.to_halve, "standing": words.comparison, "trend": words.trend}
    for name, word in zip(("mean", "gap", "impact"), words.rating, strict=True):
        names |= ranged(f"rating_{name}", word)
    return names


def _figures(summary: Summary, grouped: bool, words: Words) -> pd.DataFrame:
    frame = figures(summary, grouped)
    if grouped:  # The rest is on the first sheet.
        frame = frame.loc[:, :"standing"].copy()
    unchecked = [query.name for query in summary.queries if not query.checks]
    marks = frame.index.get_level_values(0).isin(unchecked)
    frame["checked"] = frame["checked"].astype(object).mask(marks, words.unchecked)
    for name in {"standing", "trend"} & set(frame.columns):
        frame[name] = frame[name].map(lambda word: getattr(words, word), na_action="ignore")
    frame = frame.round({str(name): 2 for name in frame.columns if name.startswith("rating_")})
    names = {name: word for name, word in _headings(words).items() if name in frame.columns}
    frame = frame[list(names)].rename(columns=names, index={"": words.blank})
    return flat(frame.rename_axis([words.question, *frame.index.names[1:]]))


def _reviews(details: Details, words: Words) -> pd.DataFrame:
    reviews = details.reviews
    columns: dict[str, Any] = {}
    for name, codes in details.codes.items():
        # A query may share its name with a column of the user's own, such as a rating.
        taken = [*columns, *(c for c in reviews if str(c).startswith(name) and _own(reviews[c]))]
        columns[free_name(name, taken)] = pd.Categorical.from_codes(codes, pd.Index(words.answer))
    return add_columns(reviews, columns)


def _own(column: pd.Series | pd.DataFrame) -> bool:
    """Whether a column is anything but the answers from an earlier workbook."""
    values = {str(value) for value in column.dropna().to_numpy().ravel()} - {""}
    return not any(values and values <= set(words.answer) for words in LANGUAGES.values())


def _passages(details: Details, by: tuple[str, ...], words: Words) -> pd.DataFrame:
    parts = []
    for found in details.passages:
        part: dict[str, Any] = {
            words.question: found.query,
            words.verdict: words.answer[found.label],
            words.confidence: found.probabilities,
            words.passage: pd.Series(
                [evidence for _, evidence, _ in found.sentences], dtype=object
            ),
            words.row: found.rows + 2,
        }
        for level, column in enumerate(by):
            values = pd.Series([key[level] for key in found.groups], dtype=object)
            part[free_name(column, [*part, words.sentence])] = values
        part[words.sentence] = pd.Series([marked(*each) for each in found.sentences], dtype=object)
        parts.append(pd.DataFrame(part))
    return pd.concat(parts, ignore_index=True)
