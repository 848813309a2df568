"""The tasks as plain tables with a header, one for each split."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from tf_nli.datasets import pair_tables
from tf_nli.errors import UserError
from tf_nli.evaluation.senteval.rows import Record
from tf_nli.evaluation.senteval.tasks import Task
from tf_nli.tables import ReadOptions, read_table


def find(folder: Path, task: Task, split: str) -> Path:
    """The split's table, or else where it should be."""
    stem = {"SST": "sst2", "SICK-E": "sick", "SICK-R": "sick"}.get(task.name, task.name.lower())
    names = [f"{stem}_{split}.tsv" if len(task.splits) > 1 else f"{stem}.tsv"]
    places = [folder]
    if task.name == "SNLI":  # It is training data too, and so is often kept apart.
        names.append(f"snli_1.0_{split}.jsonl")
        places += [folder / "nli", folder.parent / "nli"]
    paths = [place / f"{name}{gz}" for place in places for name in names for gz in ("", ".gz")]
    return next(filter(Path.is_file, paths), paths[0])


def records(task: Task, path: Path, options: ReadOptions) -> Iterator[Record]:
    pair = [pair_tables.PREMISE, pair_tables.HYPOTHESIS]
    roles: list[tuple[str, ...]] = [("text",)] if task.kind == "text" else [*pair]
    roles.append(("gold_label", "label") if task.classes else ("relatedness", "score"))
    if task.kind == "cosine":
        roles.append(("subset",))
    if options.quoting is None and ".tsv" in path.suffixes:
        options = replace(options, quoting=False)  # Many of these sentences begin with a quote.
    table = read_table(path, options, [name for names in roles for name in names])
    present = {pair_tables.column_key(name): name for name in table.frame.columns}
    columns = []
    for names in roles:
        found = [present[key] for key in map(pair_tables.column_key, names) if key in present]
        if not found:
            raise UserError(
                f"{table.source} has no column {' or '.join(names[:2])}, which {task.name} needs; "
                "name it in the first line"
            )
        columns.append(table.texts(found[0]))
    subsets = columns.pop() if task.kind == "cosine" else [""] * len(table.frame)
    for row, (*texts, target, subset) in enumerate(zip(*columns, subsets, strict=True)):
        yield Record(table.where(row), target, tuple(texts), subset)
