"""Sets in which texts are judged against the same statements: public labels, and our own."""

import re
import zlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from recipes.data_files import OURS, items, records, table
from recipes.reviews.domains import CONTRADICTS, ENTAILS, SILENT, Row, leaning

UNKNOWN, OTHER_SIDE = -1, 3
TARGETS = (ENTAILS, SILENT, CONTRADICTS, leaning(0.3, agrees=False))
LONGEST, STATEMENTS = 220, 20
# Opinosis files a sentence under one topic, though it may touch others.
SILENT_WEIGHTS = {"topics": 0.15, "judged": 1.2, "coded": 1.0, "survey": 0.8}


@dataclass(frozen=True)
class LabelSet:
    """`labels` is (texts, statements): a place in TARGETS, or UNKNOWN."""

    name: str
    texts: list[str]
    wordings: list[list[str]]
    labels: NDArray[np.int8]

    def part(self, name: str, rows: NDArray[np.bool_], columns: NDArray[np.bool_]) -> "LabelSet":
        texts = [text for text, kept in zip(self.texts, rows, strict=True) if kept]
        wordings = [some for some, kept in zip(self.wordings, columns, strict=True) if kept]
        return LabelSet(name, texts, wordings, self.labels[rows][:, columns])

    def rows(self, count: int, rng: Random) -> Iterator[Row]:
        """`count` texts, most of them a match for one of the statements drawn."""
        columns = rng.sample(range(len(self.wordings)), min(STATEMENTS, len(self.wordings)))
        each = min(4, max(1, STATEMENTS // len(columns)))
        asked = [(c, w) for c in columns for w in rng.choices(self.wordings[c], k=each)]
        weight = SILENT_WEIGHTS.get(self.name.split()[0], 0.4)
        for column in rng.choices(columns, k=count):
            matches = np.flatnonzero(self.labels[:, column] == 0)
            matching = len(matches) and rng.random() < 0.7
            row = rng.choice(matches) if matching else rng.randrange(len(self.texts))
            for other, wording in asked:
                if (label := self.labels[row, other]) != UNKNOWN:
                    yield Row(
                        self.texts[row], wording, TARGETS[label], weight if label % 2 else 1.5
                    )


def _flags(frame: pd.DataFrame, pattern: str) -> NDArray[np.bool_]:
    def found(part: str) -> NDArray[np.bool_]:
        for name in {"intent", "topic"} & set(frame.columns):
            return (
                frame[name].isin([v for v in set(frame[name]) if re.fullmatch(part, v)]).to_numpy()
            )
        return (frame[[c for c in frame.columns if re.fullmatch(part, c)]] == "1").to_numpy().any(1)

    return np.all([found(part) for part in pattern.split("&")], axis=0)


def _usable(frame: pd.DataFrame, keep: Callable[[str], bool]) -> pd.DataFrame:
    return frame[[0 < len(text) <= LONGEST and keep(text) for text in frame["text"]]]


def public_sets(data: Path, keep: Callable[[str], bool]) -> Iterator[LabelSet]:
    """The `feedback` files, under the statements that `wordings.txt` gives their labels."""
    lines = records(OURS / "wordings.txt")
    for name in dict.fromkeys(line[0] for line in lines):
        paths = sorted(data.glob(f"feedback/{name}*_train.tsv.gz"))
        frame, wordings, columns = _usable(pd.concat(map(table, paths)), keep), [], []
        for _, pattern, worded in (line for line in lines if line[0] == name):
            opposite = re.sub("pos|neg", lambda m: "neg" if m[0] == "pos" else "pos", pattern)
            labels = np.where(_flags(frame, pattern), 0, np.where(_flags(frame, opposite), 2, 1))
            if (kept := list(filter(keep, items(worded)))) and (labels == 0).sum() >= 5:
                wordings.append(kept)
                columns.append(labels)
        found = LabelSet(name, list(frame["text"]), wordings, np.stack(columns, 1).astype(np.int8))
        if name == "intents":  # Those with no wording, such as the ones on banking, are left out.
            apart = np.array([zlib.crc32(some[0].encode()) % 4 == 0 for some in wordings])
            for part, chosen in ((name, ~apart), ("intents apart", apart)):
                yield found.part(part, (found.labels[:, chosen] == 0).any(1), chosen)
        else:
            yield found


def debates(data: Path, keep: Callable[[str], bool]) -> Iterator[LabelSet]:
    """ArgKP judges an argument only against the key points of its own side."""
    frame = _usable(table(data / "feedback/key_points_train.tsv.gz"), keep)
    frame = frame[list(map(keep, frame["statement"]))]
    for number, (_, pairs) in enumerate(frame.groupby("topic")):
        grid = pairs.pivot_table("label", "text", "statement", "first")
        sides = [pairs.groupby(axis)["stance"].first().to_numpy() for axis in ("text", "statement")]
        unjudged = np.where(sides[0][:, None] != sides[1], OTHER_SIDE, UNKNOWN)
        labels = np.where(grid == "1", 0, np.where(grid == "0", 1, unjudged)).astype(np.int8)
        name = f"debate {'apart' if number % 6 == 0 else number}"
        yield LabelSet(name, list(grid.index), [[point] for point in grid.columns], labels)


def judged_sets(
    kind: str, passages: Mapping[str, tuple[str, str]], keep: Callable[[str], bool]
) -> Iterator[LabelSet]:
    """Real passages, each judged against all of a few statements.

    Those of the `kind` "judged" were hard for an earlier round, and the "coded" ones were drawn.
    A record is the statements' wordings, then a passage's hash and a letter for each statement.
    """
    letters = {"y": 0, ".": 1, "n": 2, "?": UNKNOWN}
    for path in sorted(OURS.glob(f"{kind}/*.txt")):
        for *statements, judged in records(path):
            rows = [row.split() for row in items(judged)]
            rows = [row for row in rows if row[0] in passages and keep(passages[row[0]][1])]
            wordings = [list(filter(keep, items(field))) for field in statements]
            labels = np.array([[letters[x] for x in said] for _, said in rows], np.int8)
            if rows and any(wordings):
                name, texts = f"{kind} {passages[rows[0][0]][0]}", [passages[k][1] for k, _ in rows]
                found = LabelSet(name, texts, wordings, labels)
                yield found.part(
                    name, np.ones(len(rows), bool), np.array(list(map(bool, wordings)))
                )


def survey_sets(keep: Callable[[str], bool]) -> Iterator[LabelSet]:
    """Model-written files of feedback, each on one subject and coded against its own statements."""
    marks = {"": 0, "-": 2, "?": UNKNOWN}
    for path in sorted(OURS.glob("surveys/*.txt")):
        for survey in path.read_text("utf-8").split("\n## ")[1:]:
            lines = [[f.strip() for f in line.split("::")] for line in survey.splitlines()[1:]]
            asked = {x[0]: list(filter(keep, items(x[1]))) for x in lines if len(x[0]) == 1}
            letters = [letter for letter, wordings in asked.items() if wordings]
            coded = [x for x in lines if len(x[0]) > 1 and keep(x[0])]
            said = [{mark[-1]: marks[mark[:-1]] for mark in x[1].split()} for x in coded]
            labels = np.array([[each.get(x, 1) for x in letters] for each in said], np.int8)
            texts = [text for text, _ in coded]
            yield LabelSet(f"survey {path.stem}", texts, [asked[x] for x in letters], labels)
