"""Checking a user's options against a frozen dataclass, whether from Python, flags or YAML."""

import dataclasses
import math
import types
import typing
from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from tf_nli.errors import UserError

T = TypeVar("T")
_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def configure(kind: type[T], values: Mapping[str, Any], owner: str) -> T:
    """An instance of the dataclass `kind`. Text is converted, so "256,64" may fill a tuple."""
    hints = typing.get_type_hints(kind)
    known = [field.name for field in dataclasses.fields(kind)]  # type: ignore[arg-type]
    converted = {}
    for key, value in values.items():
        name = str(key).replace("-", "_")
        if name not in known:
            raise UserError(f"{owner} has no option {key!r}; it has {', '.join(known) or 'none'}")
        try:
            converted[name] = _convert(value, hints[name])
        except (TypeError, ValueError, KeyError):
            raise UserError(
                f"{key} of {owner} must be {_describe(hints[name])}, not {value!r}"
            ) from None
    return kind(**converted)


def require(holds: bool, name: str, rule: str, value: object) -> None:
    if not holds:
        raise UserError(f"{name} must be {rule}, not {value!r}")


def _convert(value: Any, hint: Any) -> Any:
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        for member in members[:-1]:
            try:
                return _convert(value, member)
            except (TypeError, ValueError, KeyError):
                continue
        return _convert(value, members[-1])
    if origin is Literal:
        return members[members.index(value)]
    if origin is tuple:
        if isinstance(value, str):
            value = value.strip("[]()").replace(",", " ").split()
        items = value if isinstance(value, list | tuple) else [value]
        return tuple(_convert(item, members[0]) for item in items)
    if hint is types.NoneType:
        return {"none": None, "null": None}[str(value).lower()]
    if hint is bool:
        return _TRUTHS[str(value).lower()]
    if hint is int:
        return int(str(value))
    if hint is float and math.isfinite(number := float(str(value))):
        return number
    if hint is not float and isinstance(value, origin or hint):
        return value
    raise TypeError


def _describe(hint: Any) -> str:
    origin, members = typing.get_origin(hint), typing.get_args(hint)
    if origin in (typing.Union, types.UnionType):
        return " or ".join(map(_describe, members))
    if origin is Literal:
        return " or ".join(map(str, members))
    if origin is tuple:
        return f"a list, each item {_describe(members[0])}"
    names = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
    return "none" if hint is types.NoneType else names.get(hint, "a mapping")
