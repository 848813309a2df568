"""How a search space is written, in a flag, a YAML file or Python."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tf_nli.errors import UserError


@dataclass(frozen=True)
class Range:
    low: float
    high: float

    @property
    def sampling(self) -> str:
        return "log" if 0 < 10 * self.low <= self.high * (1 + 1e-9) else "linear"


Dimension = Range | list[Any]


def parse_space(space: Mapping[str, Any]) -> dict[str, Dimension]:
    """Each value is a list of choices, text like "a,b,c" or "LOW..HIGH", or a single choice."""
    return {name.replace("-", "_"): _dimension(name, value) for name, value in space.items()}


def _dimension(name: str, written: Any) -> Dimension:
    if isinstance(written, Range):
        return written
    if isinstance(written, str):
        try:
            low, high = map(float, written.split(".."))
        except ValueError:
            written = [choice.strip() for choice in written.split(",") if choice.strip()]
        else:
            if not low < high:
                raise UserError(f"the range of {name} is {written}; write it as LOW..HIGH")
            return Range(low, high)
    choices = list(written) if isinstance(written, list | tuple | range) else [written]
    if not choices or any(isinstance(choice, Mapping) for choice in choices):
        raise UserError(f"give {name} a list of choices, or a range written as LOW..HIGH")
    return choices
