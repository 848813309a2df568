"""The shipped models. Each is a saved model's folder, beside this file."""

import logging
from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.models.manifest import MANIFEST

logger = logging.getLogger(__name__)

DEFAULT = "reviews"
PRESETS = (DEFAULT, "fast", "nli")


def model_folder(model: str | Path) -> Path:
    """A preset's name means the preset. Anything else, such as `./fast` or a Path, is a folder."""
    folder = Path(model).expanduser()
    saved = (folder / MANIFEST).is_file()
    if model in PRESETS:
        if saved:
            logger.warning("Using the preset %s; write ./%s for your own model", model, model)
        return Path(__file__).parent / model
    if not saved:
        raise UserError(
            f"{str(model)!r} is neither a preset ({', '.join(PRESETS)}) nor a folder with a "
            f"{MANIFEST}; check the name, or see CHANGELOG.md for a preset that has been removed"
        )
    return folder
