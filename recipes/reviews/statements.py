"""Sentences that come with claims of their own: entailed, silent and contradicted."""

from dataclasses import dataclass

from recipes.reviews.domains import CONTRADICTS, ENTAILS, SILENT, WRITTEN, Target

STATEMENTS = WRITTEN.with_name("statements")


@dataclass(frozen=True)
class Statement:
    text: str
    claims: tuple[tuple[str, Target], ...]


def written_statements() -> list[Statement]:
    statements = []
    for path in sorted(STATEMENTS.glob("*.txt")):
        for line in path.read_text("utf-8").splitlines():
            if line.strip() and not line.startswith("#"):
                text, *parts = line.split(" :: ")
                claims = tuple(
                    (claim.strip(), target)
                    for part, target in zip(parts, (ENTAILS, SILENT, CONTRADICTS), strict=True)
                    for claim in part.split("|")
                )
                statements.append(Statement(text.strip(), claims))
    return statements
