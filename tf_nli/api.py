"""`load`, `save`, and the model that `load` returns."""

import importlib
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.errors import UserError
from tf_nli.interfaces import Floats
from tf_nli.presets import DEFAULT, model_folder
from tf_nli.progress import progress
from tf_nli.texts import as_texts

if TYPE_CHECKING:
    from tf_nli.corpus import Corpus
    from tf_nli.inference.runtime import InferenceRuntime
    from tf_nli.models.reading import Reading
    from tf_nli.models.runtime import Runtime
    from tf_nli.questions.labels import LabelsLike
    from tf_nli.questions.queries import QueriesLike
    from tf_nli.scoring.decision import Combine
    from tf_nli.tables import Table

logger = logging.getLogger(__name__)

_TEXTS_AT_ONCE = 1024


class Model:
    """An encoder and a head. Get one from `tf_nli.load`.

    Probabilities are in the order entailment, neutral, contradiction. Texts may be a list, an
    array, a pandas Series or one string; None and NaN count as no text.

    >>> load().predict(["Costa pochissimo", "Costa troppo"], "È caro").argmax(1).tolist()
    [2, 0]
    """

    def __init__(
        self, runtime: "InferenceRuntime | Runtime", name: str, head_warning: str | None = None
    ) -> None:
        self._runtime, self.name, self._head_warning = runtime, name, head_warning

    def _warn_of_head(self) -> None:
        """Once, and only when the head is used: the vectors are sound without it."""
        warning, self._head_warning = self._head_warning, None
        if warning:
            logger.warning("%s", warning)

    def __repr__(self) -> str:
        return f"<tf_nli.Model {self.name!r}>"

    @property
    def dimension(self) -> int:
        """The length of a vector."""
        return self._runtime.dimension

    @property
    def fingerprint(self) -> str:
        """Equal for two models whose vectors can be mixed."""
        return self._runtime.fingerprint

    @property
    def reading(self) -> "Reading":
        """Whether it scores clauses and shared words, and how it allows for a review's length."""
        return self._runtime.reading

    @property
    def thresholds(self) -> tuple[float, float] | None:
        """Where a scalar head divides its `score` into the classes; None for other heads."""
        return self._runtime.thresholds

    def to_keras(self, fine_tune: bool = False) -> Any:
        """A copy as a Keras model like `build_model`'s, to train further and `tf_nli.save`."""
        from tf_nli.models.network import copy_joined

        plain = self._runtime.plain
        return copy_joined(plain.runner.encoder, plain.head, fine_tune)

    def index(self, reviews: "Iterable[Any] | Path | Table", **options: Any) -> "Corpus":
        """Encodes the reviews once, ready for any number of queries. `Corpus` has the options."""
        from tf_nli.corpus import Corpus

        return Corpus(self, reviews, **options)

    def export(
        self,
        folder: str | Path,
        *,
        queries: "QueriesLike | Path | None" = None,
        labels: "LabelsLike" = None,
        combine: "Combine" = "mean",
        batching: bool = False,
    ) -> Path:
        """Writes the next numbered version of a SavedModel for TF Serving, and returns its path.

        Args:
            folder: Holds the versions and the server's settings.
            queries, labels, combine: As in `Corpus.query`. They make the signature `answer`.
            batching: Have the server join requests, and leave out the signature `query`.
        """
        from tf_nli.serving.export import export

        self._warn_of_head()
        path = Path(folder).expanduser()
        return export(self._runtime.plain, path, queries, labels, combine, batching)

    def encode(self, texts: Iterable[Any]) -> Floats:
        """(n, dimension) vectors. A text past the encoder's limit is cut: see `too_long`."""
        texts = as_texts(texts)
        distinct = sorted(dict.fromkeys(texts), key=len)
        vectors = np.empty((len(distinct), self.dimension), np.float32)
        # Every block gets short and long texts alike, so that the time left is right.
        blocks = -(-len(distinct) // _TEXTS_AT_ONCE)
        with progress(len(distinct), "Encoding", "texts") as bar:
            for start in range(blocks):
                block = distinct[start::blocks]
                vectors[start::blocks] = self._runtime.encode(block)
                bar.update(len(block))
        position = {text: i for i, text in enumerate(distinct)}
        return vectors[[position[text] for text in texts]]

    def encode_clauses(self, passages: Sequence[Sequence[str]]) -> Floats:
        """For each passage its vector and then, if it has several clauses, one for each."""
        return self._runtime.encode_clauses(passages)

    def too_long(self, texts: Iterable[Any]) -> NDArray[np.bool_]:
        """Which texts the encoder reads only the start of."""
        return self._runtime.too_long(as_texts(texts))

    def compare(self, premises: Floats, hypotheses: Floats) -> Floats:
        """(n, 3) probabilities from vectors: n premises, and n hypotheses or one for all.

        Vectors hold neither clauses nor spelling, so prefer `predict` where you have the texts.
        """
        self._warn_of_head()
        return self._runtime.compare(premises, hypotheses)

    def score(self, premises: Floats, hypotheses: Floats) -> Floats:
        """(n,) from vectors: a scalar head's own number, else P(entailment) - P(contradiction)."""
        self._warn_of_head()
        return self._runtime.score(premises, hypotheses)

    def predict(self, premises: Iterable[Any], hypotheses: Iterable[Any]) -> Floats:
        """(n, 3) probabilities, NaN for a pair that lacks a text. A bare string pairs with all."""
        from tf_nli.scoring.pairs import score_pairs

        left, right = as_texts(premises, "premises"), as_texts(hypotheses, "hypotheses")
        if isinstance(hypotheses, str):
            if not hypotheses.strip():
                raise UserError("the hypothesis is empty; write it as a statement")
            right *= len(left)
        elif isinstance(premises, str):
            left *= len(right)
        if len(left) != len(right):
            raise UserError(
                f"got {len(left)} premises and {len(right)} hypotheses; pass as many of each, "
                "or one of them as a bare string"
            )
        whole = [i for i in range(len(left)) if left[i].strip() and right[i].strip()]
        if lacking := len(left) - len(whole):
            logger.warning("%d of %d pairs lack a text and get no answer", lacking, len(left))
        texts = [left[i] for i in whole] + [right[i] for i in whole]
        if cut := int(self.too_long(texts).sum()):
            logger.warning(
                "%d of %d inputs were cut at the encoder's length limit; query reads long texts "
                "whole",
                cut,
                len(texts),
            )
        probabilities = np.full((len(left), 3), np.nan, np.float32)
        probabilities[whole] = score_pairs(self, texts[: len(whole)], texts[len(whole) :])
        return probabilities


def load(model: str | Path = DEFAULT, *, precision: str | None = None) -> Model:
    """A preset by name, or a saved model's folder. The first use downloads its encoder.

    `precision` is a Sentence-BERT encoder's: by default int8 on a CPU; "float32" is exact.

    >>> load("fast")
    <tf_nli.Model 'fast'>
    """
    from tf_nli.inference.runtime import InferenceRuntime
    from tf_nli.models.manifest import head_warning
    from tf_nli.models.saved import read_saved

    saved = read_saved(model_folder(model))
    return Model(
        InferenceRuntime(saved, precision),
        str(model),
        head_warning(saved.manifest.about, saved.folder),
    )


def save(network: Any, folder: str | Path) -> None:
    """Saves a Keras model from `build_model` or `to_keras` as a folder that `load` opens.

    >>> import tf_nli
    >>> save(tf_nli.build_model("dan", texts=["La camera è pulita"]), "my_model")
    >>> load("my_model")
    <tf_nli.Model 'my_model'>
    """
    from tf_nli.models.network import parts
    from tf_nli.models.storage import save_model

    save_model(*parts(network), Path(folder).expanduser())


def custom_objects() -> dict[str, Any]:
    """Our Keras classes, for `keras.saving.load_model(path, custom_objects=...)`.

    >>> "tf_nli>Head" in custom_objects()
    True
    """
    from tf_nli.backend import keras

    for module in ("encoders.sentence_bert", "encoders.hub", "encoders.composed", "heads"):
        importlib.import_module(f"tf_nli.{module}")
    for module in ("losses", "schedule"):
        importlib.import_module(f"tf_nli.training.{module}")
    registered = keras.saving.get_custom_objects()
    return {name: kind for name, kind in registered.items() if name.startswith("tf_nli>")}
