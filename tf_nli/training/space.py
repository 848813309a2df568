"""A search space: which settings vary, and the settings of one point in it."""

import logging
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import fields, make_dataclass
from pathlib import Path
from typing import Any, get_type_hints

from tf_nli.encoders import COMPOSED, find_source, hub, pretrained
from tf_nli.encoders.designs import DESIGNS
from tf_nli.errors import UserError
from tf_nli.heads import HEADS, head_kind
from tf_nli.settings import configure, require
from tf_nli.training.settings import Settings
from tf_nli.training.setup import head_name
from tf_nli.training.space_syntax import Dimension, Range, parse_space

logger = logging.getLogger(__name__)

# The others choose the data, the hardware or the stored form, which all trials must share.
SEARCHABLE = (
    *("encoder", "head", "fine_tune", "lora_rank", "loss", "epochs", "batch_size"),
    *("learning_rate", "head_learning_rate", "beta_1", "beta_2", "epsilon", "warmup", "decay"),
)
HEAD_SPACE: dict[str, Dimension] = {
    "head": ["dense", "conv", "generalized-conv", "bilinear"],
    "units": ["1024 512 256 128 64", "1024 256", "512 128 64", "256"],
    "dropout": [0.0, 0.1, 0.3],
    "features": ["p d", "u v p d", "u v p abs_d"],
    "standardize": [False, True],
    "normalize": [False, True],
}
ADAM_SPACE: dict[str, Dimension] = {
    "learning_rate": Range(1e-4, 3e-3),
    "beta_1": Range(0.8, 0.95),
    "beta_2": [0.999, 0.99, 0.98],
    "epsilon": Range(1e-8, 1e-6),
    "warmup": Range(0.0, 0.2),
}
FINE_TUNING_RATES = Range(1e-5, 3e-4)
ENCODER = "encoder."  # Marks an encoder's option, since heads have options of the same names.


