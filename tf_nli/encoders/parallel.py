"""Keeping every core busy."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_every_core(function: Callable[[T], R], batches: Sequence[T]) -> list[R]:
    """Maps in threads. Small TensorFlow ops do not spread over cores, but whole batches do."""
    if len(batches) < 2:
        return [function(batch) for batch in batches]
    pool = ThreadPoolExecutor(cores())
    try:
        return list(pool.map(function, batches))
    finally:
        pool.shutdown(cancel_futures=True)
