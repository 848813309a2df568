"""Labelled pairs and benchmarks, from files or TensorFlow Datasets.

>>> from importlib.resources import files
>>> len(load_pairs(str(files("tf_nli") / "examples/pairs.csv")))
24
"""

from tf_nli.datasets.absita import Absita, load_absita
from tf_nli.datasets.pairs import Pairs
from tf_nli.datasets.sources import load_pairs

__all__ = ["Absita", "Pairs", "load_absita", "load_pairs"]
