"""Each layer of the composed encoders against its formula, stated for one text at a time."""

import math

import numpy as np
import pytest
from scipy.special import expit, softmax

from tf_nli.backend import keras, tf
from tf_nli.layers.channel_convolution import ChannelConvolution
from tf_nli.layers.character_convolution import CharacterConvolution
from tf_nli.layers.convolution import Convolution
from tf_nli.layers.inner_attention import InnerAttention
from tf_nli.layers.recurrent import Recurrent
from tf_nli.layers.scalar_mix import ScalarMix
from tf_nli.layers.self_attention import SelfAttention
from tf_nli.layers.sinusoids import Sinusoids
from tf_nli.layers.summary import Summary

D, LENGTHS = 6, (4, 7, 1)
TEXTS = [np.random.default_rng(n).normal(size=(n, D)).astype(np.float32) for n in LENGTHS]
PRESENT = np.arange(8) < np.array(LENGTHS)[:, None]
STATES, PLACES = tf.constant(np.concatenate(TEXTS)), tf.constant(np.flatnonzero(PRESENT), tf.int32)
ROWS = tf.constant(np.where(PRESENT, PRESENT.cumsum().reshape(PRESENT.shape) - 1, -1), tf.int32)


def randomized(layer, *inputs):
    """The layer's output and its weights by name, none of them zero."""
    layer(*inputs)
    rng = np.random.default_rng(0)
    layer.set_weights([rng.normal(0, 0.5, weight.shape) for weight in layer.weights])
    return layer(*inputs).numpy(), {weight.name: weight.numpy() for weight in layer.weights}


def check(layer, formula):
    found, weights = randomized(layer, STATES, PLACES, ROWS)
    expected = np.concatenate([formula(h, **weights) for h in TEXTS])
    np.testing.assert_allclose(found, expected, atol=2e-5)


def near(h, t, k, dilation=1):
    positions = [t + dilation * (i - math.ceil(k / 2)) for i in range(1, k + 1)]
    return np.array([h[p] if 0 <= p < len(h) else np.zeros(D) for p in positions])


def lstm(xs, kernel, recurrent, bias):
    h = c = np.zeros(len(recurrent))
    for x in xs:
        i, f, o, g = np.split(x @ kernel + h @ recurrent + bias, 4)
        c = expit(f) * c + expit(i) * np.tanh(g)
        yield (h := expit(o) * np.tanh(c))


def gru(xs, kernel, recurrent, bias):
    h = np.zeros(len(recurrent))
    for x in xs:
        a, b = np.split(x @ kernel + bias, 3), np.split(h @ recurrent, 3)
        r, z = expit(a[0] + b[0]), expit(a[1] + b[1])
        yield (h := z * h + (1 - z) * np.tanh(a[2] + r * b[2]))


@pytest.mark.parametrize("cell", [lstm, gru])
@pytest.mark.parametrize("way", [1, -1])
def test_recurrent(cell, way):
    layer = Recurrent(cell.__name__, 5, reverse=way < 0)
    check(layer, lambda h, **weights: list(cell(h[::way], **weights))[::way])


@pytest.mark.parametrize(("k", "dilation"), [(3, 1), (4, 1), (3, 4)])
def test_convolution(k, dilation):
    def formula(h, kernel, bias):
        w = kernel.reshape(k, D, 5)
        sums = [np.einsum("ij,ijr->r", near(h, t, k, dilation), w) for t in range(len(h))]
        return np.maximum(sums + bias, 0)

    check(Convolution(5, k, dilation), formula)


