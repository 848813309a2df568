"""The shipped models. Each is a saved model's folder, beside this file."""

from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.models.manifest import MANIFEST

DEFAULT = "reviews"
PRESETS = (DEFAULT, "fast", "nli", "reviews-1")
# Each earlier version, and the name that it had when it was the current one.
FORMER_NAMES = {"reviews-1": DEFAULT}


def model_folder(model: str | Path) -> Path:
    """`reviews` and `nli` win over a folder of that name, which `./reviews` or a Path selects.

    Any other preset yields to a model's folder, so that a new name never displaces a user's model.
    """
    folder = Path(model).expanduser()
    saved = (folder / MANIFEST).is_file()
    if model in (DEFAULT, "nli") or (model in PRESETS and not saved):
        return Path(__file__).parent / model
    if not saved:
        raise UserError(
            f"{str(model)!r} is neither a preset ({', '.join(PRESETS)}) nor a folder with a "
            f"{MANIFEST}; check the name"
        )
    return folder
