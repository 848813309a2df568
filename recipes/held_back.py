"""Keeping the benchmarks' texts and questions out of training, even by coincidence."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from recipes.data_files import column, sentences
from tf_nli.datasets import load_absita
from tf_nli.questions.files import read_queries
from tf_nli.questions.queries import as_statements


def text_key(text: str) -> str:
    """The same however a text is cased, spaced or punctuated."""
    return re.sub(r"\W+", "", text.casefold())


@cache
def allowed(data: Path) -> Callable[[str], bool]:
    """A test that fails for any evaluation text or sentence in `data`, or in the folders of
    queries and cases beside it.
    """
    texts = [text for path in data.glob("absita/*.csv") for text in load_absita(path).texts]
    for path in [*data.glob("*/*_eval.tsv.gz"), data / "reviews/telecom_it.tsv.gz"]:
        texts += column(path, "text")
    texts += [sentence for text in texts for sentence in sentences(text)]
    for path in data.parent.glob("queries/*.yaml"):
        texts += [
            text for wordings in as_statements(read_queries(path)).values() for text in wordings
        ]
    for path in data.parent.glob("queries/*.tsv"):
        texts += column(path, "hypothesis") + column(path, "statement")
    for path in data.parent.glob("cases/*.csv"):
        texts += re.split(r'[,"\n]', path.read_text("utf-8"))
        texts += re.findall(r'"([^"]*)"', path.read_text("utf-8"))
    keys = set(map(text_key, texts))
    return lambda text: text_key(text) not in keys
