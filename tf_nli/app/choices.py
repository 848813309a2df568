"""How a file is read: what the visitor chose, what was found for the rest, and what to ask her.

Her choices are any of `skip_sheets`, `header_row`, `encoding` and `quoting`, which shape the
table; `roles`, by column; `rating`, `date` and `by`, each a column or "" for none; `date_order`.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from tf_nli.analysis.groups import group_months, group_rows
from tf_nli.analysis.ratings import read_ratings
from tf_nli.analysis.report_columns import find_group_column, find_rating_column
from tf_nli.analysis.summarizing import Columns
from tf_nli.app.problems import Json, as_problem, coded, refusal
from tf_nli.errors import UserError
from tf_nli.tables import Table, find_date_column
from tf_nli.tables.cells import cell_text
from tf_nli.tables.columns import Role, choose_columns

TABLE_CHOICES = ("skip_sheets", "header_row", "encoding", "quoting")
_SAMPLE, _PREVIEW = 500, 90


@dataclass
class Setup:
    """With no `roles`, nothing can be read until she has answered one of the `problems`."""

    table: Table | None = None
    roles: dict[str, Role] = field(default_factory=dict)
    columns: Columns = field(default_factory=Columns)
    taken: Json = field(default_factory=dict)  # The columns of the rating, date and groups.
    problems: list[Json] = field(default_factory=list)

    @contextmanager
    def asking(self, about: str, code: str, **values: object) -> Iterator[None]:
        try:
            with coded(code, **values):
                yield
        except UserError as error:
            self.problems.append(as_problem(error) | {"about": about})

    def describe(self) -> Json:
        """Each visible column with an example, and what was made of the first date."""
        table, months, example = self.table, self.columns.months, None
        names = visible_columns(table) if table else []
        if table and months:
            dated = (i for i in _shown_rows(table) if months.keys[months.of_row[i]][0])
            if (row := next(dated, None)) is not None:
                cell = cell_text(table.frame[self.taken["date"]].iloc[row])
                example = [cell, months.keys[months.of_row[row]][0]]
        return self.taken | {
            "columns": [[name, _example(table, name)] for name in names if table],
            "roles": list(self.roles.items()),
            "date_example": example,
            "problems": self.problems,
        }


def set_up(read: Callable[[Json], Table], choices: Json) -> Setup:
    setup, order = Setup(), choices.get("date_order") or None
    with setup.asking("file", "not-a-table"):
        setup.table = read(choices)
    if (table := setup.table) is None:
        return setup
    with setup.asking("roles", "no-text-column"):
        setup.roles = _roles(table, choices.get("roles"))
    finders = {
        "rating": lambda: find_rating_column(table, setup.roles),
        "date": lambda: find_date_column(table),
        "by": lambda: find_group_column(table, setup.roles),
    }
    setup.taken = {k: (choices[k] if k in choices else find()) or "" for k, find in finders.items()}
    rating, date, by = setup.taken.values()
    if rating:
        with setup.asking("rating", "not-ratings", column=rating):
            setup.columns = replace(setup.columns, ratings=read_ratings(table, rating))
    if date:
        with setup.asking("date", "not-dates", column=date):
            setup.columns = replace(setup.columns, months=group_months(table, date, order))
    if by:
        with setup.asking("by", "not-groups", column=by):
            setup.columns = replace(setup.columns, groups=group_rows(table, by, order))
    return setup


def recall(setup_of: Callable[[Json], Setup], earlier: list[Json]) -> tuple[Json, str | None]:
    """Her choices for the latest of the `earlier` files that is like this one, and its `shape`."""
    plain = setup_of({})
    for file in earlier:
        reshaped = file["choices"].keys() & {"skip_sheets", "header_row"}
        if plain.table and not reshaped and not _alike(plain.table, file["columns"]):
            continue
        # An order of dates or an encoding is only an answer, for a file that leaves it open.
        answers = {k: v for k, v in file["choices"].items() if k in ("date_order", "encoding")}
        choices = {k: v for k, v in file["choices"].items() if k not in answers}
        if not setup_of(choices).table and "encoding" in answers:
            choices["encoding"] = answers["encoding"]
        setup = setup_of(choices)
        if setup.table and _alike(setup.table, file["columns"]):
            for problem in setup.problems:
                if problem["code"] == "date-order" and "date_order" in answers:
                    choices["date_order"] = answers["date_order"]
                elif problem["code"] == "no-column":
                    choices.pop(problem["about"], None)
            return choices, file["shape"]
    return {}, None


def digest(*parts: Any) -> str:
    return hashlib.sha256(repr(parts).encode(errors="replace")).hexdigest()[:16]


def visible_columns(table: Table) -> list[str]:
    return [name for name in table.frame if name not in table.privacy.hidden_columns]


def _alike(table: Table, columns: list[str]) -> bool:
    ours, theirs = set(visible_columns(table)), set(columns)
    return 2 * len(ours & theirs) >= len(ours | theirs)


def _roles(table: Table, chosen: list[list[str]] | None) -> dict[str, Role]:
    if chosen is None:
        roles = choose_columns(table)
    elif not chosen:
        raise refusal("no-text-column", file=table.source)
    else:
        kinds = ("text", "praise", "complaint")
        roles = choose_columns(table, *([c for c, role in chosen if role == k] for k in kinds))
    for name in roles:
        cells = [cell for cell in table.frame[name].dropna().tolist() if str(cell).strip()]
        cells = cells[:: len(cells) // _SAMPLE + 1]
        worded = [isinstance(cell, str) and sum(map(str.isalpha, cell)) > 2 for cell in cells]
        if 4 * sum(worded) < len(cells) or (not cells and len(roles) == 1):
            raise refusal("no-text", file=table.source, chosen=[name])
    return roles


def _shown_rows(table: Table) -> Iterator[int]:
    hidden = table.privacy.hidden_rows
    return (row for row, label in enumerate(table.frame.index) if label not in hidden)


def _example(table: Table, name: str) -> str:
    cells = table.frame[name].iloc[:_SAMPLE]
    texts = map(cell_text, cells[~cells.index.isin(table.privacy.hidden_rows)].tolist())
    text = next(filter(str.strip, texts), "")
    return text[:_PREVIEW] + "…" * (len(text) > _PREVIEW)
