"""Tokenizers whose tokens are whole words, for encoders that have no subwords."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tf_nli.encoders.tokenizers import Tokenizer
from tf_nli.formulas.pooling import Tensor

START, END, MASK, FIRST_WORD = range(4)
# Ranges and not Unicode's classes, on which Python and TensorFlow's RE2 disagree.
_SPACES = r"\x00-\x20\x7f-\xa0" + "\u1680\u2000-\u200b\u2028-\u202f\u205f\u3000\ufe0f\ufeff"
_ALONE = (  # Punctuation, symbols, Chinese characters and emoji are a word each.
    r"!-/:-@\[-`{-~¡-©«-´¶-¹»-¿×÷"
    "\u060c\u061b\u061f\u0964\u2010-\u2027\u2030-\u205e\u20a0-\u2bff\u3001-\u303f\u3400-\u9fff"
    "\uff01-\uff0f\uff1a-\uff1f\U0001f000-\U0001faff"
)
_WORD = re.compile(f"[^{_SPACES}{_ALONE}]+|[{_ALONE}]")
_HASHED_BYTES, _PRIME = 32, 1_000_000_007
_SPELLED_BYTES = 18
STRIDE = 1 + _SPELLED_BYTES // 3


def split(text: str, lower_case: bool) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", text.lower() if lower_case else text))


@dataclass(frozen=True, eq=False)
class Words(Tokenizer):
    """The known words have an id each. All others share the rest of the `size` ids, by a hash."""

    vocabulary: str  # The known words, with spaces between.
    size: int

    @property
    def ends(self) -> tuple[int, int]:
        return START, END

    @property
    def mask(self) -> int | None:
        return MASK

    @cached_property
    def _ids(self) -> dict[str, int]:
        words = filter(None, self.vocabulary.split(" "))
        return {word: i for i, word in enumerate(words, FIRST_WORD)}

    @cached_property
    def _shared(self) -> range:
        return range(FIRST_WORD + len(self._ids), self.size)

    def commonest(self, texts: Iterable[str]) -> str:
        """A `vocabulary` from these texts, which leaves at least 5% of the ids to other words."""
        safe = (text.encode(errors="replace").decode() for text in texts)
        counts = Counter(word for text in safe for word in split(text, self.lower_case))
        common = counts.most_common(self.size - FIRST_WORD - max(1, self.size // 20))
        return " ".join(word for word, _ in common)

    @cached_property
    def graph_tokenizer(self) -> Any:
        from tf_nli.backend import tf

        ids = {" ": 0} | self._ids  # A table cannot be empty.
        with tf.init_scope():
            entries = tf.lookup.KeyValueTensorInitializer(list(ids), list(ids.values()))
            return tf.lookup.StaticHashTable(entries, 0)

    def _hashed(self, word: str) -> int:
        number = int.from_bytes(word.encode()[:_HASHED_BYTES], "little") % _PRIME
        return self._shared[number % len(self._shared)]

    def _number(self, words: list[str]) -> list[int]:
        known = self._ids.get
        return [known(word) or self._hashed(word) for word in words]

    def _number_in_graph(self, words: Tensor) -> Tensor:
        from tf_nli.backend import tf

        powers = [pow(256, place, _PRIME) for place in range(_HASHED_BYTES)]
        numbers = tf.reduce_sum(tf.cast(_bytes(words, _HASHED_BYTES), tf.int64) * powers, 1)
        hashed = self._shared.start + tf.cast(numbers % _PRIME, tf.int32) % len(self._shared)
        known = self.graph_tokenizer.lookup(words)
        return tf.where(known > 0, known, hashed)

    def _split_in_graph(self, texts: Tensor) -> Tensor:
        import tensorflow_text

        from tf_nli.backend import tf

        texts = tf.strings.lower(texts, "utf-8") if self.lower_case else texts
        texts = tensorflow_text.normalize_utf8(texts, "NFC")
        texts = tf.strings.regex_replace(texts, f"[{_SPACES}]", " ")
        return tf.strings.split(tf.strings.regex_replace(texts, f"[{_ALONE}]", r" \0 "))

    def pieces(self, texts: list[str]) -> list[list[int]]:
        return [self._number(split(text, self.lower_case)) for text in texts]

    def pieces_in_graph(self, texts: Tensor) -> Tensor:
        words = self._split_in_graph(texts)
        return words.with_flat_values(self._number_in_graph(words.flat_values))


@dataclass(frozen=True, eq=False)
class Spellings(Words):
    """Gives `STRIDE` numbers a word: its id, then its first bytes, three to a number.

    So characters travel in the same matrix of ids as any other tokenizer's. The bytes 1 and 2 mark
    a word's edges, the opening token is spelled 3, and the closing token has no spelling.
    """

    _OPENING = (3, *[0] * (STRIDE - 2))

    @property
    def mask(self) -> int | None:
        return None

    def pieces(self, texts: list[str]) -> list[list[int]]:
        spelled: dict[str, list[int]] = {}
        rows = []
        for text in texts:
            row = list(self._OPENING)
            for word in split(text, self.lower_case):
                if word not in spelled:
                    marked = b"\1" + word.encode() + b"\2"
                    triples = (marked[i : i + 3] for i in range(0, _SPELLED_BYTES, 3))
                    spelled[word] = self._number([word])
                    spelled[word] += (int.from_bytes(triple, "little") for triple in triples)
                row += spelled[word]
            rows.append(row)
        return rows

    def pieces_in_graph(self, texts: Tensor) -> Tensor:
        from tf_nli.backend import tf

        words = self._split_in_graph(texts)
        letters = _bytes(tf.strings.join(["\1", words.flat_values, "\2"]), _SPELLED_BYTES)
        triples = tf.reshape(tf.cast(letters, tf.int32), (-1, STRIDE - 1, 3))
        ids = self._number_in_graph(words.flat_values)[:, None]
        numbers = tf.concat([ids, tf.reduce_sum(triples * [1, 256, 65_536], 2)], 1)
        opening = tf.tile([list(self._OPENING)], (tf.size(texts), 1))
        return tf.concat([opening, words.with_flat_values(numbers).merge_dims(1, 2)], 1)


def _bytes(words: Tensor, count: int) -> Tensor:
    """(words, count): each one's first bytes, and then zeros."""
    from tf_nli.backend import tf

    return tf.io.decode_raw(words, tf.uint8, fixed_length=count)
