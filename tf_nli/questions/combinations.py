"""What a query is: a statement in one or more wordings, words to find, or a combination."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

OPERATORS = ("all", "any", "not", "contains")

Statement: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class Contains:
    """Holds for a review that has any of these words or phrases."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Combination:
    """Holds for a review of which "all", "any" or, with "not", none of the parts hold."""

    operator: str
    parts: tuple["Query", ...]


Leaf: TypeAlias = Statement | Contains
Query: TypeAlias = Leaf | Combination


def leaves(query: Query) -> list[Leaf]:
    """Its distinct statements and lists of words, in the order written."""

    def walk(part: Query) -> Iterator[Leaf]:
        if isinstance(part, Combination):
            for each in part.parts:
                yield from walk(each)
        else:
            yield part

    return list(dict.fromkeys(walk(query)))


def statements(query: Query) -> list[Statement]:
    return [leaf for leaf in leaves(query) if isinstance(leaf, tuple)]


def named_parts(query: Query) -> dict[str, Leaf]:
    """The leaves of a combination, under the names that outputs give them. Others have none."""
    if not isinstance(query, Combination):
        return {}
    return {" | ".join(printable(leaf)): leaf for leaf in leaves(query)}


def printable(query: Query) -> tuple[str, ...]:
    """A statement's wordings, or one line for any other query.

    >>> printable(Combination("all", (("È caro",), Combination("not", (Contains(("reso",)),)))))
    ('all(È caro; not(contains(reso)))',)
    """
    if isinstance(query, Contains):
        return (f"contains({'; '.join(query.words)})",)
    if isinstance(query, Combination):
        return (f"{query.operator}({'; '.join(' | '.join(printable(p)) for p in query.parts)})",)
    return query


def as_data(query: Query) -> Any:
    """Lists and dicts, as a user writes the query in YAML, JSON or Python."""
    if isinstance(query, Contains):
        return {"contains": list(query.words)}
    if isinstance(query, Combination):
        parts = [p[0] if isinstance(p, tuple) and len(p) == 1 else as_data(p) for p in query.parts]
        alone = query.operator == "not" and len(parts) == 1 and not isinstance(parts[0], list)
        return {query.operator: parts[0] if alone else parts}
    return list(query)
