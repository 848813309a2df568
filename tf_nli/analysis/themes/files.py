"""Themes as a queries file, whose comments give each one's kind, size and examples."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import yaml

from tf_nli.analysis.themes.bank import KINDS, Kind
from tf_nli.errors import UserError
from tf_nli.questions.combinations import as_data
from tf_nli.questions.files import MAX_FILE_CHARACTERS, names_queries_file
from tf_nli.questions.queries import QueriesLike, several, tidy
from tf_nli.tables import check_output, read_text, terminal_safe
from tf_nli.tables.output import replacing
from tf_nli.tables.table import Privacy

if TYPE_CHECKING:
    from tf_nli.analysis.themes.result import Theme, Themes

LONGEST_EXAMPLE = 200


class _Words(NamedTuple):
    kinds: tuple[str, ...]  # In the order of KINDS.
    stamp: str
    whole: str
    sampled: str
    uncovered: str
    new: str
    thousands: str


_WORDS = {
    "en": _Words(
        KINDS,
        "Themes found by tf-nli ({}). Once you edit this file, it is never saved over.",
        "Reviews: {total}. The counts are unchecked.",
        "Reviews: {total}, of which a random {counted} were counted. The counts are unchecked.",
        "No theme covers {} of them.",
        "new",
        ",",
    ),
    "it": _Words(
        ("lamentela", "elogio", "richiesta", "altro"),
        "Temi trovati da tf-nli ({}). Se modifichi questo file, non verrà mai sovrascritto.",
        "Recensioni: {total}. I conteggi non sono verificati.",
        "Recensioni: {total}, di cui {counted} contate a campione. I conteggi non sono verificati.",
        "Senza alcun tema: {}.",
        "nuovo",
        ".",
    ),
}
_KIND_OF = {
    w: kind for words in _WORDS.values() for w, kind in zip(words.kinds, KINDS, strict=True)
}
_KIND_COMMENT = re.compile(rf"#\s*({'|'.join(_KIND_OF)})\s*(?:[:,]|$)", re.I)


def heading(themes: "Themes") -> list[str]:
    words = _WORDS[themes.language]
    base = words.whole if themes.counted == themes.total else words.sampled
    return [
        base.format(total=_number(themes.total, words), counted=_number(themes.counted, words)),
        words.uncovered.format(_percent(themes.uncovered)),
    ]


def remarks(theme: "Theme", themes: "Themes") -> list[str]:
    """Its kind and size, and then its examples, each as one harmless line."""
    words = _WORDS[themes.language]
    new = f", {words.new}" if theme.new and not themes.themes[0].new else ""
    kind = words.kinds[KINDS.index(theme.kind)]
    return [
        f"{kind}{new}: {_number(theme.reviews, words)} ({_percent(theme.share)})",
        *(f'  "{_one_line(example)}"' for example in theme.examples),
    ]


def write_themes(themes: "Themes", path: str | Path) -> None:
    check_replaceable(path)
    text = _comments(heading(themes))
    for theme in themes.themes:
        entry = {theme.name: as_data(theme.query)}
        text += "\n" + _comments(remarks(theme, themes))
        text += yaml.safe_dump(
            entry, allow_unicode=True, sort_keys=False, width=MAX_FILE_CHARACTERS
        )
    with replacing(path, Privacy(themes.private)) as temporary:
        temporary.write_text(_stamped(text, _WORDS[themes.language]), "utf-8")


def check_replaceable(path: str | Path, inputs: Sequence[str | Path] = ()) -> None:
    """Raises now what `write_themes` would raise later."""
    if str(path) == "-":
        raise UserError("themes are saved to a file; give a name that ends in .yaml")
    check_output(path, inputs, ("yaml", "yml"))
    file = Path(path).expanduser()
    text = file.read_text("utf-8", "replace") if file.exists() else ""
    if text.strip() and text not in (_stamped(text.partition("\n")[2], w) for w in _WORDS.values()):
        raise UserError(
            f"{path} holds questions or comments that would be lost; write to a new file",
            "queries-would-be-lost",
            file=str(path),
        )


def stated_kinds(queries: QueriesLike | Path | Sequence[Path] | None) -> dict[str, Kind]:
    """`read_kinds` of each file among what `load_queries` takes."""
    paths = filter(names_queries_file, several(queries))
    return {name: kind for path in paths for name, kind in read_kinds(path).items()}


def read_kinds(path: str | Path) -> dict[str, Kind]:
    """The kind of each query that has one in a comment above its name, such as `# complaint`.

    The file is one that `read_queries` accepts. Only YAML has such comments.
    """
    if Path(path).suffix.lower() not in (".yaml", ".yml"):
        return {}
    text = read_text(path).replace("\xa0", " ")
    root, found = yaml.compose(text, yaml.SafeLoader), {}
    for key, _ in root.value if isinstance(root, yaml.MappingNode) else ():
        for line in reversed(text[: key.start_mark.index].rstrip().splitlines()):
            if match := _KIND_COMMENT.match(line.strip()):
                found[tidy(key.value)] = _KIND_OF[match[1].lower()]
            if match or not line.lstrip().startswith("#"):
                break
    return found


def _stamped(text: str, words: _Words) -> str:
    return _comments([words.stamp.format(hashlib.sha256(text.encode()).hexdigest()[:8])]) + text


def _comments(lines: list[str]) -> str:
    return "".join(f"# {line}\n" for line in lines)


def _one_line(text: str) -> str:
    """YAML refuses a file with a control character, even in a comment."""
    text = yaml.reader.Reader.NON_PRINTABLE.sub(" ", terminal_safe(text))
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_EXAMPLE else text[: LONGEST_EXAMPLE - 1].rstrip() + "…"


def _number(count: int, words: _Words) -> str:
    return f"{count:,}".replace(",", words.thousands)


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.005 else f"{share:.0%}"
