"""The shipped models. Each is a saved model's folder, beside this file."""

from pathlib import Path

from tf_nli.errors import UserError
from tf_nli.models.manifest import MANIFEST

DEFAULT = "reviews"
PRESETS = (DEFAULT, "nli")


def model_folder(model: str | Path) -> Path:
    """A preset's name wins over a folder of that name, which `./reviews` or a Path selects."""
    if model in PRESETS:
        return Path(__file__).parent / model
    folder = Path(model).expanduser()
    if not (folder / MANIFEST).is_file():
        raise UserError(
            f"{str(model)!r} is neither a preset ({', '.join(PRESETS)}) nor a folder with a "
            f"{MANIFEST}; check the name"
        )
    return folder
