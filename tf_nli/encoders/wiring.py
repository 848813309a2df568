"""A design as a Keras network: an embedding, a mixer of neighbouring states, and a pooling."""

from dataclasses import dataclass, field
from typing import Any

from tf_nli.backend import keras
from tf_nli.encoders.designs import Design
from tf_nli.encoders.lexicon import Lexicon
from tf_nli.encoders.words import STRIDE
from tf_nli.layers.base import Tensor
from tf_nli.layers.channel_convolution import ChannelConvolution
from tf_nli.layers.character_convolution import CharacterConvolution
from tf_nli.layers.convolution import Convolution
from tf_nli.layers.inner_attention import InnerAttention
from tf_nli.layers.recurrent import Recurrent
from tf_nli.layers.scalar_mix import ScalarMix
from tf_nli.layers.self_attention import SelfAttention
from tf_nli.layers.sinusoids import Sinusoids
from tf_nli.layers.summary import Summary
from tf_nli.layers.token_ids import Ignore, Unpack
from tf_nli.layers.unpad import Unpad
from tf_nli.layers.word_embedding import WordEmbedding
from tf_nli.layers.word_statistics import CommonComponent, TermFrequencies, WordWeights

EXPANSION = 2  # A feed-forward layer's inner width, in multiples of `units`.
Dense = keras.layers.Dense


def network(design: Design, options: Any, lexicon: Lexicon, dtype: str) -> keras.Model:
    """Padded ids to a dict with the float32 `vector`, and what was found on the way to it.

    That is `pooled`, and unless only words are counted, `states` and their `rows`. A
    language model adds `forward` and `backward`. A repeated layer's name starts with block_N_.
    """
    ids = inputs = keras.Input((None,), dtype="int32", name="inputs")
    if design.embedding == "characters":
        ids, spellings = Unpack(STRIDE, name="unpack")(inputs)
    ignore = Ignore(lexicon.ignored, name="ignore")
    found: dict[str, Tensor] = {}
    if design.embedding == "counts":
        vector = TermFrequencies(lexicon.size, dtype="float32", name="weighing")(ignore(ids, ids))
    else:
        places, rows = Unpad(name="unpad")(ids)
        wires = _Wires(options, dtype, places, rows, found)
        if design.embedding == "characters":
            shape = options.units, options.filters
            x = CharacterConvolution(*shape, dtype=dtype, name="embedding")(spellings, places)
        else:
            table = lexicon.size, lexicon.width, lexicon.learned
            x = WordEmbedding(*table, dtype=dtype, name="embedding")(ids, places)
        if design.embedding == "weighted":
            x = WordWeights(lexicon.size, dtype="float32", name="weighing")(x, ids, places)
        x = wires.dropped(x, "embedding")
        x = wires.mixed(design.mixer, x) if design.mixer else x
        found |= {"states": x, "rows": rows}
        vector = wires.pooled(x, rows if design.mixer else ignore(rows, ids))
    found["pooled"] = vector
    if design.embedding == "weighted":
        vector = CommonComponent(dtype="float32", name="common")(vector)
    for number in range(options.layers if design.deep else 0):
        vector = Dense(options.units, "tanh", dtype="float32", name=f"block_{number}_dense")(vector)
    if options.project:
        vector = Dense(options.project, dtype="float32", name="projection")(vector)
    return keras.Model(inputs, found | {"vector": vector}, name="composed")


