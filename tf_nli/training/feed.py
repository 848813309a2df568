"""Batches for the training step, as a tf.data pipeline over any number of devices."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tf_nli.backend import tf
from tf_nli.datasets import Pairs
from tf_nli.encoders.base import TextEncoder
from tf_nli.encoders.tokenizers import PADDING, pad
from tf_nli.training.devices import Devices
from tf_nli.training.order import Order
from tf_nli.training.settings import Settings
from tf_nli.training.vectors import Rows, VectorPairs


class Batch(NamedTuple):
    """One device's part of a step. `premises` and `hypotheses` are positions in `sentences`."""

    sentences: Any  # Vectors, token ids or strings.
    premises: Any
    hypotheses: Any
    labels: Any  # Class numbers, or a row of a teacher's numbers for each pair.
    weights: Any  # Over all devices they sum to 1. A pair that is only padding has 0.


class Batches(ABC):
    """What the loop draws from. If `fixed`, all batches have one shape, as XLA needs."""

    steps_an_epoch: int

    @abstractmethod
    def batch(self, step: int, device: int, devices: int, fixed: bool = False) -> Any: ...

    @abstractmethod
    def signature(self, devices: int, fixed: bool = False) -> Any: ...

    def distributed(self, devices: Devices, steps: range, fixed: bool) -> Any:
        signature = self.signature(devices.count, fixed)

        def pipeline(context: tf.distribute.InputContext) -> tf.data.Dataset:
            here = devices.count // context.num_input_pipelines
            first = context.input_pipeline_id * here

            def batches() -> Iterator[Any]:
                for step in steps:
                    for device in range(first, first + here):
                        yield self.batch(step, device, devices.count, fixed)

            return tf.data.Dataset.from_generator(batches, output_signature=signature).prefetch(4)

        return devices.strategy.distribute_datasets_from_function(pipeline)


@dataclass(frozen=True)
class Feed(Batches):
    """`sentences(step)` gives n premises then n hypotheses, and n labels.

    `stack` makes an array of some sentences, with each one's place in it. `spec` describes such
    an array at its widest.
    """

    sentences: Callable[[int], tuple[Any, NDArray[Any]]]
    stack: Callable[[Any], tuple[NDArray[Any], NDArray[np.integer]]]
    spec: tf.TensorSpec
    steps_an_epoch: int
    batch_size: int

    def batch(self, step: int, device: int, devices: int, fixed: bool = False) -> Batch:
        sentences, labels = self.sentences(step)
        rows = np.array_split(np.arange(len(labels)), devices)[device]
        size = -(-self.batch_size // devices) if fixed else max(len(rows), 1)
        weights = (np.arange(size) < len(rows)) / np.float32(len(labels))
        rows = np.pad(rows, (0, size - len(rows)))
        stacked, places = self.stack(sentences[np.r_[rows, rows + len(labels)]])
        if fixed:
            room = np.subtract((2 * size, self.spec.shape[1]), stacked.shape)
            stacked = np.pad(stacked, [(0, n) for n in room], constant_values=PADDING)
        return Batch(stacked, places[:size], places[size:], labels[rows], weights)

    def signature(self, devices: int, fixed: bool = False) -> Batch:
        size = -(-self.batch_size // devices) if fixed else None
        shape = (2 * size, *self.spec.shape[1:]) if size else (None, *self.spec.shape[1:])
        if self.spec.dtype == tf.int32 and not fixed:
            shape = (None, None)
        whole = tf.TensorSpec((size,), tf.int32)
        example = self.sentences(0)[1]
        labels = tf.TensorSpec((size, *example.shape[1:]), example.dtype)
        return Batch(
            tf.TensorSpec(shape, self.spec.dtype), whole, whole, labels, tf.TensorSpec((size,))
        )


class Targets(Protocol):
    """What stands in for the pairs' labels."""

    def __getitem__(self, rows: Rows, /) -> NDArray[Any]: ...


def vector_feed(pairs: VectorPairs, settings: Settings, targets: Targets | None = None) -> Feed:
    """For a frozen encoder."""
    labels = pairs.labels if targets is None else targets
    order = Order(len(pairs), settings.batch_size, settings.seed)

    def sentences(step: int) -> tuple[Any, NDArray[Any]]:
        rows = order(step)
        return np.concatenate(pairs.take(rows)), labels[rows]

    return Feed(
        sentences,
        lambda vectors: (vectors, np.arange(len(vectors))),
        tf.TensorSpec((None, pairs.vectors[:1].shape[1])),
        order.steps_an_epoch,
        settings.batch_size,
    )


def text_feed(
    encoder: TextEncoder, pairs: Pairs, settings: Settings, targets: Targets | None = None
) -> Feed:
    """For fine-tuning: batches bucketed by length."""
    lengths = np.maximum(_lengths(encoder, pairs.premises), _lengths(encoder, pairs.hypotheses))
    order = Order(len(pairs), settings.batch_size, settings.seed, pairs.premises, lengths)

    labels = pairs.labels if targets is None else targets

    def sentences(step: int) -> tuple[Any, NDArray[Any]]:
        rows = order(step)
        texts = [side[row] for side in (pairs.premises, pairs.hypotheses) for row in rows]
        return np.array(texts, object), labels[rows]

    return custom_feed(encoder, sentences, order.steps_an_epoch, settings.batch_size, lengths.max())


def custom_feed(
    encoder: TextEncoder,
    sentences: Callable[[int], tuple[Any, NDArray[Any]]],
    steps_an_epoch: int,
    batch_size: int,
    longest: int | None = None,
) -> Feed:
    """For fine-tuning on an array of texts a step. One that several pairs share is encoded once."""
    tokenizer = encoder.tokenizer

    def stack(texts: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.integer]]:
        distinct, places = np.unique(texts, return_inverse=True)
        return pad(tokenizer(distinct.tolist())) if tokenizer else distinct, places

    spec = (
        tf.TensorSpec((None, longest or tokenizer.limit), tf.int32)
        if tokenizer
        else tf.TensorSpec((None,), tf.string)
    )
    return Feed(sentences, stack, spec, steps_an_epoch, batch_size)


def _lengths(encoder: TextEncoder, texts: Sequence[str]) -> NDArray[np.int64]:
    measured: Callable[[Sequence[str]], Sequence[Any]] = encoder.tokenizer or list
    chunks = (texts[start : start + 10_000] for start in range(0, len(texts), 10_000))
    return np.array([len(row) for chunk in chunks for row in measured(chunk)])
