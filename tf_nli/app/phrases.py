"""The app's words and its ready-made questions, in each language."""

from importlib import resources
from typing import Any

import yaml

PHRASES: dict[str, dict[str, Any]] = {
    language: yaml.safe_load(
        resources.files(__package__).joinpath(f"{language}.yaml").read_text("utf-8")
    )
    for language in ("it", "en")
}
