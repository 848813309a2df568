"""Keeping every core busy."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_limiting = threading.RLock()


def cores() -> int:
    """Those that the process may use, by its affinity and by a container's quota."""
    import joblib

    return int(joblib.cpu_count())


@contextmanager
def one_thread_a_product() -> Iterator[None]:
    """For small matrices, over which BLAS's own threads mostly wait for each other.

    The limit is the whole process's, so callers take turns, or the last out would leave it set.
    """
    from threadpoolctl import threadpool_limits

    with _limiting, threadpool_limits(1):
        yield


def on_every_core(function: Callable[[T], R], batches: Sequence[T]) -> list[R]:
    """Maps in threads. Small operations do not spread over cores, but whole batches do."""
    if len(batches) < 2:
        return [function(batch) for batch in batches]
    pool = ThreadPoolExecutor(cores())
    try:
        return list(pool.map(function, batches))
    finally:
        pool.shutdown(cancel_futures=True)


def products_on_every_core(function: Callable[[T], R], batches: Sequence[T]) -> list[R]:
    """The same for work in BLAS, which keeps its own threads only if there is one batch."""
    with one_thread_a_product() if len(batches) > 1 else nullcontext():
        return on_every_core(function, batches)