@dataclass
class _Wires:
    """Adds layers over states that have a row a token."""

    options: Any
    dtype: str
    places: Tensor
    rows: Tensor
    found: dict[str, Tensor]
    two_way: bool = field(default=False, init=False)

    def mixed(self, mixer: str, x: Tensor) -> Tensor:
        if mixer in ("lstm", "gru", "bilstm", "bigru"):
            return self._recurrent(mixer, x)
        if mixer == "bilm":
            return self._language_model(x)
        return self._hierarchy(x) if mixer == "hierarchy" else self._residual(mixer, x)

    def pooled(self, x: Tensor, rows: Tensor) -> Tensor:
        o = self.options
        layers = [
            InnerAttention(o.heads, o.units, dtype="float32", name="attention")
            if mode == "attention"
            else Summary(mode, self.two_way, dtype="float32", name=f"pooling_{mode}")
            for mode in o.pooling
        ]
        return _joined([layer(x, rows) for layer in layers])

    def dropped(self, x: Tensor, name: str) -> Tensor:
        if not (rate := self.options.dropout):
            return x
        return keras.layers.Dropout(rate, dtype=self.dtype, name=f"{name}_dropout")(x)

    def _mix(self, kind: type, name: str, x: Tensor, *settings: Any) -> Tensor:
        return kind(*settings, dtype=self.dtype, name=name)(x, self.places, self.rows)

    def _norm(self, name: str, x: Tensor) -> Tensor:
        return keras.layers.LayerNormalization(epsilon=1e-5, dtype=self.dtype, name=name)(x)

    def _read(self, cell: str, number: int, way: str, x: Tensor) -> Tensor:
        name = f"block_{number}_{way}"
        return self._mix(Recurrent, name, x, cell, self.options.units, way == "backward")

    def _recurrent(self, mixer: str, x: Tensor) -> Tensor:
        self.two_way, cell = mixer.startswith("bi"), mixer.removeprefix("bi")
        ways = ("forward", "backward") if self.two_way else ("forward",)
        for number in range(self.options.layers):
            x = _joined([self._read(cell, number, way, x) for way in ways])
        return x

    def _language_model(self, x: Tensor) -> Tensor:
        """The directions never meet below the mix, or each would see what it is to predict."""
        self.two_way, tops = True, {"forward": x, "backward": x}
        levels = [_joined([x, x])]
        for number in range(self.options.layers):
            for way, below in tops.items():
                above = self._read("lstm", number, way, below)
                tops[way] = above + below if number else above
            levels.append(_joined(list(tops.values())))
        self.found |= tops
        return ScalarMix(dtype=self.dtype, name="mix")(levels)

    def _hierarchy(self, x: Tensor) -> Tensor:
        """Every layer's states side by side, so that each is pooled."""
        o, levels = self.options, []
        for number in range(o.layers):
            x = self._mix(Convolution, f"block_{number}_mixer", x, o.units, o.kernel)
            levels.append(x)
        return _joined(levels)

    def _residual(self, mixer: str, x: Tensor) -> Tensor:
        """h = LayerNorm(x + mixer(x)), then LayerNorm(h + W₂ ReLU(W₁ h)), in each block."""
        o, dtype = self.options, self.dtype
        if x.shape[-1] != o.units:
            x = Dense(o.units, dtype=dtype, name="entry")(x)
        x = self._norm("entry_norm", x)
        if mixer == "attention":
            x = self._mix(Sinusoids, "positions", x)
        for number in range(o.layers):
            block = f"block_{number}"
            name = f"{block}_mixer"
            if mixer == "attention":
                change = self._mix(SelfAttention, name, x, o.heads, o.window)
            elif mixer == "dilated":
                change = self._mix(Convolution, name, x, o.units, o.kernel, 2**number)
            else:
                shared = 1 if mixer == "depthwise" else o.block
                change = self._mix(
                    ChannelConvolution, name, x, o.kernel, shared, mixer == "dynamic"
                )
            x = self._norm(f"{name}_norm", x + self.dropped(change, name))
            if mixer != "dilated":  # A full convolution has already mixed the channels.
                inner = Dense(EXPANSION * o.units, "relu", dtype=dtype, name=f"{block}_expand")(x)
                change = Dense(o.units, dtype=dtype, name=f"{block}_contract")(inner)
                x = self._norm(f"{block}_norm", x + self.dropped(change, block))
        return x


def _joined(parts: list[Tensor]) -> Tensor:
    return parts[0] if len(parts) == 1 else keras.ops.concatenate(parts, axis=-1)
