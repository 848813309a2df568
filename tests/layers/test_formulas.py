"""Each layer, and the loss, against its formula in NumPy."""

import numpy as np
import pytest
from scipy.special import erf, softmax

from tf_nli import RootLoss, UserError, Warmup, layers
from tf_nli.backend import keras, tf
from tf_nli.layers.pooling import Pooling
from tf_nli.layers.token_embedding import TokenEmbedding
from tf_nli.layers.transformer_block import TransformerBlock
from tf_nli.layers.unpad import Unpad

IDS = np.int32([[3, 1, 4, 1, 5], [2, 7, -1, -1, -1], [6, 0, 2, -1, -1]])


def noise(*shape):
    return np.random.default_rng(shape).normal(size=shape).astype(np.float32)


def randomised(layer, *inputs):
    layer(*inputs)
    rng = np.random.default_rng(0)
    layer.set_weights([rng.normal(0, 0.5, weight.shape) for weight in layer.weights])
    return layer


def close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-4, atol=1e-5)


def gelu(x):
    return x * (1 + erf(x / np.sqrt(2))) / 2


def norm(x, layer):
    gamma, beta = layer.get_weights()
    return (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True) * gamma + beta


def unpadded(static):
    spec = tf.TensorSpec(IDS.shape if static else (None, None), tf.int32)
    return [x.numpy() for x in tf.function(Unpad(), input_signature=[spec])(IDS)]


def test_merge():
    u, v = noise(2, 4, 5)
    close(layers.Merge()([u, v]), np.hstack([u * v, u - v]))
    close(
        layers.Merge(["abs_d", "dot"])([u, v]),
        np.hstack([abs(u - v), (u * v).sum(1, keepdims=True)]),
    )
    close(layers.Merge(["u", "v", "p", "d"], stack=True)([u, v]), np.dstack([u, v, u * v, u - v]))


def test_generalized_convolution_has_weights_for_each_column():
    x = noise(4, 5, 3)
    layer = randomised(layers.GeneralizedConvolution(2, "gelu"), x)
    kernel, bias = layer.get_weights()
    close(layer(x), np.stack([gelu(x[:, i] @ kernel[i] + bias[i]) for i in range(5)], 1))
    assert layer.count_params() == 5 * (3 * 2 + 2)


def test_bilinear_dot():
    x = noise(4, 6)
    layer = randomised(layers.BilinearDot(), x)
    close(layer(x), [row @ layer.get_weights()[0] @ row for row in x])


def test_standardize_survives_a_constant_feature():
    x = noise(50, 3) * np.float32([1, 9, 0]) + 2
    layer = layers.Standardize()
    close(layer(x), x)
    layer.adapt(x)
    close(layer(x), (x - x.mean(0)) / [*x.std(0)[:2], 1])


@pytest.mark.parametrize("cuts", [(-0.2, 0.7), (0.7, -0.2)])
def test_thresholds_decide_the_most_probable_class_even_if_they_cross(cuts):
    s = noise(200)
    layer = layers.Thresholds()
    layer(s)
    layer.assign(*cuts, 3.0)
    close(layer(s), 3 * np.stack([s - 0.7, 0 * s, -0.2 - s], 1))
    assert (np.argmax(layer(s), 1) == np.select([s > 0.7, s < -0.2], [0, 2], 1)).all()


@pytest.mark.parametrize("static", [False, True])
def test_token_embedding(static):
    places, rows = unpadded(static)
    layer = randomised(TokenEmbedding(8, 4, 9, offset=2), IDS, places)
    x = layer.words.numpy()[IDS] + layer.positions.numpy()[2:7] + layer.segment.numpy()
    close(layer(IDS, places).numpy()[rows][IDS >= 0], norm(x, layer.norm)[IDS >= 0])


@pytest.mark.parametrize("static", [False, True])
def test_transformer_block_reads_each_sentence_alone(static):
    places, rows = unpadded(static)
    states = noise(len(places), 6)
    block = randomised(TransformerBlock(heads=2, inner_width=7), states, places, rows)
    actual = block(states, places, rows).numpy()

    def dense(layer, x):
        return x @ layer.kernel.numpy() + layer.bias.numpy()

    for own in rows:
        x = states[own[own >= 0]]
        q, k, v = (np.hsplit(dense(f, x), 2) for f in (block.query, block.key, block.value))
        heads = [softmax(q[h] @ k[h].T / np.sqrt(3), axis=1) @ v[h] for h in range(2)]
        h = norm(x + dense(block.mix, np.hstack(heads)), block.mix_norm)
        expected = norm(
            h + dense(block.contract, gelu(dense(block.expand, h))), block.contract_norm
        )
        close(actual[own[own >= 0]], expected)


@pytest.mark.parametrize(
    ("mode", "formula"),
    [
        ("cls", lambda x: x[0]),
        ("max", lambda x: x.max(0)),
        ("mean", lambda x: x.mean(0)),
        ("mean_sqrt_len", lambda x: x.sum(0) / np.sqrt(len(x))),
    ],
)
def test_pooling(mode, formula):
    places, rows = unpadded(static=False)
    states = noise(len(places), 4)
    close(Pooling(mode)(states, rows), [formula(states[own[own >= 0]]) for own in rows])


def test_root_loss():
    target, predicted = np.float32([1, 0, -1, 1]), np.float32([0.5, 0.3, 1, -0.2])
    expected = np.sqrt(abs(predicted - target)).mean()
    assert RootLoss()(target, predicted).numpy() == pytest.approx(expected, abs=1.1e-3)
    assert RootLoss(1e-14)(target, predicted[:, None]).numpy() == pytest.approx(expected)


def test_root_loss_has_a_finite_gradient_at_zero_error():
    predicted = tf.Variable([1.0, 0.0, 1e-30])
    with tf.GradientTape() as tape:
        loss = RootLoss()(tf.constant([1.0, 0.0, 0.0]), predicted)
    assert loss.numpy() == pytest.approx(0, abs=1e-7)
    assert np.isfinite(tape.gradient(loss, predicted)).all()


def test_root_loss_refuses_probabilities():
    with pytest.raises(UserError, match='output="score"'):
        RootLoss()(np.zeros(2), np.zeros((2, 3)))


def test_warmup_rises_over_a_tenth_of_the_steps():
    steps = [0, 4, 9, 10, 55, 100]
    close([Warmup(2.0, 100)(step) for step in steps], [0.2, 1, 2, 2, 1, 0])
    close([Warmup(2.0, 100, decay=False)(step) for step in steps], [0.2, 1, 2, 2, 2, 2])


@pytest.mark.parametrize(
    "thing",
    [
        layers.Merge(["u", "p"], stack=True),
        layers.GeneralizedConvolution(3, "relu"),
        layers.Thresholds(0.1, 0.2, 5.0),
        TransformerBlock(2, 8, 1e-5),
        Pooling("max"),
        RootLoss(1e-4),
        Warmup(0.1, 7, 0.3, decay=False),
    ],
    ids=lambda thing: type(thing).__name__,
)
def test_config_round_trip(thing):
    again = keras.saving.deserialize_keras_object(keras.saving.serialize_keras_object(thing))
    assert type(again) is type(thing)
    assert again.get_config() == thing.get_config()
