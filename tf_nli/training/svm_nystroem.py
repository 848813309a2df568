"""Linear machines on Nystroem's approximation of the RBF kernel."""

import logging
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import SGDClassifier
from sklearn.svm import LinearSVC

from tf_nli.errors import UserError
from tf_nli.heads.kernel import NystroemOptions, SgdOptions
from tf_nli.interfaces import Floats
from tf_nli.progress import progress
from tf_nli.training.sampling import CHUNK, features, in_chunks
from tf_nli.training.svm_exact import Expansion
from tf_nli.training.vectors import Rows, VectorPairs

logger = logging.getLogger(__name__)

_TOLERANCE = 0.01
_MAX_ITERATIONS = 300
_STEP = 0.1  # SGD's step, for features of length 1.
_LENGTH = 10.0  # Of SGD's features: long enough that the intercept, whose feature is 1, is calm.


class NystroemMap:
    """scikit-learn's Nystroem features, but rotated, centred, and safe to compute in float32.

    The kernel is centred before it is whitened, and directions too faint for float32 are dropped
    where scikit-learn would magnify them a million times. Repeated pairs make such directions.
    """

    def __init__(self, pairs: VectorPairs, rows: Rows, gamma: float, components: int) -> None:
        if len(rows) < components:
            logger.info("Using %d components, one for each pair, not %d", len(rows), components)
        self.centers, self.gamma = features(pairs, rows[:components]), gamma
        kernel = self._kernel_less_one(self.centers.astype(np.float64))
        values, vectors = np.linalg.eigh(kernel + 1)
        kept = values > max(-1e-6 * kernel.mean(), 1e-14 * values[-1])
        self.whitening = (vectors[:, kept] / np.sqrt(values[kept])).astype(np.float32)
        self.width = int(kept.sum())
        # From the far end, as the centers are not typical of the rest.
        sample = self._kernel_less_one(features(pairs, rows[-CHUNK:]))
        self.mean = sample.mean(axis=0, dtype=np.float64).astype(np.float32)
        mapped = (sample - self.mean) @ self.whitening
        self.length = float(np.linalg.norm(mapped) / np.sqrt(len(mapped)))
        if not self.length > 0:
            raise UserError(f"with gamma {gamma:g} all pairs look alike; try gamma=scale")

    def __call__(self, x: Floats) -> Floats:
        kernel = self._kernel_less_one(x)
        kernel -= self.mean
        return kernel @ self.whitening

    def fold(self, weights: np.ndarray, intercepts: np.ndarray) -> Expansion:
        """A linear model of these features, as a function of the kernel itself."""
        coefficients = self.whitening.astype(np.float64) @ weights.T
        offsets = (1 + self.mean.astype(np.float64)) @ coefficients
        return Expansion(self.centers, coefficients, intercepts - offsets)

    def _kernel_less_one(self, x: np.ndarray) -> np.ndarray:
        # Not euclidean_distances, which does float32 products in float64.
        centers = self.centers.astype(x.dtype, copy=False)
        exponents = (2 * x) @ centers.T
        exponents -= np.square(x).sum(axis=1, keepdims=True)
        exponents -= np.square(centers).sum(axis=1)
        np.minimum(exponents, 0, out=exponents)
        exponents *= self.gamma
        return np.expm1(exponents, out=exponents)


def fit_linear(
    pairs: VectorPairs, rows: Rows, gamma: float, options: NystroemOptions, seed: int
) -> Expansion:
    nystroem = NystroemMap(pairs, rows, gamma, options.components)
    gigabytes = 24 * len(rows) * nystroem.width / 1e9  # Our 8 bytes an entry, and liblinear's 16.
    if gigabytes > 1:
        logger.info("This needs about %.1f GB of memory; nystroem-sgd needs far less", gigabytes)
    mapped = np.empty((len(rows), nystroem.width))
    with progress(len(rows), "Mapping", "pairs") as bar:
        for number, chunk in enumerate(in_chunks(rows)):
            mapped[number * CHUNK :][: len(chunk)] = nystroem(features(pairs, chunk))
            bar.update(len(chunk))
    logger.info("Solving the linear SVM")
    # On short, centred features the dual needs few passes, even with more pairs than features.
    svm = LinearSVC(
        C=options.C, dual=True, tol=_TOLERANCE, max_iter=_MAX_ITERATIONS, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit(mapped, pairs.labels[rows])
    if svm.n_iter_ >= _MAX_ITERATIONS:
        logger.warning("The linear SVM stopped short of its optimum; a lower C converges sooner")
    return nystroem.fold(svm.coef_, svm.intercept_)


def fit_streaming(
    pairs: VectorPairs, rows: Rows, gamma: float, options: SgdOptions, seed: int
) -> Expansion:
    """Averaged SGD towards `fit_linear`'s machine, with one chunk in memory at a time."""
    nystroem = NystroemMap(pairs, rows, gamma, options.components)
    scale, steps = _LENGTH / nystroem.length, options.passes * len(rows)
    alpha = scale**2 / (options.C * len(rows))
    svm = SGDClassifier(
        loss="modified_huber",  # LinearSVC's squared hinge, but linear far on the wrong side.
        alpha=alpha,
        learning_rate="constant",
        eta0=min(_STEP / _LENGTH**2, 0.01 / alpha),  # A strong penalty needs a short step.
        average=max(1, steps // 10),
        shuffle=False,
        random_state=seed,
    )
    rng = np.random.default_rng(seed)
    with progress(steps, "Fitting the SVM", "pairs") as bar:
        for _ in range(options.passes):
            for chunk in in_chunks(rng.permutation(rows)):
                mapped = np.multiply(nystroem(features(pairs, chunk)), scale, dtype=np.float64)
                svm.partial_fit(mapped, pairs.labels[chunk], classes=np.arange(3))
                bar.update(len(chunk))
    return nystroem.fold(scale * svm.coef_, svm.intercept_)
