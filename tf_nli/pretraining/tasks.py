"""The four objectives. Each makes its batches in NumPy, and their losses in TensorFlow."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any

import numpy as np

from tf_nli.backend import keras, tf
from tf_nli.encoders.base import TextEncoder
from tf_nli.encoders.tokenizers import PADDING
from tf_nli.layers.base import Tensor
from tf_nli.layers.recurrent import Recurrent
from tf_nli.layers.rows import MASKED, collect, spread
from tf_nli.layers.unpad import Unpad
from tf_nli.pretraining import plan
from tf_nli.pretraining.masking import mask
from tf_nli.pretraining.softmax import SAMPLE_SPEC, Softmax, Vocabulary
from tf_nli.pretraining.text import Text
from tf_nli.training.order import Order
from tf_nli.training.vectors import Rows

Batch = dict[str, Any]
IDS, STRINGS = tf.TensorSpec((None, None), tf.int32), tf.TensorSpec((None,), tf.string)
LINKS = tf.TensorSpec((None, 2), tf.int32)
SHARPNESS = 10.0  # Cosines span too little to be logits by themselves.
DECODER_UNITS = 128


class Task(ABC):
    """`variables` are the objective's own weights, which the saved model leaves out."""

    signature: Batch
    variables: list[keras.Variable]

    def __init__(self, encoder: TextEncoder, words: Vocabulary | None) -> None:
        """All but Quick-Thoughts predict `words`, which a run's objectives share."""
        self.encoder = encoder
        if words:
            self._words = words
        self._build()

    @abstractmethod
    def _build(self) -> None: ...

    def order(self, text: Text, batch_size: int, seed: int) -> Order:
        return text.sentence_order(batch_size, seed)

    @abstractmethod
    def batch(self, text: Text, rows: Rows, rng: np.random.Generator, exact: bool) -> Batch:
        """For `rows` from `order`. If `exact`, a softmax is over all its classes."""

    @abstractmethod
    def losses(self, batch: Batch, training: bool = False) -> Tensor:
        """The cross-entropy of each prediction."""

    @cached_property
    def _losses(self) -> Any:
        function = tf.function(lambda batch: self.losses(batch), autograph=False)
        return function.get_concrete_function(self.signature)

    def mean_loss(self, text: Text, batch_size: int, seed: int) -> float:
        """Over the whole text, with the same batches and masks at every call."""
        order, rng = self.order(text, batch_size, seed), np.random.default_rng(seed)
        batches = (self.batch(text, order(n), rng, True) for n in range(order.steps_an_epoch))
        tensors = (tf.nest.map_structure(tf.constant, batch) for batch in batches)
        losses = np.concatenate([self._losses(batch) for batch in tensors])
        return float(losses.sum(dtype=float) / max(1, len(losses)))


class Neighbours(Task):
    """A batch has distinct sentences, and `links`: the places of a sentence and of the next."""

    def order(self, text: Text, batch_size: int, seed: int) -> Order:
        return text.link_order(batch_size, seed)

    def batch(self, text: Text, rows: Rows, rng: np.random.Generator, exact: bool) -> Batch:
        numbers, places = np.unique(text.links[rows], return_inverse=True)
        return {"inputs": text.inputs(numbers), "links": places.reshape(-1, 2).astype(np.int32)}


class QuickThoughts(Neighbours):
    """Picks a sentence's next, and its previous, from the batch's other sentences, by cosine."""

    def _build(self) -> None:
        self.signature = {"inputs": IDS if self.encoder.tokenizer else STRINGS, "links": LINKS}
        self.variables = []

    def losses(self, batch: Batch, training: bool = False) -> Tensor:
        vectors = tf.math.l2_normalize(self.encoder.embed(batch["inputs"], training), 1, 1e-8)
        logits = SHARPNESS * tf.matmul(vectors, vectors, transpose_b=True)
        chances = tf.nn.log_softmax(logits + MASKED * tf.eye(tf.shape(logits)[0]))
        return -tf.gather_nd(chances, tf.concat([batch["links"], batch["links"][:, ::-1]], 0))


