"""Running a network on one core a call, whatever the process's own thread settings.

Ops that each spread over all cores get in each other's way when every core has a batch. Only
tf.data can limit an op's threads without limiting the whole process, so a lane is an iterator.
"""

from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import tf


def _lane(embed: Callable[[Any], Any]) -> Callable[[NDArray[np.int32]], Any]:
    waiting: list[NDArray[np.int32]] = []

    def step(_: Any) -> Any:
        return embed(tf.ensure_shape(tf.numpy_function(waiting.pop, [], tf.int32), (None, None)))

    options = tf.data.Options()
    options.threading.max_intra_op_parallelism = 1
    # Nothing may run ahead of the caller.
    options.autotune.enabled = options.experimental_optimization.apply_default_optimizations = False
    options.experimental_optimization.inject_prefetch = False
    step = tf.autograph.experimental.do_not_convert(step)
    results = iter(tf.data.Dataset.from_tensors(0).repeat().map(step).with_options(options))

    def run(ids: NDArray[np.int32]) -> Any:
        waiting[:] = [ids]
        return next(results)

    return run


class Lanes:
    """Calls `embed` on padded ids, from any number of threads at once."""

    def __init__(self, embed: Callable[[Any], Any]) -> None:
        self._embed = embed
        self._free: SimpleQueue[Callable[[NDArray[np.int32]], Any]] = SimpleQueue()

    def __call__(self, ids: NDArray[np.int32]) -> Any:
        try:
            lane = self._free.get_nowait()
        except Empty:
            lane = _lane(self._embed)
        vectors = lane(ids)
        self._free.put(lane)
        return vectors
