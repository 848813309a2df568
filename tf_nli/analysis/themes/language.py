"""The language that themes are written in."""

from collections.abc import Sequence

from tf_nli.analysis.themes.bank import LANGUAGES
from tf_nli.errors import UserError

PASSAGES, CHARACTERS = 300, 150  # How many are read, and how much of each.


def language_of(text: str) -> str:
    """An ISO 639-1 code."""
    import py3langid

    return str(py3langid.classify(text.encode(errors="replace").decode().lower())[0])


def main_language(passages: Sequence[str]) -> str:
    """Italian for reviews that are mostly in Italian, and English for all others."""
    passages = passages[:: 1 + len(passages) // PASSAGES]
    return "it" if language_of(" ".join(p[:CHARACTERS] for p in passages)) == "it" else "en"


def check_language(language: str | None) -> None:
    if language not in (None, *LANGUAGES):
        raise UserError(f"themes cannot be written in {language!r}; use 'it' or 'en'")
