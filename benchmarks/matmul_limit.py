"""The fastest that this machine multiplies int8 matrices, with every core busy."""

import time
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.parallel import cores, on_every_core

# (rows, width) of a chain of square products. The best shape depends on the caches.
SHAPES = ((256, 512), (256, 1024), (1024, 1024), (512, 2048))
PRODUCTS, SECONDS = 4, 0.3


def _model(rows: int, width: int, work: Path) -> Path:
    """Nothing but the products, with their inputs rounded as the encoder's are."""
    if not (path := work / f"matmul-{rows}-{width}.tflite").exists():
        from tf_nli.backend import tf

        shape = (PRODUCTS, width, width)
        matrices = np.random.default_rng(0).normal(0, width**-0.5, shape).astype(np.float32)

        def chain(x: Any) -> Any:
            for matrix in matrices:
                x = tf.matmul(x, matrix)
            return x

        graph = tf.function(chain).get_concrete_function(tf.TensorSpec((rows, width)))
        converter = tf.lite.TFLiteConverter.from_concrete_functions([graph])
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        path.write_bytes(converter.convert())
    return path


def _calls_a_second(interpreter: Any) -> float:
    started, calls = time.perf_counter(), 0
    while (spent := time.perf_counter() - started) < SECONDS:
        interpreter.invoke()
        calls += 1
    return calls / spent


def int8_limit(work: Path) -> float:
    """In operations a second."""
    from ai_edge_litert.interpreter import Interpreter

    rates = []
    for rows, width in SHAPES:
        path = str(_model(rows, width, work))
        interpreters = [Interpreter(path, num_threads=1) for _ in range(cores())]
        for interpreter in interpreters:
            interpreter.allocate_tensors()
            values = np.random.default_rng(0).random((rows, width), np.float32)
            interpreter.set_tensor(interpreter.get_input_details()[0]["index"], values)
        calls = sum(on_every_core(_calls_a_second, interpreters))
        rates.append(calls * PRODUCTS * 2 * rows * width**2)
    return max(rates)
