"""Progress bars on standard error."""

import sys
from typing import Any

from tqdm.auto import tqdm


def progress(total: int | None, description: str, unit: str, initial: int = 0) -> Any:
    """A bar with time left, for use in a `with`. It appears only once the work proves slow."""
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(
        total=total,
        initial=initial,
        desc=description,
        unit=f" {unit}",
        delay=1 if watched else 10,
        mininterval=0.2 if watched else 30,  # A log file wants few lines.
        maxinterval=60,
        smoothing=0.05,
    )
