"""Finding and reading the chosen tasks, so that mistakes show before any encoder loads."""

import logging
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tf_nli.errors import UserError
from tf_nli.evaluation.senteval import download_layout, table_layout
from tf_nli.evaluation.senteval.coco_files import read_coco
from tf_nli.evaluation.senteval.rows import Rows, gather
from tf_nli.evaluation.senteval.tasks import FULL, QUICK, Protocol, Task, choose
from tf_nli.tables import ReadOptions

log = logging.getLogger(__name__)

Splits = dict[str, Rows]
_DETECT = ReadOptions()


@dataclass(frozen=True)
class Suite:
    """`skipped` gives, for each task that is absent, a file that it lacks."""

    protocol: Protocol
    data: dict[Task, Splits]
    skipped: dict[str, str]

    def texts(self) -> Iterator[str]:
        for splits in self.data.values():
            for rows in splits.values():
                yield from rows.texts.flat


@dataclass(frozen=True)
class _Files:
    paths: dict[str, list[Path]]
    tables: bool

    def those(self, present: bool) -> list[Path]:
        return [p for paths in self.paths.values() for p in paths if p.is_file() == present]


def _find(folder: Path, task: Task) -> _Files:
    """The task's files in the first layout that has them all, or else in the nearest to it."""
    layouts = []
    for base in (folder, folder / "senteval", folder / "SentEval"):
        for root in download_layout.ROOTS:
            names = {split: download_layout.file_names(task, split) for split in task.splits}
            paths = {split: [base / root / name for name in names[split]] for split in names}
            layouts.append(_Files(paths, tables=False))
        if task.kind != "retrieval":
            paths = {split: [table_layout.find(base, task, split)] for split in task.splits}
            layouts.append(_Files(paths, tables=True))
    return max(layouts, key=lambda files: (not files.those(False), bool(files.those(True))))


def _read(task: Task, paths: list[Path], tables: bool, options: ReadOptions) -> Rows:
    if task.kind == "retrieval":
        return read_coco(paths[0])
    if tables:
        return gather(task, table_layout.records(task, paths[0], options), str(paths[0]))
    return gather(task, download_layout.records(task, paths, options.encoding), str(paths[0]))


def _check(task: Task, splits: Splits, protocol: Protocol) -> None:
    fitted = splits[task.splits[0]]
    if task.classes:
        # Two more than the folds leaves each class enough for the inner folds as well.
        least = 1 if "dev" in splits else protocol.folds + 2
        counts = np.bincount(fitted.targets, minlength=len(task.classes))
        if counts.min() < least:
            raise UserError(
                f"{task.name} has {counts.min()} training rows labelled "
                f"{task.classes[counts.argmin()]} and needs {least}; get its complete files"
            )
    if task.kind == "relatedness" and np.ptp(fitted.targets) == 0:
        raise UserError(f"{task.name}'s training rows all have one score; get its complete files")
    if len({rows.images.shape[1] for rows in splits.values() if rows.images is not None}) > 1:
        raise UserError("COCO's splits have features of different lengths; get a fresh copy")


def read_suite(
    folder: str | Path,
    tasks: str | Iterable[str] | None = None,
    quick: bool = False,
    options: ReadOptions = _DETECT,
) -> Suite:
    chosen, protocol = choose(tasks), QUICK if quick else FULL
    root = Path(os.path.abspath(Path(folder).expanduser()))  # noqa: PTH100  Links stay links.
    if not root.is_dir():
        raise UserError(f"{folder} is not a folder; name the one with SentEval's data")
    data, skipped = {}, {}
    for task in chosen:
        files = _find(root, task)
        if missing := files.those(present=False):
            skipped[task.name] = Path(os.path.relpath(missing[0], root)).as_posix()
            continue
        splits = {
            split: _read(task, paths, files.tables, options) for split, paths in files.paths.items()
        }
        if protocol.train_rows and "train" in splits:
            splits["train"] = splits["train"].sample(protocol.train_rows)
        _check(task, splits, protocol)
        data[task] = splits
    if not data:
        raise UserError(
            f"{root} lacks the files of {', '.join(skipped)}, such as "
            f"{next(iter(skipped.values()))}; name the folder of SentEval's data with --data-dir"
        )
    if skipped:
        log.warning("skipping %s: files are missing from %s", ", ".join(skipped), root)
    return Suite(protocol, data, skipped)
