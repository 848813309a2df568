"""The files that SentEval's `get_transfer_data.bash` leaves."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.evaluation.senteval.rows import Record
from tf_nli.evaluation.senteval.tasks import Task
from tf_nli.tables import read_text

ROOTS = ("", "downstream", "data/downstream", "senteval_data", "data/senteval_data")

_BY_CLASS = {  # In the order of the task's classes.
    "MR": ("rt-polarity.neg", "rt-polarity.pos"),
    "CR": ("custrev.neg", "custrev.pos"),
    "SUBJ": ("subj.subjective", "subj.objective"),
    "MPQA": ("mpqa.neg", "mpqa.pos"),
}
_SICK = {"train": "train", "dev": "trial", "test": "test_annotated"}
_STS14 = ("deft-forum", "deft-news", "headlines", "images", "OnWN", "tweet-news")
# The header lines, the target's column and the texts' columns.
_COLUMNS = {
    "SST": (0, 1, (0,)),
    "MRPC": (1, 0, (3, 4)),
    "SICK-E": (1, 4, (1, 2)),
    "SICK-R": (1, 3, (1, 2)),
}


def file_names(task: Task, split: str) -> list[str]:
    match task.name:
        case "SST":
            return [f"SST/binary/sentiment-{split}"]
        case "TREC":
            return ["TREC/train_5500.label" if split == "train" else "TREC/TREC_10.label"]
        case "MRPC":
            return [f"MRPC/msr_paraphrase_{split}.txt"]
        case "SICK-E" | "SICK-R":
            return [f"SICK/SICK_{_SICK[split]}.txt"]
        case "STS14":
            parts = [f"{part}.{subset}" for subset in _STS14 for part in ("input", "gs")]
            return [f"STS/STS14-en-test/STS.{part}.txt" for part in parts]
        case "SNLI":
            return [f"SNLI/{part}.{split}" for part in ("s1", "s2", "labels")]
        case "COCO":
            return [f"COCO/{split.replace('dev', 'valid')}.pkl"]
    return [f"{task.name}/{name}" for name in _BY_CLASS[task.name]]


def records(task: Task, paths: Sequence[Path], encoding: str | None) -> Iterator[Record]:
    """`paths` follows `file_names`."""
    files = [_lines(path, encoding) for path in paths]
    if task.name in _BY_CLASS:
        for label, lines in zip(task.classes, files, strict=True):
            yield from (Record(where, label, (line,)) for where, line in lines)
    elif task.name == "TREC":
        for where, line in files[0]:
            label, _, question = line.strip().partition(" ")  # As in "LOC:city Where is...".
            yield Record(where, label.partition(":")[0], (question,))
    elif task.name == "SNLI":
        for (_, premise), (_, hypothesis), (where, label) in _aligned(paths, files):
            yield Record(where, label, (premise, hypothesis))
    elif task.name == "STS14":
        for position, subset in enumerate(_STS14):
            both = slice(2 * position, 2 * position + 2)
            for pair, (where, score) in _aligned(paths[both], files[both]):
                yield Record(where, score, tuple(_cells(*pair, 2)[:2]), subset)
    else:
        header, target, texts = _COLUMNS[task.name]
        for where, line in files[0][header:]:
            cells = _cells(where, line, max(target, *texts) + 1)
            yield Record(where, cells[target], tuple(cells[column] for column in texts))


def _lines(path: Path, encoding: str | None) -> list[tuple[str, str]]:
    """Each line with its place. `splitlines` would also break a sentence at U+0085."""
    lines = re.split(r"\r\n?|\n", read_text(path, encoding).rstrip("\r\n"))
    return [(f"{path.name}, line {number}", line) for number, line in enumerate(lines, 1)]


def _cells(where: str, line: str, count: int) -> list[str]:
    cells = line.split("\t") if line.strip() else [""] * count
    if len(cells) < count:
        raise UserError(
            f"{where}: expected {count} cells with tabs between them and found {len(cells)}; "
            "get a fresh copy"
        )
    return cells


def _aligned(
    paths: Sequence[Path], files: Sequence[list[tuple[str, str]]]
) -> Iterator[tuple[tuple[str, str], ...]]:
    if len(set(map(len, files))) > 1:
        sizes = (f"{path.name} has {len(f):,}" for path, f in zip(paths, files, strict=True))
        raise UserError(f"these need as many lines, but {', '.join(sizes)}; get a fresh copy")
    return zip(*files, strict=True)
