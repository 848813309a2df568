"""Keeping every core busy."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """Those that the process may use, by its affinity and by a container's quota."""
    import joblib

    return int(joblib.cpu_count())


def on_every_core(function: Callable[[T], R], batches: Sequence[T]) -> list[R]:
    """Maps in threads. Small operations do not spread over cores, but whole batches do."""
    if len(batches) < 2:
        return [function(batch) for batch in batches]
    pool = ThreadPoolExecutor(cores())
    try:
        return list(pool.map(function, batches))
    finally:
        pool.shutdown(cancel_futures=True)
