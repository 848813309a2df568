"""Where training runs: one device, several, several machines or a TPU."""

import os
from functools import cache
from typing import Any

from tf_nli.backend import tf
from tf_nli.errors import UserError


class Devices:
    """A tf.distribute strategy, and the little else that several processes need."""

    def __init__(self, strategy: tf.distribute.Strategy) -> None:
        self.strategy, self.count = strategy, strategy.num_replicas_in_sync
        self.is_tpu = isinstance(strategy, tf.distribute.TPUStrategy)
        self._several = isinstance(strategy, tf.distribute.MultiWorkerMirroredStrategy)
        self.is_chief = not self._several or bool(strategy.extended.should_checkpoint)

    def agree(self, value: float) -> float:
        """The mean of every worker's value. A worker that decided alone would hang the others."""
        return float(self._mean(tf.constant(value, tf.float64))) if self._several else value

    @tf.function(autograph=False)
    def _mean(self, value: Any) -> Any:
        return self.strategy.reduce("MEAN", self.strategy.run(tf.identity, (value,)), axis=None)


@cache  # A process can join a cluster only once.
def connect(kind: str) -> Devices:
    """For "workers" and "tpu", call this before any other use of TensorFlow."""
    if kind == "workers":
        if not os.environ.get("TF_CONFIG"):
            raise UserError("training on several workers needs TF_CONFIG to describe the cluster")
        return Devices(tf.distribute.MultiWorkerMirroredStrategy())
    if kind == "tpu":
        try:
            # "local" is the TPU of this machine. With no name, the resolver asks Google Cloud.
            name = os.environ.get("TPU_NAME") or "local"
            resolver = tf.distribute.cluster_resolver.TPUClusterResolver(name)
            tf.config.experimental_connect_to_cluster(resolver)
            tf.tpu.experimental.initialize_tpu_system(resolver)
            return Devices(tf.distribute.TPUStrategy(resolver))
        except (tf.errors.OpError, ValueError, RuntimeError, ImportError) as error:
            raise UserError(
                "found no TPU; use a TPU machine with a TPU build of TensorFlow, or set TPU_NAME"
            ) from error
    found = tf.config.list_logical_devices("GPU")
    if kind == "local":
        found = found or tf.config.list_logical_devices("CPU")
    if kind == "one" or len(found) < 2:
        return Devices(tf.distribute.get_strategy())
    return Devices(tf.distribute.MirroredStrategy([device.name for device in found]))
