"""Labelled pairs from a table: the official SNLI, MultiNLI and XNLI files, or a user's own."""

import logging
import re
from collections.abc import Callable, Sequence

import numpy as np

from tf_nli.datasets.labels import UNLABELLED, LabelOrder, map_labels
from tf_nli.datasets.pairs import Pairs
from tf_nli.errors import UserError
from tf_nli.tables import Table

log = logging.getLogger(__name__)

# Within a role the first name found wins: beside gold_label, a column "label" is something else.
PREMISE = ("premise", "sentence1", "premessa", "sentence_a", "text1", "text_a", "frase1", "text")
HYPOTHESIS = ("hypothesis", "sentence2", "ipotesi", "sentence_b", "text2", "text_b", "frase2")
LABEL = (
    "gold_label",
    "label",
    "etichetta",
    "labels",
    "gold",
    "entailment_judgment",
    "entailment_label",
    "class",
    "classe",
)
_GROUP = ("language", "lingua", "genre", "genere", "task")


def column_key(name: object) -> str:
    """Makes "Gold label", "gold_label" and "goldLabel" one name."""
    return re.sub(r"[\W_]", "", str(name).casefold())


def _present(table: Table, names: Sequence[str]) -> list[str]:
    """The table's columns with one of `names`, in the order of `names`."""
    return [str(c) for name in names for c in table.frame if column_key(c) == column_key(name)]


def find_columns(
    table: Table, columns: str | Sequence[str] | None, labelled: bool = True
) -> list[str]:
    roles = (("premise", PREMISE), ("hypothesis", HYPOTHESIS), ("label", LABEL))[: 2 + labelled]
    form = ",".join(role.upper() for role, _ in roles)
    if columns is not None:
        names = columns.split(",") if isinstance(columns, str) else list(columns)
        if len(names) != len(roles) or len(found := [table.column(n) for n in names]) > len(
            set(found)
        ):
            raise UserError(
                f"--columns takes {'three' if labelled else 'two'} different names, {form}, "
                f"not '{','.join(names)}'"
            )
        return found
    found = []
    for role, known in roles:
        if not (candidates := _present(table, known)):
            listed = ", ".join(map(str, table.frame.columns[:20]))[:400]
            raise UserError(
                f"{table.source} has no {role} column (it has: {listed}); "
                f"name them with --columns {form}"
            )
        found.append(candidates[0])
    return found


def _find_groups(table: Table, by: str | None) -> list[str] | None:
    if by is not None:
        return table.texts(table.column(by))
    candidates = [table.texts(column) for column in _present(table, _GROUP)]
    return next((groups for groups in candidates if len(set(groups)) > 1), None)


def table_pairs(
    table: Table,
    label_order: LabelOrder | None = None,
    columns: str | Sequence[str] | None = None,
    by: str | None = None,
) -> Pairs:
    """Finds the columns by name, unless `columns` and `by` give them."""
    premises, hypotheses, labels = (table.texts(name) for name in find_columns(table, columns))
    groups = _find_groups(table, by)
    return usable_pairs(
        table.source, premises, hypotheses, labels, groups, table.where, label_order
    )


def usable_pairs(
    name: str,
    premises: Sequence[str],
    hypotheses: Sequence[str],
    labels: Sequence[str],
    groups: Sequence[str] | None,
    where: Callable[[int], str],
    label_order: LabelOrder | None = None,
) -> Pairs:
    """Maps the labels, and drops and counts the rows that lack a label or a sentence."""
    classes, two_way = map_labels(labels, where, label_order)
    premises = [text.strip() for text in premises]
    hypotheses = [text.strip() for text in hypotheses]
    filled = np.array([[bool(v.strip()) for v in c] for c in (premises, hypotheses, labels)], bool)
    complete = filled.all(axis=0)
    # A row with nothing in it was never a pair, so it is not counted as one that was lost.
    incomplete = np.flatnonzero(filled.any(axis=0) & ~complete)
    undecided = int((complete & (classes == UNLABELLED)).sum())
    kept = np.flatnonzero(complete & (classes != UNLABELLED)).tolist()
    if not len(kept):
        raise UserError(
            f"{name} has no labelled pair; a row needs a premise, a hypothesis and a label"
        )
    if undecided:
        log.info("%s: rows dropped for having no consensus label: %d", name, undecided)
    if len(incomplete):
        log.warning(
            "rows dropped for an empty premise, hypothesis or label: %d (first: %s)",
            len(incomplete),
            where(int(incomplete[0])),
        )
    return Pairs(
        premises=[premises[row] for row in kept],
        hypotheses=[hypotheses[row] for row in kept],
        labels=classes[kept],
        name=name,
        dropped=undecided + len(incomplete),
        groups=None if groups is None else [groups[row].strip() for row in kept],
        two_way=two_way,
    )
