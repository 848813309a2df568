"""Encoder and head as one model: the Keras network, the saved format and the runtime."""