@pytest.mark.parametrize(("b", "dynamic"), [(1, False), (3, False), (2, True)])
def test_depthwise_lightweight_and_dynamic_convolutions(b, dynamic):
    def at(h, t, kernel):
        w = (
            softmax(np.einsum("r,ril->il", h[t], kernel.reshape(D, 4, -1)), 0)
            if dynamic
            else kernel
        )
        return [sum(w[i, j // b] * near(h, t, 4)[i, j] for i in range(4)) for j in range(D)]

    check(
        ChannelConvolution(4, b, dynamic),
        lambda h, kernel: [at(h, t, kernel) for t in range(len(h))],
    )


@pytest.mark.parametrize("r", [None, 2])
def test_full_and_restricted_attention(r):
    def at(h, t, query, key, value, mix):
        seen = h if r is None else h[max(0, t - r) : t + r + 1]
        heads = zip(*(np.split(w, 2, axis=1) for w in (query, key, value)), strict=True)
        joined = [softmax(seen @ y @ (h[t] @ q) / 3**0.5) @ seen @ v for q, y, v in heads]
        return np.concatenate(joined) @ mix

    check(SelfAttention(2, r), lambda h, **weights: [at(h, t, **weights) for t in range(len(h))])


def test_sinusoids():
    def e(t):
        return [f(t / 10_000 ** (2 * j / D)) for j in range(D // 2) for f in (math.sin, math.cos)]

    check(Sinusoids(), lambda h: h + [e(t) for t in range(len(h))])


@pytest.mark.parametrize(
    ("settings", "formula"),
    [
        (["mean"], lambda h: h.mean(0)),
        (["max"], lambda h: h.max(0)),
        (["min"], lambda h: h.min(0)),
        (["last"], lambda h: h[-1]),
        (["last", True], lambda h: np.r_[h[-1, :3], h[0, 3:]]),
        ([2], lambda h: np.sqrt((h**2).mean(0))),
        ([3], lambda h: np.cbrt((h**3).mean(0))),
    ],
)
def test_poolings(settings, formula):
    rows = tf.pad(ROWS, [(0, 1), (0, 0)], constant_values=-1)  # The last text has no tokens.
    with tf.GradientTape() as tape:
        tape.watch(STATES)
        found = Summary(*settings)(STATES, rows)
    np.testing.assert_allclose(found, [*map(formula, TEXTS), np.zeros(D)], atol=1e-5)
    assert np.isfinite(tf.convert_to_tensor(tape.gradient(found, STATES))).all()


def test_inner_attention():
    found, w = randomized(InnerAttention(3, 5), STATES, ROWS)
    shares = [softmax(w["queries"].T @ np.tanh(w["kernel"].T @ h.T), 1) for h in TEXTS]
    expected = [(a @ h).ravel() for a, h in zip(shares, TEXTS, strict=True)]
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_scalar_mix():
    levels = [STATES, STATES**2, -STATES]
    found, w = randomized(ScalarMix(), levels)
    expected = w["gamma"] * np.tensordot(softmax(w["shares"]), levels, 1)
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_character_convolution():
    letters = np.random.default_rng(0).integers(256, size=(4, 9))
    packed = tf.constant(letters.reshape(1, 4, 3, 3) @ [1, 256, 65_536], tf.int32)
    found, w = randomized(CharacterConvolution(5, 2), packed, tf.range(4))
    for word, vector in zip(w["bytes"][letters], found, strict=True):
        peaks = [
            np.max([np.tensordot(word[t : t + n], w[f"kernel_{n}"]) for t in range(10 - n)], 0)
            for n in range(1, 6)
        ]
        x = np.maximum(np.concatenate(peaks) + w["bias"], 0)
        gate, new = np.split(x @ w["highway"] + w["highway_bias"], 2)
        mixed = expit(gate) * np.maximum(new, 0) + (1 - expit(gate)) * x
        np.testing.assert_allclose(vector, mixed @ w["projection"], atol=1e-4)


@pytest.mark.parametrize(("d", "k", "b"), [(8, 3, 2), (16, 5, 4)])
def test_parameters_grow_as_the_lecture_says(d, k, b):
    counts = [
        (Convolution(d, k), k * d * d + d),
        (Convolution(d, k, dilation=8), k * d * d + d),
        (ChannelConvolution(k), k * d),
        (ChannelConvolution(k, b), k * d // b),
        (ChannelConvolution(k, b, dynamic=True), k * d // b * d),
        (SelfAttention(b), 4 * d * d),
        (SelfAttention(b, window=k), 4 * d * d),
        (Recurrent("lstm", d), 4 * (2 * d * d + d)),
        (Recurrent("gru", d), 3 * (2 * d * d + d)),
        (Sinusoids(), 0),
    ]
    for layer, expected in counts:
        layer(keras.KerasTensor((None, d)), PLACES, ROWS)
        assert layer.count_params() == expected, layer
