"""A table's reviews as passages: which row each belongs to, and what is encoded for it."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, cycle, pairwise

import numpy as np
from numpy.typing import NDArray

from tf_nli.passages.clauses import clause_spans, vector_counts, vector_positions
from tf_nli.passages.framing import FRAMES, framed, may_need_frame, unframed
from tf_nli.passages.non_answers import declines_column, is_non_answer, without_refusal
from tf_nli.passages.sentences import Span, blanked, split
from tf_nli.passages.spelling import all_respelled
from tf_nli.tables import match_key
from tf_nli.tables.columns import Role

SILENT = -1  # The vector of a passage such as "niente", which is neutral to everything.

Splitter = Callable[[str], list[Span]]
Cutter = Callable[[Sequence[str], Splitter], Iterable[list[str]]]


def pieces(texts: Sequence[str], splitter: Splitter) -> Iterable[list[str]]:
    return ([text[start:end] for start, end in splitter(text)] for text in texts)


class Layout:
    """Every passage in row order, and the vectors that stand for it.

    A *position* numbers the vectors in that order: a passage's own, then any of its clauses.

    Args:
        columns: Each text column's cells and role.
        clauses: Whether clauses get vectors.
        cut: Does what `pieces` does, perhaps from a cache.
        judged: Says which fragments of praise or complaint pass a verdict of their own.

    Attributes:
        passages: As the writer put them.
        distinct: The texts to encode, with a line break between clauses.
        vector_of: At each position, the number of a vector of `distinct`, or SILENT.
        rows: The rows that have text.
        counts: How many positions each of those has.
        non_answers: Which of those say only that they have nothing to say.
    """

    def __init__(
        self,
        columns: Sequence[tuple[list[str], Role]],
        clauses: bool = False,
        cut: Cutter = pieces,
        judged: Callable[[list[str]], Iterable[bool]] = lambda texts: [False] * len(texts),
    ) -> None:
        self._columns, self._roles = [c for c, _ in columns], [role for _, role in columns]
        passages, texts, roles, sizes = _read(self._columns, self._roles, cut)
        self.passages, self._roles_of = np.array(passages, object), roles
        self._plain = set(self._roles) == {"text"}
        if not self._plain:
            _frame(texts, roles, judged)
        number: dict[str, int] = {}
        self._text_of = np.array(
            [number.setdefault(text, len(number)) if text else SILENT for text in texts], np.int64
        )
        self.distinct = list(number)
        if clauses:
            divided = zip(self.distinct, cut(self.distinct, clause_spans), strict=True)
            # A frame must stay with its fragment.
            frames = tuple(FRAMES.values())
            self.distinct = [
                text if len(parts) == 1 or text.lower().endswith(frames) else "\n".join(parts)
                for text, parts in divided
            ]
        vectors = np.append(vector_counts(self.distinct), 1)
        self.vector_of = vector_positions(vectors, self._text_of).astype(np.int32)
        self.vector_of[self.vector_of == vectors.sum() - 1] = SILENT
        self._first_position = np.r_[0, np.cumsum(vectors[self._text_of])]
        self._first_passage = np.r_[0, np.cumsum(sizes, dtype=np.int64)]
        self.rows = np.flatnonzero(sizes)
        self.counts = np.diff(self._first_position[self._first_passage])[self.rows]
        self.non_answers = self._text_of[self._first_passage[self.rows]] == SILENT

    def __len__(self) -> int:
        """All rows, with text or without."""
        return len(self._first_passage) - 1

    def passage_at(self, positions: NDArray[np.integer]) -> NDArray[np.intp]:
        return np.searchsorted(self._first_position, positions, "right") - 1

    def evidence(self, positions: NDArray[np.integer]) -> NDArray[np.object_]:
        """The clause or whole passage at each position, exactly as written."""
        passages = self.passage_at(positions)
        found, clauses = self.passages[passages], positions - self._first_position[passages] - 1
        inner = np.flatnonzero(clauses >= 0)
        each = (found[inner], self._text_of[passages[inner]].tolist(), clauses[inner].tolist())
        found[inner] = [
            _as_written(passage, self.distinct[number].split("\n"), clause)
            for passage, number, clause in zip(*each, strict=True)
        ]
        return found

    def text(self, row: int) -> str:
        """A row as one text that is read the same with no columns: praise and blame are framed."""
        if self._plain:
            return "\n\n".join(column[row] for column in self._columns if column[row].strip())
        texts = []
        for passage in range(*self._first_passage[row : row + 2]):
            number, written = self._text_of[passage], self.passages[passage]
            role = "text" if number == SILENT else unframed(self.distinct[number])[1]
            texts.append(written if role == "text" else framed(written, role))
        return "\n\n".join(texts)

    def rows_of(self, text: str) -> list[int]:
        """The places in `rows` of the rows that are this text, which `text` or a person gave."""
        if self._plain:
            return self._places.get(_key(text), [])
        given = [unframed(text[a:b]) for a, b in split(text)]
        given = [piece for piece in given if not declines_column(piece[0])]
        found = []
        for place in self._places.get(_key(" ".join(piece for piece, _ in given)), []):
            roles = [role for _, role in self._worded(self.rows[place])]
            if all(said in ("text", role) for (_, said), role in zip(given, roles, strict=False)):
                found.append(place)
        return found

    def verdicts(self, answered: Mapping[str, bool]) -> NDArray[np.int8]:
        """For each row with text: 1 where it was answered yes, -1 for no, and otherwise 0."""
        verdicts = np.zeros(len(self.rows), np.int8)
        for text, match in answered.items():
            verdicts[self.rows_of(text)] = 1 if match else -1
        return verdicts

    def _worded(self, row: int) -> list[tuple[str, Role]]:
        passages = range(*self._first_passage[row : row + 2])
        found = ((unframed(self.passages[p])[0], self._roles_of[p]) for p in passages)
        return [piece for piece in found if not declines_column(piece[0])]

    @cached_property
    def keys(self) -> NDArray[np.uint64]:
        """For each row with text, a number that its copies share, in any file and on any day."""
        keys = np.empty(len(self.rows), np.uint64)
        for key, places in self._places.items():
            keys[places] = key
        if not self._plain:  # The same words as praise and as complaint are no copies.
            roles = (" ".join(role for _, role in self._worded(row)) for row in self.rows.tolist())
            keys ^= np.fromiter(map(_key, roles), np.uint64, len(keys))
        return keys

    @cached_property
    def _places(self) -> dict[int, list[int]]:
        """Frames are left out of the key, since another model may set them otherwise."""
        places = defaultdict(list)
        for place, row in enumerate(self.rows.tolist()):
            if self._plain:
                places[_key(self.text(row))].append(place)
            else:
                places[_key(" ".join(piece for piece, _ in self._worded(row)))].append(place)
        return places


def _key(text: str) -> int:
    digest = hashlib.blake2b(match_key(text).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, "big")


def _read(
    columns: Sequence[list[str]], roles: Sequence[Role], cut: Cutter
) -> tuple[list[str], list[str], list[Role], NDArray[np.intp]]:
    """Each passage as written and as respelled ("" if silent), its role, and the rows' sizes."""
    cells = [list(cut(column, split)) for column in columns]
    sizes = np.array([list(map(len, column)) for column in cells], np.int64).T  # (rows, columns)
    passages = list(chain.from_iterable(chain.from_iterable(zip(*cells, strict=True))))
    texts, starts = all_respelled(passages), np.r_[0, np.cumsum(sizes)]
    for role, (start, end) in zip(cycle(roles), pairwise(starts.tolist())):
        if role != "text":
            spelled = texts[start:end]
            texts[start:end] = ["" if declines_column(t) else without_refusal(t) for t in spelled]
        elif all(map(is_non_answer, texts[start:end])):
            texts[start:end] = [""] * (end - start)
    kept = np.fromiter(map(bool, texts), bool, len(texts))
    row_of = np.repeat(np.arange(len(sizes)), sizes.sum(1))
    # A "niente" stays only to be the evidence of a row that has nothing else.
    silent = (np.bincount(row_of[kept], minlength=len(sizes)) == 0) & sizes.any(1)
    kept[starts[: -1 : len(roles)][silent]] = True
    role_of = np.repeat(np.tile(np.array(roles, object), len(sizes)), sizes.ravel())
    return (
        list(compress(passages, kept.tolist())),
        list(compress(texts, kept.tolist())),
        role_of[kept].tolist(),
        np.bincount(row_of[kept], minlength=len(sizes)),
    )


def _frame(
    texts: list[str], roles: list[Role], judged: Callable[[list[str]], Iterable[bool]]
) -> None:
    short = [i for i, text in enumerate(texts) if text and may_need_frame(text, roles[i])]
    fragments = list(dict.fromkeys(texts[i] for i in short))
    has_verdict = dict(zip(fragments, judged(fragments), strict=True))
    for i in short:
        if not has_verdict[texts[i]]:
            texts[i] = framed(texts[i], roles[i])


def _as_written(passage: str, clauses: list[str], number: int) -> str:
    """Respelling changes only gaps and case, so a clause is found by counting other characters."""
    if (start := passage.find(clauses[number])) >= 0:
        return passage[start : start + len(clauses[number])]
    places = [i for i, character in enumerate(blanked(passage)) if character != " "]
    sizes = [len(clause.replace(" ", "")) for clause in clauses]
    inside = places[sum(sizes[:number]) :][: sizes[number]]
    return passage[inside[0] : inside[-1] + 1] if inside else passage
