"""TensorBoard logs, written without the tensorboard package."""

from pathlib import Path

from tf_nli.backend import tf


class Logs:
    """Writes nothing if `folder` is None."""

    def __init__(self, folder: Path | None) -> None:
        self._writer = (
            tf.summary.create_file_writer(str(folder))
            if folder
            else tf.summary.create_noop_writer()
        )

    def write(self, step: int, **figures: float) -> None:
        summary = tf.compat.v1.Summary()
        for name, value in figures.items():
            summary.value.add(tag=name, simple_value=value)
        with self._writer.as_default():
            tf.summary.experimental.write_raw_pb(summary.SerializeToString(), step=step)

    def close(self) -> None:
        self._writer.close()
