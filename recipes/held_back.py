"""Keeping the review benchmarks' texts and questions out of training, even by coincidence."""

import re
from collections.abc import Callable
from pathlib import Path

from tf_nli.datasets import load_absita
from tf_nli.questions.files import read_queries
from tf_nli.tables import read_table


def _key(text: str) -> str:
    return re.sub(r"\W+", "", text.casefold())


def allowed(data: Path) -> Callable[[str], bool]:
    """A test that fails for any evaluation text in `data`, or in the queries folder beside it."""
    texts = [text for path in data.glob("absita/*.csv") for text in load_absita(path).texts]
    for path in data.glob("opinions/*_eval.tsv.gz"):
        texts += read_table(path).texts("text")
    for path in data.parent.glob("queries/*.yaml"):
        texts += [text for wordings in read_queries(path).values() for text in wordings]
    for path in data.parent.glob("queries/*.tsv"):
        texts += read_table(path).texts("hypothesis")
    keys = set(map(_key, texts))
    return lambda text: _key(text) not in keys
