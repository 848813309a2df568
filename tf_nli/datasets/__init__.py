"""Labelled pairs and benchmarks, from files or TensorFlow Datasets."""

from tf_nli.datasets.absita import Absita, load_absita
from tf_nli.datasets.pairs import Pairs
from tf_nli.datasets.sources import load_pairs

__all__ = ["Absita", "Pairs", "load_absita", "load_pairs"]
