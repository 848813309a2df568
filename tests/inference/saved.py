"""A saved model with random changes, as `load` runs it and as Keras does."""

import numpy as np

import tf_nli
from tf_nli.encoders import find_source, load_encoder
from tf_nli.heads import Head
from tf_nli.layers.naming import named_weights
from tf_nli.models.runtime import Runtime
from tf_nli.models.storage import load_model, save_model


def saved(checkpoint, folder, kind="dot", options=None, change=None, **encoder_options):
    rng = np.random.default_rng(0)
    encoder = load_encoder(find_source(checkpoint, encoder_options))
    head = Head(kind, encoder.dimension, options)
    changed = [encoder.named_weights()[change]] if change else []
    for weight in [*named_weights(head).values(), *changed]:
        weight.assign_add(rng.normal(0, 0.1, weight.shape))
    save_model(encoder, head, folder, step=0.25)
    return tf_nli.load(folder), Runtime(*load_model(folder))
