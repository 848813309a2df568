"""Finding the columns that hold the reviews, by their names and by what is in them."""

import re
from typing import Any, Literal, NamedTuple

import pandas as pd

from tf_nli.tables.names import ASIDE_WORDS, TEXT_WORDS, is_question, is_text_name, words
from tf_nli.tables.table import Table

Role = Literal["text", "praise", "complaint"]

_SAMPLE = 500
_PROSE = 4  # Words in a cell: more than names and grades have.
# Chinese and Japanese have no spaces, and about two characters to a word.
_WORD = re.compile(r"[\u3040-\u9fff]{2}|(?<!\S)[\"'(«¡¿]?[^\W\d_]['’]?[^\W\d_][^\s/@_\d]*(?!\S)")
_ANSWER_PARTS = (":label", ":entailment", ":neutral", ":contradiction", ":evidence")
_PRAISE = re.compile(
    r"\b(pros?|plus|positi\w+|(?<!would )(?<!you )likes?|you like(?! to)|liked|loved?|enjoy(ed)?"
    r"|good|best|well|strengths?|advantages?|praise|piac\w+|apprezz\w+|pregi|vantaggi|forza"
    r"|gef[aä]l\w+|vorteile|gut|aimé|plu|avantages|forts|gust\w+|ventajas)\b"
)
_COMPLAINT = re.compile(
    r"^con$|\b(cons|contr[oa]s?|minus|n[eé]gati\w+|dislike[ds]?|bad|worst|wrong|better|improve\w*"
    r"|weakness\w*|disadvantages?|complaints?|difetti|svantaggi|debolezza|miglior(are|amenti)"
    r"|nachteile|verbesser\w+|schlecht|inconvénients|faibles|améliorer|desventajas|mejorar)\b"
)
_NOT = re.compile(r"\b(not?|didn|don|least|less|non|meno|nicht|weniger|pas|moins|menos)\b")


class _Column(NamedTuple):
    words: float  # In a filled cell.
    free: bool  # Neither proper names nor a few choices that repeat.
    names: bool  # Hotel del Lago.
    kind: Literal["named", "asked", "unknown", "aside"]  # What its name says.
    role: Role


def _describe(table: Table, label: Any) -> _Column:
    cells = table.frame[label].dropna()
    cells = cells[cells != ""] if isinstance(cells.dtype, pd.StringDtype) else cells
    sample = cells.iloc[:: len(cells) // _SAMPLE + 1].tolist()
    texts = [cell[:2000] for cell in sample if isinstance(cell, str) and cell.strip()]
    found = [_WORD.findall(text) for text in texts]
    count = sum(map(len, found)) / max(len(texts), 1)
    later = [word for cell in found for word in cell[1:]]
    capitals = sum(w.istitle() or (w.isupper() and count < _PROSE + 1) for w in later)
    sentences = 3 * sum(text.rstrip().endswith((".", "!")) for text in texts) >= len(texts)
    names = not sentences and capitals > 0.6 * len(later)
    choices = not sentences and count < 2 * _PROSE and len(set(texts)) <= min(12, len(texts) / 2)

    name, question = str(label), table.questions.get(label, "")
    question = "" if question.endswith("Response") else question
    parts = set(words(name)) | set(words(question))
    asked = is_question(name) or is_question(question) or len(words(question or name)) > 4
    role = _role(" ".join(words(f"{name} {question}")))
    if is_text_name(name) or ((parts & TEXT_WORDS or role != "text") and not parts & ASIDE_WORDS):
        kind: Any = "named" if not asked or parts & TEXT_WORDS else "asked"
    else:
        kind = "asked" if asked else "aside" if parts & ASIDE_WORDS else "unknown"
    return _Column(count, not names and not choices, names, kind, role)


def _role(name: str) -> Role:
    praise, complaint = _PRAISE.search(name), _COMPLAINT.search(name)
    if praise and not complaint:
        return "complaint" if _NOT.search(name) else "praise"
    return "complaint" if complaint and not praise else "text"


def _columns(table: Table) -> dict[Any, _Column]:
    """An earlier run's evidence repeats the reviews, and must not compete with them."""
    labels = [c for c in table.frame if not str(c).endswith(_ANSWER_PARTS)]
    return {c: _describe(table, c) for c in labels if c not in table.privacy.hidden_columns}


def text_columns(table: Table) -> dict[Any, Role]:
    """Every column of free text but titles, replies and the like. Only a pair gets its roles."""
    columns = _columns(table)
    worded = {label: c for label, c in columns.items() if c.words}
    sided: dict[Any, Role] = {
        k: c.role for k, c in worded.items() if c.kind in ("named", "asked") and c.role != "text"
    }
    sided = {k: role for k, role in sided.items() if worded[k].free or worded[k].words >= 2}
    roles = sided if len(set(sided.values())) == 2 else {}
    # From the surest sign to the least: a column called "giudizio" may hold one-word grades.
    tests = [
        lambda c: (
            (c.kind == "named" and c.words >= (1.5 if c.free else 3))
            or (c.free and c.words >= {"asked": 2.5, "unknown": _PROSE}.get(c.kind, 1e9))
        ),
        lambda c: c.words >= _PROSE and not c.names and c.kind in ("asked", "unknown"),
        lambda c: c.kind == "named",
        lambda c: c.words >= _PROSE and c.free,
        lambda c: c.words >= 1.5 and c.free and c.kind != "aside",
        lambda c: len(columns) == 1 and not (c.names and c.kind == "aside"),
    ]
    for number, test in enumerate(tests):
        roles = {k: roles.get(k, "text") for k, c in worded.items() if k in roles or test(c)}
        # Beside an empty column of reviews, nothing less than prose will do.
        if roles or (number == 3 and any(is_text_name(str(label)) for label in columns)):
            break
    return roles


def find_text_columns(table: Table) -> tuple[dict[Any, Role], list[Any]]:
    """The columns to read, and those with prose that are passed over. Stops where it is unclear."""
    roles, columns = text_columns(table), _columns(table)
    if not roles and len(columns) == 1 and is_text_name(str(label := next(iter(columns)))):
        roles = {label: "text"}
    if not roles:
        problem = "has no column that seems to hold reviews; with --text-column, name one of"
        raise table.error(problem, "no-text-column", table.frame.columns)
    if len(roles) > 1 and any(columns[label].kind in ("unknown", "aside") for label in roles):
        raise _several(table, roles)
    prose = [k for k, c in columns.items() if k not in roles and c.free and c.words >= 3]
    return roles, prose


def find_text_column(table: Table) -> str:
    """For a caller that can read only one column."""
    roles, _ = find_text_columns(table)
    if len(roles) > 1:
        raise _several(table, roles)
    return next(iter(roles))


def _several(table: Table, columns: Any) -> Exception:
    problem = (
        "has several columns of text; with --text-column, --praise-column or --complaint-column, "
        "name each that you want of"
    )
    return table.error(problem, "several-text-columns", columns)
