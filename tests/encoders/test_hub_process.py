"""The script that test_hub.py runs in a fresh process. It prints what it finds as JSON."""

import json
import os
import sys

import numpy as np


def distance(these, those):
    return max(float(np.abs(np.asarray(a) - b).max()) for a, b in zip(these, those, strict=True))


def on_two_devices(url, texts):
    from tf_nli.backend import keras, tf
    from tf_nli.encoders import find_source, load_encoder

    def gradients(encoder, batch):
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(tf.sin(encoder.embed(batch, training=True)))
        weights = [weight for weight in encoder.named_weights().values() if weight.trainable]
        return [tf.convert_to_tensor(g) for g in tape.gradient(loss, weights)], weights

    single, strategy = (
        load_encoder(find_source(url)),
        tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"]),
    )
    with strategy.scope():
        mirrored, optimizer = load_encoder(find_source(url)), keras.optimizers.SGD(0.01)
        optimizer.build(mirrored.trainable_weights)
    halves = strategy.experimental_distribute_values_from_function(
        lambda context: texts[context.replica_id_in_sync_group :: 2]
    )

    def step(batch):
        found, weights = gradients(mirrored, batch)
        optimizer.apply(found, weights)
        return found

    @tf.function(autograph=False)
    def on_each():
        return strategy.experimental_local_results(strategy.run(mirrored.embed, (texts,)))

    start = single.embed(texts).numpy()
    expected, weights = tf.function(lambda: gradients(single, texts)[0])(), single.trainable_weights
    for weight, gradient in zip(weights, expected, strict=True):
        weight.assign_sub(0.01 * gradient)
    end = single.embed(texts).numpy()
    summed = strategy.reduce("SUM", tf.function(lambda: strategy.run(step, (halves,)))(), None)
    after_step = on_each()
    with strategy.scope():
        for name, value in mirrored.pretrained_weights():
            mirrored.named_weights()[name].assign(value)
        after_assignment = [*on_each(), mirrored.embed(texts)]
    return {
        "replicas": len(after_step),
        "same_names": list(mirrored.named_weights()) == list(single.named_weights()),
        "gradient_error": distance(summed, expected),
        "step_size": distance([start], [end]),
        "error_after_step": distance(after_step, [end] * 2),
        "error_after_assignment": distance(after_assignment, [start] * 3),
    }


def main(url, saved, inputs):
    sys.modules["tensorflow_text"] = None  # As if it were not installed.

    import tf_nli.encoders.hub
    import tf_nli.heads
    from tf_nli.backend import keras, tf

    cpu = tf.config.list_physical_devices("CPU")[0]
    tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
    found = {}
    try:
        tf_nli.build_model(url)
    except tf_nli.UserError as error:
        found["without_text"] = str(error)
    del sys.modules["tensorflow_text"]

    texts = {name: tf.constant(values) for name, values in json.loads(inputs).items()}
    network = keras.saving.load_model(saved)
    found["probabilities"] = network(texts).numpy().tolist()
    found["still_trainable"] = bool(network.get_layer("encoder").trainable_weights)
    unwanted = {"pkg_resources", "TF_USE_LEGACY_KERAS", "TFHUB_CACHE_DIR"}
    found["traces"] = sorted(unwanted & {*sys.modules, *os.environ})
    print(json.dumps(found | on_two_devices(url, texts["premise"][:6])))


if __name__ == "__main__":
    main(*sys.argv[1:])
