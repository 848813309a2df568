"""Restoring a SavedModel, and finding out how to get sentence vectors from it."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from tf_nli.backend import tensorflow_text, tf
from tf_nli.encoders.hub_files import first_line, refuse, remedy, tensorflow_hub
from tf_nli.encoders.source import Source
from tf_nli.layers.base import Tensor

Call = Callable[[Tensor], Any]

_USUAL_OUTPUTS = ("default", "outputs", "sentence_embedding", "embedding", "pooled_output")
_TRIAL = ("Yes.", "The room was clean.", "La colazione è ottima")
_NOT_TEXT = "it is not a text encoder"
_CHOOSE = "choose a model that gives one vector for each string"


def restore(source: Source, folder: Path) -> Any:
    text, hub = tensorflow_text(), tensorflow_hub()  # The first import registers ops.
    try:
        # A caller's name scope would otherwise become part of the variables' names.
        with tf.init_scope(), tf.name_scope(""):
            return hub.load(str(folder))
    except Exception as error:  # A damaged file raises whatever the part that reads it does.
        op = re.search(r"Op type not registered '(\w+)'", str(error))
        if not op:
            reason = f"it cannot be loaded ({first_line(error)}); {remedy(source, folder)}"
        elif text:
            reason = f"TensorFlow lacks its op {op[1]}; first import the package that defines it"
        else:
            reason = (
                f"its op {op[1]} needs tensorflow-text, which cannot be imported; install the "
                f"version that matches TensorFlow {tf.__version__} (on Windows, under WSL)"
            )
        refuse(source, reason)


def named_variables(restored: Any) -> dict[str, tf.Variable]:
    """The numeric variables by name. A repeated name gets #2, #3... in the model's own order."""
    listed = [*getattr(restored, "variables", ()), *getattr(restored, "trainable_variables", ())]
    named, seen = {}, Counter[str]()
    for variable in {id(variable): variable for variable in listed}.values():
        if variable.dtype.is_numeric and variable.shape.is_fully_defined():
            name = variable.name.partition(":")[0]
            seen[name] += 1
            named[name if seen[name] == 1 else f"{name}#{seen[name]}"] = variable
    return named


def _on_one_replica() -> AbstractContextManager[Any]:
    """In a strategy's scope, a restored function can read its variables only as a replica."""
    if tf.distribute.in_cross_replica_context():
        return tf.distribute.ReplicaContext(tf.distribute.get_strategy(), 0)
    return nullcontext()


def _takes_texts(call: Call) -> bool:
    try:
        function = tf.function(lambda texts: call(texts), autograph=False)
        function.get_concrete_function(tf.TensorSpec((None,), tf.string))
    except (TypeError, ValueError):
        return False
    return True


def _calls(restored: Any) -> tuple[Call, Call] | None:
    """How to call the model for inference and for training."""
    if callable(restored):
        for call in (partial(restored, training=False), restored):
            if _takes_texts(call):
                training = partial(restored, training=True)
                return call, training if _takes_texts(training) else call
    for name in ("default", "serving_default"):  # All that TF1 modules and plain exports have.
        if signature := restored.signatures.get(name):
            inputs = signature.structured_input_signature[1]
            if [spec.dtype for spec in inputs.values()] == [tf.string]:
                call = partial(_by_keyword, signature, *inputs)
                if _takes_texts(call):
                    return call, call
    return None


def _by_keyword(signature: Any, keyword: str, texts: Tensor) -> Any:
    return signature(**{keyword: texts})


def _by_name(result: Any) -> Mapping[str, Any]:
    return result if isinstance(result, Mapping) else {"default": result}


def _is_vectors(value: Any) -> bool:
    matrix = isinstance(value, tf.Tensor) and value.dtype.is_floating and value.shape.rank == 2
    return bool(matrix and value.shape[0] == len(_TRIAL) and value.shape[1])


class TextGraph:
    """A restored SavedModel as a function from (batch,) strings to float32 vectors.

    Another SavedModel that calls it must track `restored`.
    """

    def __init__(self, source: Source, folder: Path, output: str | None) -> None:
        self.restored = restore(source, folder)
        with tf.init_scope(), _on_one_replica():
            calls = _calls(self.restored)
            if calls is None:
                refuse(source, f"{_NOT_TEXT}, as it takes no batch of strings; {_CHOOSE}")
            self._inference, self._training = calls
            try:  # Only a real call tells the width, which a graph often leaves open.
                results = _by_name(self._inference(tf.constant(_TRIAL)))
            except tf.errors.OpError as error:
                refuse(source, f"{_NOT_TEXT}, as sentences raise {type(error).__name__}; {_CHOOSE}")
        vectors = sorted(name for name, value in results.items() if _is_vectors(value))
        if not vectors:
            refuse(source, f"{_NOT_TEXT}, as no output is (batch, width) floats; {_CHOOSE}")
        usual = [name for name in _USUAL_OUTPUTS if name in vectors]
        self.output = output or (usual or vectors)[0]
        if self.output not in vectors or not (output or usual or len(vectors) == 1):
            refuse(source, f"set the encoder's option `output` to one of: {', '.join(vectors)}")
        self.dimension: int = results[self.output].shape[1]

    def __call__(self, texts: Tensor, training: bool) -> Tensor:
        with _on_one_replica():
            result = (self._training if training else self._inference)(texts)
        vectors = tf.cast(_by_name(result)[self.output], tf.float32)
        return tf.ensure_shape(vectors, (None, self.dimension))
