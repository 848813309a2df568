"""Documents as an encoder's inputs, in batches that depend only on the seed and the step."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.encoders.tokenizers import Ids, Tokenizer, pad
from tf_nli.pretraining.documents import Document
from tf_nli.training.order import Order
from tf_nli.training.vectors import Rows

# So many consecutive links share a batch, and so all but two of their sentences serve twice. Longer
# runs would leave a batch with too few documents to tell apart.
RUN = 8
TEXTS_AT_ONCE = 10_000


class Text:
    """Distinct `sentences`, and `links`: (n, 2), the numbers of a sentence and of the next one."""

    def __init__(self, documents: Sequence[Document], tokenizer: Tokenizer | None) -> None:
        numbers: dict[str, int] = {}
        links, self._runs = [], []
        for which, document in enumerate(documents):
            found = [numbers.setdefault(sentence, len(numbers)) for sentence in document]
            for place, link in enumerate(pairwise(found)):
                if link[0] != link[1]:
                    links.append(link)
                    self._runs.append(f"{which} {place // RUN}")
        self.sentences, self.links = list(numbers), np.array(links, np.int32).reshape(-1, 2)
        self.rows: list[Ids] = []
        if tokenizer:
            for start in range(0, len(numbers), TEXTS_AT_ONCE):
                self.rows += tokenizer(self.sentences[start : start + TEXTS_AT_ONCE])

    def inputs(self, numbers: Rows) -> NDArray[Any]:
        """Padded ids, or strings for an encoder that has no tokenizer."""
        if self.rows:
            return pad([self.rows[n] for n in numbers])
        return np.array([self.sentences[n].encode(errors="replace") for n in numbers], object)

    def sentence_order(self, batch_size: int, seed: int) -> Order:
        lengths = np.array([len(row) for row in self.rows])
        return Order(len(lengths), batch_size, seed, self.sentences, lengths)

    def link_order(self, batch_size: int, seed: int) -> Order:
        count = len(self.links)
        return Order(count, batch_size, seed, self._runs, np.zeros(count, int))
