"""Which of an encoder's weights are trained: all, the top layers, or low-rank adapters."""

from collections.abc import Sequence

from tf_nli.backend import keras, tf
from tf_nli.encoders import COMPOSED
from tf_nli.encoders.base import TextEncoder
from tf_nli.errors import UserError
from tf_nli.layers.base import Tensor
from tf_nli.training.settings import Settings

# A table with more rows is a vocabulary. It is most of a multilingual encoder's size, and moving
# only the training language's words would part them from their translations.
VOCABULARY_ROWS = 10_000


class Direct:
    """The optimizer updates the encoder's `weights` themselves."""

    def __init__(self, weights: Sequence[keras.Variable]) -> None:
        self.weights = self.variables = list(weights)

    def chain(self, gradients: list[Tensor]) -> list[Tensor]:
        """From the gradients of `weights` to those of `variables`."""
        return gradients

    def write_back(self) -> None:
        """Makes `weights` follow `variables`."""


class LowRank(Direct):
    """W = W₀ + A B, and only A and B are trained.

    The sum is written into W after each step, so this needs no change to the network and works
    for a Hub model's sealed graph too.
    """

    def __init__(self, weights: Sequence[keras.Variable], rank: int) -> None:
        self.weights = list(weights)
        self._starts = [keras.Variable(w.numpy(), trainable=False) for w in weights]
        self._factors = [
            (
                keras.Variable(keras.random.normal((w.shape[0], rank), stddev=rank**-0.5)),
                keras.Variable(keras.ops.zeros((rank, w.shape[1]))),
            )
            for w in weights
        ]
        self.variables = [factor for pair in self._factors for factor in pair]

    def chain(self, gradients: list[Tensor]) -> list[Tensor]:
        chained = []
        for gradient, (a, b) in zip(gradients, self._factors, strict=True):
            chained.append(tf.matmul(gradient, b, transpose_b=True))
            chained.append(tf.matmul(a, gradient, transpose_a=True))
        return chained

    def write_back(self) -> None:
        for weight, start, (a, b) in zip(self.weights, self._starts, self._factors, strict=True):
            weight.value.assign(start + tf.matmul(a, b))


def trainable_part(encoder: TextEncoder, settings: Settings) -> Direct:
    if not settings.fine_tune:
        return Direct([])

    def wanted(weight: keras.Variable) -> bool:
        whole = settings.train_vocabulary
        if encoder.source.kind == COMPOSED:  # It froze its table if that was pretrained.
            return weight.trainable or (whole and weight is encoder.word_table)
        return weight.trainable and (whole or weight.ndim < 2 or weight.shape[0] <= VOCABULARY_ROWS)

    weights = {name: weight for name, weight in encoder.named_weights().items() if wanted(weight)}
    blocks = encoder.blocks()
    if isinstance(settings.fine_tune, int):
        if settings.fine_tune > len(blocks):
            raise UserError(
                f"cannot fine-tune the top {settings.fine_tune} layers of an encoder in which "
                f"{len(blocks)} were found; ask for fewer, or for all"
            )
        blocks = blocks[-settings.fine_tune :]
    names = [name for block in blocks for name in block if name in weights]
    if settings.fine_tune == "all" or not blocks:
        names = list(weights)
    chosen = [weights[n] for n in names if settings.fine_tune != "lora" or weights[n].ndim == 2]
    if not chosen:
        raise UserError(
            f"the encoder {encoder.source.name} has no weights to train; keep it frozen"
        )
    return LowRank(chosen, settings.lora_rank) if settings.fine_tune == "lora" else Direct(chosen)
