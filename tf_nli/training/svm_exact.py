"""The exact RBF machine: one libsvm fit for each two classes."""

import itertools
import logging
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from tf_nli.heads.kernel import SvmOptions
from tf_nli.interfaces import Floats
from tf_nli.progress import progress

logger = logging.getLogger(__name__)

_BLOCK = 1024
_CACHE_MB = 1000


class Expansion(NamedTuple):
    """Three decision values, as rbf_kernel(x, centers) @ coefficients + intercepts."""

    centers: Floats
    coefficients: NDArray[np.float64]
    intercepts: NDArray[np.float64]


def fit_exact(x: Floats, labels: NDArray[np.int32], gamma: float, options: SvmOptions) -> Expansion:
    """The machine of a three-class SVC, with only two classes' kernel in memory at a time."""
    coefficients, intercepts = np.zeros((len(x), 3)), np.zeros(3)
    with progress(3, "Fitting the SVM", "contests") as bar:
        for contest, (first, second) in enumerate(itertools.combinations(range(3), 2)):
            rows = np.flatnonzero((labels == first) | (labels == second))
            fitted = _fit_two(x[rows].astype(np.float64), labels[rows], gamma, options)
            # scikit-learn's two-class sign favours the second class.
            coefficients[rows[fitted.support_], contest] = -fitted.dual_coef_[0]
            intercepts[contest] = -fitted.intercept_[0]
            bar.update()
    support = coefficients.any(axis=1)
    return Expansion(x[support], coefficients[support], intercepts)


def _fit_two(
    x: NDArray[np.float64], labels: NDArray[np.int32], gamma: float, options: SvmOptions
) -> SVC:
    gigabytes = 8 * len(x) ** 2 / 1e9
    if gigabytes > options.kernel_gb:
        logger.warning(
            "The kernel of %s pairs needs %.2g GB, so libsvm computes it piecemeal, which is far "
            "slower; raise kernel_gb or lower max_pairs",
            f"{len(x):,}",
            gigabytes,
        )
        return SVC(C=options.C, gamma=gamma, cache_size=_CACHE_MB).fit(x, labels)
    kernel = np.empty((len(x), len(x)))
    for start in range(0, len(x), _BLOCK):  # In blocks: no second copy, and half the products.
        rows = slice(start, start + _BLOCK)
        block = rbf_kernel(x[rows], x[start:], gamma=gamma)
        kernel[rows, start:], kernel[start:, rows] = block, block.T
    return SVC(C=options.C, kernel="precomputed", cache_size=_CACHE_MB).fit(kernel, labels)
