"""Progress bars on standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from tqdm.auto import tqdm

_showing = ContextVar("showing", default=False)


@contextmanager
def progress(
    total: int | None, description: str, unit: str | None, initial: int = 0
) -> Iterator[Any]:
    """A bar with time left. It appears only once the work proves slow, and never inside another.

    Without a `unit` it shows the share that is done, and no count or rate.
    """
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    with tqdm(
        total=total,
        initial=initial,
        desc=description,
        unit=f" {unit}",
        bar_format=None if unit else "{l_bar}{bar}| [{elapsed}<{remaining}{postfix}]",
        delay=1 if watched else 10,
        mininterval=0.2 if watched else 30,  # A log file wants few lines.
        maxinterval=60,
        smoothing=0.05,
        disable=_showing.get(),
    ) as bar:
        token = _showing.set(True)
        try:
            yield bar
        finally:
            _showing.reset(token)
