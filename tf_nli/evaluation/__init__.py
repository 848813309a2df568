"""Benchmarks and figures for any model that gives vectors and compares them."""

from tf_nli.evaluation.aspects import evaluate_aspects
from tf_nli.evaluation.components import evaluate_components
from tf_nli.evaluation.histograms import plot_histograms, plot_scores
from tf_nli.evaluation.pairs import evaluate_pairs
from tf_nli.evaluation.tasks import evaluate_thesis_tasks

__all__ = [
    "evaluate_aspects",
    "evaluate_components",
    "evaluate_pairs",
    "evaluate_thesis_tasks",
    "plot_histograms",
    "plot_scores",
]
