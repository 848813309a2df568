"""Timing us and a peer in turns, so that a machine's moods fall on both alike."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any


def race(peers: Mapping[str, Callable[[Any], Any]], rounds: Sequence[Any], count: int) -> None:
    """Prints the rates at which two peers do each round's `count` items. Round 0 only warms up."""
    rates: dict[str, list[float]] = {name: [] for name in peers}
    for number, work in enumerate(rounds):
        for name, run in peers.items():
            started = time.perf_counter()
            run(work)
            if number:
                rates[name].append(round(count / (time.perf_counter() - started), 1))
    for name, found in rates.items():
        print(f"{name}: {statistics.median(found)} a second {found}")
    ratios = [ours / theirs for ours, theirs in zip(*rates.values(), strict=True)]
    print(f"median ratio: {statistics.median(ratios):.2f}")