class Space:
    """The default space, changed by `space`, less the settings and head options in `fixed`.

    Each choice is checked here, on its own. A bad combination fails only its trial.
    """

    def __init__(self, space: Mapping[str, Any], fixed: Mapping[str, Any]) -> None:
        self._fixed = {name: _text_of_path(value) for name, value in fixed.items()}
        self.base = base = configure(Settings, self._fixed, "training")
        require(base.devices != "workers", "devices", "on one machine for a search", base.devices)
        asked, taken = parse_space(space), {*fixed, *base.head_options}
        if both := [name for name in asked if name in taken]:
            logger.warning("Fixed, and so left out of the search: %s", ", ".join(both))
        # A saved model brings its head, which other sizes would throw away.
        wanted = ({} if base.model else HEAD_SPACE) | ADAM_SPACE
        wanted = {name: values for name, values in (wanted | asked).items() if name not in taken}
        self._encoders = [] if base.model else [base.encoder or "minilm"]
        if isinstance(named := wanted.get("encoder"), list):
            self._encoders = [self._converted("encoder", n, False) or "minilm" for n in named]
        kinds = {find_source(name).kind for name in self._encoders}
        tuned = (base.fine_tune or "fine_tune" in wanted) and kinds != {COMPOSED}
        if tuned and "learning_rate" in wanted.keys() - asked.keys():
            wanted["learning_rate"] = FINE_TUNING_RATES
        # Last, because the encoders decide which of them apply.
        wanted = dict(sorted(wanted.items(), key=lambda item: item[0].startswith(ENCODER)))

        self.dimensions: dict[str, Dimension] = {}
        self._heads = [base.head or head_name(Settings(model=base.model))]
        if "head" in wanted:  # First, because the heads decide which options apply.
            self._heads = self._add("head", wanted.pop("head"))
        if machines := [head for head in self._heads if head_kind(head).fit == "svm"]:
            raise UserError(
                f"a search trains Keras heads, and {machines[0]} is not one; fit it with "
                f"'tf-nli train --head {machines[0]}'"
            )
        for name, value in base.head_options.items():
            self._converted(name.replace("-", "_"), value, option=True)
        for name, values in wanted.items():
            if name in asked or name in SEARCHABLE or self._heads_with(name):
                self._add(name, values)
        for name in base.encoder_options:
            self._encoders_with(name)

    def declare(self, hp: Any) -> dict[str, Any]:
        """Registers the space in a `keras_tuner.HyperParameters`, and returns its active values."""
        values = {}
        for name, dimension in self.dimensions.items():
            with self._scope(hp, name):
                values[name] = _hyperparameter(hp, name, dimension)
        return {name: value for name, value in values.items() if value is not None}

    def _scope(self, hp: Any, name: str) -> AbstractContextManager[Any]:
        """An option varies only under the heads or encoders that have it."""
        if name.startswith(ENCODER):
            parent, every, some = "encoder", self._encoders, self._encoders_with(name)
        else:
            parent, every, some = "head", self._heads, self._heads_with(name)
        return (
            nullcontext()
            if name in SEARCHABLE or some == every
            else hp.conditional_scope(parent, some)
        )

    def settings(self, values: Mapping[str, Any]) -> Settings:
        head = values.get("head", self._heads[0])
        options = {
            name: value
            for name, value in (self.base.head_options | dict(values)).items()
            if name.replace("-", "_") in _options(head)
        }
        checked: Any = configure(head_kind(head).options, options, f"the {head} head")
        options = {name: getattr(checked, name.replace("-", "_")) for name in options}
        chosen = {name: value for name, value in values.items() if name in SEARCHABLE}
        chosen |= {"head_options": options, "encoder_options": self._encoder_options(values)}
        return configure(Settings, self._fixed | chosen, "training")

    def _encoder_options(self, values: Mapping[str, Any]) -> dict[str, Any]:
        named = values.get("encoder", self.base.encoder)
        encoder = named if named in self._encoders else "minilm"
        varied = {k.removeprefix(ENCODER): v for k, v in values.items() if k.startswith(ENCODER)}
        given = self.base.encoder_options | varied
        return {name: v for name, v in given.items() if encoder in self._encoders_with(name)}

    def _encoders_with(self, name: str) -> list[str]:
        option = name.removeprefix(ENCODER).replace("-", "_")
        if found := [e for e in self._encoders if hasattr(_encoder_kind(e), option)]:
            return found
        raise UserError(
            f"no encoder in the search ({', '.join(self._encoders) or 'a saved one'}) has the "
            f"option {option}; leave it out, or add an encoder that has"
        )

    def _heads_with(self, option: str) -> list[str]:
        return [head for head in self._heads if option in _options(head)]

    def _add(self, name: str, dimension: Dimension) -> list[Any]:
        """Returns the choices, or a range's ends, each of its setting's own type."""
        option = name not in SEARCHABLE
        if isinstance(dimension, Range):
            ends = [int(end) if end % 1 == 0 else end for end in (dimension.low, dimension.high)]
            values = [self._converted(name, end, option) for end in ends]
            if not all(type(end) in (int, float) for end in values):
                raise UserError(f"{name} is not a number, so it has no range; list its choices")
            self.dimensions[name] = Range(*values)
        else:
            values = list(dict.fromkeys(self._converted(name, v, option) for v in dimension))
            self.dimensions[name] = values
        return values

    def _converted(self, name: str, value: Any, option: bool) -> Any:
        if not option:
            values = self._fixed | {name: _text_of_path(value)}
            return getattr(configure(Settings, values, "training"), name)
        if name.startswith(ENCODER):
            encoder, name = self._encoders_with(name)[0], name.removeprefix(ENCODER)
            # Only its type is checked, since what it may be depends on the other options.
            hint = get_type_hints(_encoder_kind(encoder))[name]
            alone: Any = make_dataclass("Option", [(name, hint)])
            return getattr(
                configure(alone, {name: _text_of_path(value)}, f"the {encoder} encoder"), name
            )
        if heads := self._heads_with(name):
            owner = f"the {heads[0]} head"
            return getattr(configure(head_kind(heads[0]).options, {name: value}, owner), name)
        if any(name in _options(head) for head in HEADS):
            raise UserError(
                f"no head in the search ({', '.join(self._heads)}) has the option {name}; leave "
                "it out, or add a head that has"
            )
        options = dict.fromkeys(option for head in self._heads for option in _options(head))
        raise UserError(
            f"a search cannot vary or set {name!r}; it varies {', '.join(SEARCHABLE)} and the "
            f"head options {', '.join(options)}, and an encoder's options as {ENCODER}NAME"
        )


def _options(head: str) -> list[str]:
    return [field.name for field in fields(head_kind(head).options)]


def _encoder_kind(encoder: str) -> type:
    """The dataclass of its options."""
    kind = find_source(encoder).kind
    if kind == COMPOSED:
        return DESIGNS[encoder].options
    return hub.Options if kind == "hub" else pretrained.Options


def _text_of_path(value: Any) -> Any:
    return str(value) if isinstance(value, Path) else value


def _hyperparameter(hp: Any, name: str, dimension: Dimension) -> Any:
    if isinstance(dimension, Range):
        kind = hp.Int if isinstance(dimension.low, int) else hp.Float
        return kind(name, dimension.low, dimension.high, sampling=dimension.sampling)
    types = {type(choice) for choice in dimension}
    if types == {bool}:  # A Choice would turn them into 0 and 1.
        return hp.Boolean(name) if len(dimension) == 2 else hp.Fixed(name, dimension[0])
    # A Choice holds numbers of one type, or text.
    return hp.Choice(name, dimension if types in ({int}, {float}) else list(map(_text, dimension)))


def _text(choice: Any) -> str:
    if isinstance(choice, tuple):
        return " ".join(map(str, choice)) or "[]"
    return "none" if choice is None else str(choice)
