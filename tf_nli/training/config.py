"""Training settings from a YAML file and from flags."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import yaml

from tf_nli.errors import UserError
from tf_nli.settings import configure
from tf_nli.tables import read_text
from tf_nli.training.settings import Settings

MAX_DEPTH = 4


def read_config(path: str | Path) -> dict[str, Any]:
    """A YAML mapping whose values stay text, for `configure` to convert by each one's type."""
    text, depth = read_text(path), 0
    try:
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if depth > MAX_DEPTH or isinstance(event, yaml.AliasEvent):
                raise UserError(f"{path} has aliases or deep nesting; write each setting out")
        values = yaml.load(text, yaml.BaseLoader) or {}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise UserError(
            f"{path}, line {mark.line + 1 if mark else 1}: not YAML; write lines like 'epochs: 3'"
        ) from None
    if not isinstance(values, dict):
        raise UserError(f"{path} must name its settings, in lines like 'epochs: 3'")
    return {key.replace("-", "_"): value for key, value in values.items()}


def settings_from(config: str | Path | None, flags: Mapping[str, Any]) -> Settings:
    """A flag overrides the file. `encoder_options` and `head_options` merge key by key."""
    values = read_config(config) if config else {}
    for name, value in flags.items():
        if name.endswith("_options"):
            earlier = values.get(name)
            value = (earlier if isinstance(earlier, dict) else {}) | dict(value)
        values[name] = value
    return configure(Settings, values, "training")