class SkipThought(Neighbours):
    """One GRU writes a sentence's next and another its previous, given its vector at each token."""

    def _build(self) -> None:
        self.signature = {"inputs": IDS, "links": LINKS, "sample": SAMPLE_SPEC}
        self._unpad = Unpad()
        self._thought = keras.Sequential(
            [
                keras.Input((self.encoder.dimension,)),
                keras.layers.LayerNormalization(epsilon=1e-6),
                keras.layers.Dense(DECODER_UNITS),
            ]
        )
        self._decoders = [Recurrent("gru", DECODER_UNITS) for _ in range(2)]
        for decoder in self._decoders:
            decoder.build((None, self._words.width + DECODER_UNITS))
        self._softmax = Softmax(self._words, DECODER_UNITS)
        layers = self._thought, *self._decoders
        self.variables = [*self._softmax.variables, *(w for layer in layers for w in layer.weights)]

    def batch(self, text: Text, rows: Rows, rng: np.random.Generator, exact: bool) -> Batch:
        return super().batch(text, rows, rng, exact) | {"sample": self._words.sample(rng, exact)}

    def losses(self, batch: Batch, training: bool = False) -> Tensor:
        thoughts = self._thought(self.encoder.embed(batch["inputs"], training))
        every, losses = self.encoder.token_ids(batch["inputs"]), []
        for side, decoder in enumerate(self._decoders):
            ids = tf.gather(every, batch["links"][:, 1 - side])
            read, targets = ids[:, :-1], ids[:, 1:]
            places, rows = self._unpad(tf.where(targets >= 0, read, PADDING))
            words = self._words.vectors(self._words.classes(collect(read, places)))
            sources = tf.gather(batch["links"][:, side], places // tf.shape(read)[1])
            # Each number of a word is then about as large as each of the thought.
            inputs = tf.concat([words * self._words.width**0.5, tf.gather(thoughts, sources)], 1)
            states = spread(decoder(inputs, places, rows), rows)
            losses.append(self._softmax.losses(states, targets, batch["sample"]))
        return tf.concat(losses, 0)


class LanguageModel(Task):
    """Each direction predicts the token after those that it has read, through one softmax."""

    def _build(self) -> None:
        self.signature = {"inputs": IDS, "sample": SAMPLE_SPEC}
        self._softmax = Softmax(self._words, self.encoder.direction_width or 0)
        self.variables = self._softmax.variables

    def batch(self, text: Text, rows: Rows, rng: np.random.Generator, exact: bool) -> Batch:
        return {"inputs": text.inputs(rows), "sample": self._words.sample(rng, exact)}

    def losses(self, batch: Batch, training: bool = False) -> Tensor:
        forward, backward = self.encoder.directional_states(batch["inputs"], training)
        ids = self.encoder.token_ids(batch["inputs"])
        # Neither predicts the token that it starts from.
        states = tf.concat([forward[:, 1:], backward[:, :-1]], 0)
        targets = tf.concat([ids[:, 1:], tf.where(ids[:, 1:] >= 0, ids[:, :-1], PADDING)], 0)
        return self._softmax.losses(states, targets, batch["sample"])


class MaskedLanguageModel(Task):
    """Predicts the tokens that `mask` chose, from their states."""

    def _build(self) -> None:
        assert self.encoder.tokenizer
        self.signature = {"inputs": IDS, "targets": IDS, "sample": SAMPLE_SPEC}
        self._ends = self.encoder.tokenizer.ends
        self._swaps = np.setdiff1d(self._words.ids, self._ends)
        self._softmax = Softmax(self._words, self.encoder.token_width or 0)
        self.variables = self._softmax.variables

    def batch(self, text: Text, rows: Rows, rng: np.random.Generator, exact: bool) -> Batch:
        assert self.encoder.mask_id is not None
        ids, targets = mask(text.inputs(rows), self.encoder.mask_id, self._ends, self._swaps, rng)
        return {"inputs": ids, "targets": targets, "sample": self._words.sample(rng, exact)}

    def losses(self, batch: Batch, training: bool = False) -> Tensor:
        states = self.encoder.token_states(batch["inputs"], training)
        return self._softmax.losses(states, batch["targets"], batch["sample"])


TASKS: dict[str, type[Task]] = {
    plan.SKIP: SkipThought,
    plan.QUICK: QuickThoughts,
    plan.LANGUAGE: LanguageModel,
    plan.MASKED: MaskedLanguageModel,
}
