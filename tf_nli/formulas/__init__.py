"""Arithmetic that is written once and run by Keras or by NumPy. Nothing here imports TensorFlow."""
