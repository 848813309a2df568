"""The themes of a file, as plain data."""

from dataclasses import dataclass, field
from pathlib import Path

from tf_nli.analysis.themes.bank import Kind
from tf_nli.analysis.themes.files import write_themes
from tf_nli.questions.queries import Queries, Query


@dataclass(frozen=True)
class Theme:
    name: str
    query: Query  # For a new theme, its wordings, of which the name is the first.
    kind: Kind
    reviews: int  # How many of the counted reviews entail it. Nobody has checked them.
    share: float
    examples: tuple[str, ...]  # Sentences, as their writers put them.
    new: bool = True  # False for one of the user's own queries.


@dataclass(frozen=True)
class Themes:
    """The user's own queries, and then the new themes from the largest down.

    Attributes:
        language: Of the new themes' names: "it" or "en".
        counted: The reviews behind every size and share: all, or a sample of a large file.
        total: The file's reviews. Blanks are left out, here and in `counted`.
        uncovered: The share of the counted reviews that entail no theme.

    >>> themes = tf_nli.load().index(Path("reviews.csv")).themes(10)  # doctest: +SKIP
    >>> themes.themes[0].name, themes.themes[0].kind  # doctest: +SKIP
    ('La batteria dura poco', 'complaint')
    >>> themes.save("themes.yaml")  # doctest: +SKIP
    """

    themes: tuple[Theme, ...]
    language: str
    counted: int
    total: int
    uncovered: float
    private: bool = field(default=False, repr=False)  # Not everyone may read the reviews.

    def queries(self) -> Queries:
        """As `Corpus.query` takes them."""
        return {theme.name: theme.query for theme in self.themes}

    def kinds(self) -> dict[str, Kind]:
        return {theme.name: theme.kind for theme in self.themes}

    def save(self, path: str | Path) -> None:
        """Writes a queries file, but never over one that somebody has written or edited."""
        write_themes(self, path)
