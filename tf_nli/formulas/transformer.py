"""What a Transformer's layers compute.

`ops` is `keras.ops` or `numpy_ops`, and `layer` has the weights and sublayers as attributes. States
have a row a token; `places` and `rows` are as `Unpad` gives them.
"""

from typing import Any

Tensor = Any

POOLINGS = ("cls", "max", "mean", "mean_sqrt_len")
_MASKED = -1e4  # Finite in float16, and its exponential is exactly zero.


def embed(ops: Any, layer: Any, ids: Tensor, places: Tensor) -> Tensor:
    present = ops.maximum(ops.take(ops.reshape(ids, (-1,)), places, axis=0), 0)
    positions = ops.take(layer.positions, layer.offset + places % ops.shape(ids)[1], axis=0)
    return layer.norm(ops.take(layer.words, present, axis=0) + positions + layer.segment)


def block(ops: Any, layer: Any, states: Tensor, places: Tensor, rows: Tensor) -> Tensor:
    width, length = states.shape[-1], ops.shape(rows)[1]
    size = width // layer.heads
    # At a static shape, padding has kept its rows.
    padded = None not in tuple(rows.shape) and states.shape[0] == rows.shape[0] * rows.shape[1]
    heads = ops.arange(layer.heads, dtype="int32")

    def spread(values: Tensor) -> Tensor:
        if padded:
            return ops.swapaxes(ops.reshape(values, (-1, length, layer.heads, size)), 1, 2)
        # One gather both restores the padding and parts the heads.
        pieces = ops.maximum(rows, 0)[:, None, :] * layer.heads + heads[:, None]
        return ops.take(ops.reshape(values, (-1, size)), pieces, axis=0)

    def collect(values: Tensor) -> Tensor:
        if padded:
            return ops.swapaxes(values, 1, 2)
        first = ((places // length)[:, None] * layer.heads + heads) * length
        return ops.take(ops.reshape(values, (-1, size)), first + (places % length)[:, None], axis=0)

    queries, keys = spread(layer.query(states)), spread(layer.key(states))
    scores = ops.matmul(queries, ops.swapaxes(keys, 2, 3)) * size**-0.5
    scores += ops.cast(rows < 0, scores.dtype)[:, None, None, :] * _MASKED
    attended = collect(ops.matmul(ops.softmax(scores), spread(layer.value(states))))
    x = layer.mix_norm(states + layer.mix(ops.reshape(attended, (-1, width))))
    return layer.contract_norm(x + layer.contract(gelu(ops, layer.expand(x))))


def gelu(ops: Any, x: Tensor) -> Tensor:
    return x * (0.5 + 0.5 * ops.erf(x * 0.5**0.5))


def pool(ops: Any, mode: str, states: Tensor, rows: Tensor) -> Tensor:
    states = ops.take(states, ops.maximum(rows, 0), axis=0)
    if mode == "cls":
        return states[:, 0]
    weights = ops.cast(rows >= 0, states.dtype)[:, :, None]
    if mode == "max":
        return ops.max(states + (1 - weights) * _MASKED, axis=1)
    count = ops.maximum(ops.sum(weights, axis=1), 1)
    return ops.sum(states * weights, axis=1) / (count if mode == "mean" else ops.sqrt(count))
