"""Text to token ids, alike in Python and in a TensorFlow graph.

The Python form needs neither TensorFlow, which is slow to import, nor tensorflow-text, which
Windows lacks.
"""

import base64
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tf_nli.formulas.pooling import Tensor
from tf_nli.parallel import cores

PADDING = -1
Ids = NDArray[np.int32]
Spans = NDArray[np.int32]  # (n, 3): a text's number, then a start and a stop among its tokens.


@dataclass(frozen=True, eq=False)
class Tokenizer(ABC):
    """`limit` counts the two special tokens that open and close every text."""

    limit: int
    lower_case: bool

    @property
    @abstractmethod
    def ends(self) -> tuple[int, int]:
        """The ids that open and close a text."""

    @property
    @abstractmethod
    def mask(self) -> int | None:
        """The id that hides a token from a masked language model, if there is one."""

    @cached_property
    @abstractmethod
    def graph_tokenizer(self) -> Any:
        """A resource, which a SavedModel must track."""

    @abstractmethod
    def pieces(self, texts: list[str]) -> list[list[int]]:
        """Each text's ids, uncut and without the ends."""

    @abstractmethod
    def pieces_in_graph(self, texts: Tensor) -> Tensor:
        """The same, with tensorflow-text."""

    def __call__(self, texts: Sequence[str]) -> list[Ids]:
        first, last = self.ends
        return [
            np.array([first, *ids[: self.limit - 2], last], np.int32) for ids in self._safe(texts)
        ]

    def join_clauses(self, passages: Sequence[Sequence[str]]) -> tuple[list[Ids], Spans]:
        """Each passage's ids, from its clauses tokenised alone, and the spans to pool.

        A passage has a span for the whole and then, if it has several clauses, one for each. A
        clause that is left with no tokens takes the whole's.
        """
        pieces = iter(self._safe([clause for clauses in passages for clause in clauses]))
        (first, last), rows, spans = self.ends, [], []
        for number, clauses in enumerate(passages):
            ids, bounds = [first], [1]
            for _ in clauses:
                ids += next(pieces)[: self.limit - 1 - len(ids)]
                bounds.append(len(ids))
            rows.append(np.array([*ids, last], np.int32))
            spans.append(whole := (number, 0, len(ids) + 1))
            if len(clauses) > 1:
                spans += [(number, a, b) if a < b else whole for a, b in pairwise(bounds)]
        return rows, np.array(spans, np.int32).reshape(-1, 3)

    def join_clauses_in_graph(self, passages: Tensor) -> tuple[Tensor, Tensor]:
        """The same from ragged (passages, clauses) strings, with the ids padded."""
        from tf_nli.backend import tf

        passages = passages.with_row_splits_dtype(tf.int64)
        texts = tf.strings.unicode_transcode(passages.flat_values, "UTF-8", "UTF-8")
        pieces = tf.cast(self.pieces_in_graph(texts), tf.int32)
        joined = passages.with_values(pieces).merge_dims(1, 2)[:, : self.limit - 2]
        owner, lengths = passages.value_rowids(), joined.row_lengths() + 2
        before = tf.gather(pieces.row_splits, tf.gather(passages.row_starts(), owner))
        start, stop = (
            1 + tf.minimum(bound - before, self.limit - 2)
            for bound in (pieces.row_starts(), pieces.row_limits())
        )
        wholes = tf.stack([tf.range(passages.nrows()), tf.zeros_like(lengths), lengths], 1)
        parts = tf.stack([owner, start, stop], 1)
        parts = tf.where((start < stop)[:, None], parts, tf.gather(wholes, owner))
        several = tf.gather(passages.row_lengths(), owner) > 1
        spans = tf.concat([wholes, tf.boolean_mask(parts, several)], 0)
        order = tf.argsort(spans[:, 0], stable=True)
        return self._closed(joined), tf.cast(tf.gather(spans, order), tf.int32)

    def too_long(self, texts: Sequence[str]) -> NDArray[np.bool_]:
        parts = (texts[start : start + 4096] for start in range(0, len(texts), 4096))  # For memory.
        return np.array([len(ids) > self.limit - 2 for p in parts for ids in self._safe(p)], bool)

    def _safe(self, texts: Sequence[str]) -> list[list[int]]:
        # A lone surrogate, which JSON can hold, is not valid UTF-8.
        return self.pieces([text.encode(errors="replace").decode() for text in texts])

    def in_graph(self, texts: Tensor) -> Tensor:
        """(batch,) strings to padded (batch, length) ids, for tf.data and Keras models."""
        from tf_nli.backend import tensorflow_text, tf

        if tensorflow_text() is None:
            ids = tf.numpy_function(
                lambda batch: pad(self([text.decode(errors="replace") for text in batch])),
                [texts],
                tf.int32,
                stateful=False,
            )
            return tf.ensure_shape(ids, (None, None))
        texts = tf.strings.unicode_transcode(texts, "UTF-8", "UTF-8")
        return self._closed(tf.cast(self.pieces_in_graph(texts)[:, : self.limit - 2], tf.int32))

    def _closed(self, pieces: Tensor) -> Tensor:
        """Ragged ids between the two ends, padded."""
        from tf_nli.backend import tf

        first, last = (tf.fill((pieces.nrows(), 1), end) for end in self.ends)
        return tf.concat([first, pieces, last], axis=1).to_tensor(PADDING)

    def get_config(self) -> dict[str, Any]:
        return {"kind": type(self).__name__, **asdict(self)}


@dataclass(frozen=True, eq=False)
class SentencePiece(Tokenizer):
    """XLM-R's numbering: SentencePiece's id + 1, except that its unknown, 0, becomes 3."""

    model: str  # The SentencePiece model file, in base64.

    @property
    def ends(self) -> tuple[int, int]:
        return 0, 2

    @property
    def mask(self) -> int | None:
        """It follows the last piece, unless the model was rebuilt with it among them."""
        return int(self._processor.piece_to_id("<mask>") or self._processor.get_piece_size()) + 1

    @cached_property
    def _processor(self) -> Any:
        import sentencepiece

        return sentencepiece.SentencePieceProcessor(model_proto=base64.b64decode(self.model))

    @cached_property
    def graph_tokenizer(self) -> Any:
        import tensorflow_text

        from tf_nli.backend import tf

        with tf.init_scope():
            return tensorflow_text.SentencepieceTokenizer(base64.b64decode(self.model))

    def pieces(self, texts: list[str]) -> list[list[int]]:
        texts = [text.lower() for text in texts] if self.lower_case else texts
        # By default it starts a thread for each of the machine's cores, allowed or not.
        found = self._processor.encode(texts, num_threads=cores() if len(texts) > 16 else 1)
        return [[i + 1 if i else 3 for i in ids] for ids in found]

    def pieces_in_graph(self, texts: Tensor) -> Tensor:
        from tf_nli.backend import tf

        texts = tf.strings.lower(texts, "utf-8") if self.lower_case else texts
        ids = self.graph_tokenizer.tokenize(texts)
        return ids.with_flat_values(tf.where(ids.flat_values > 0, ids.flat_values + 1, 3))


_CHINESE = (
    r"[\x{3400}-\x{4DBF}\x{4E00}-\x{9FFF}\x{F900}-\x{FAFF}\x{20000}-\x{2A6DF}"
    r"\x{2A700}-\x{2B81F}\x{2B920}-\x{2CEAF}\x{2F800}-\x{2FA1F}]"
)


@dataclass(frozen=True, eq=False)
class WordPiece(Tokenizer):
    """BERT's: clean, split at spaces and punctuation, then take the longest pieces first."""

    vocabulary: str  # A piece a line.
    strip_accents: bool
    split_chinese: bool

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {piece: i for i, piece in enumerate(self.vocabulary.split("\n"))}

    @property
    def ends(self) -> tuple[int, int]:
        return self._ids["[CLS]"], self._ids["[SEP]"]

    @property
    def mask(self) -> int | None:
        return self._ids.get("[MASK]")

    @cached_property
    def _processor(self) -> Any:
        import tokenizers

        processor = tokenizers.Tokenizer(tokenizers.models.WordPiece(self._ids, unk_token="[UNK]"))
        processor.normalizer = tokenizers.normalizers.BertNormalizer(
            handle_chinese_chars=self.split_chinese,
            strip_accents=self.strip_accents,
            lowercase=self.lower_case,
        )
        processor.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
        return processor

    @cached_property
    def graph_tokenizer(self) -> Any:
        import tensorflow_text

        from tf_nli.backend import tf

        with tf.init_scope():
            entries = tf.lookup.KeyValueTensorInitializer(
                list(self._ids), list(self._ids.values()), value_dtype=tf.int64
            )
            return tensorflow_text.WordpieceTokenizer(
                tf.lookup.StaticVocabularyTable(entries, 1), max_bytes_per_word=400
            )

    def pieces(self, texts: list[str]) -> list[list[int]]:
        return [encoding.ids for encoding in self._processor.encode_batch(texts)]

    def pieces_in_graph(self, texts: Tensor) -> Tensor:
        import tensorflow_text

        from tf_nli.backend import tf

        # tensorflow-text's BertTokenizer cleans text differently from the checkpoints' own.
        replace = tf.strings.regex_replace
        texts = replace(texts, r"[\t\n\r\p{Z}]", " ")
        texts = replace(texts, r"[\p{Cc}\p{Cf}\p{Co}\x{FFFD}]", "")
        if self.split_chinese:
            texts = replace(texts, _CHINESE, r" \0 ")
        if self.strip_accents:
            texts = replace(tensorflow_text.normalize_utf8(texts, "NFD"), r"\p{Mn}", "")
        if self.lower_case:
            texts = tf.strings.lower(replace(texts, "Σ", "σ"), "utf-8")  # No final sigma.
        words = tf.strings.split(replace(texts, r"[\p{P}!-/:-@\[-`{-~]", r" \0 "))
        # BERT gives up on a word of over 100 characters. U+FFFD, cleaned above, is in no piece.
        words = tf.ragged.map_flat_values(replace, words, r"^.{101,}$", "\ufffd")
        return self.graph_tokenizer.tokenize(words).merge_dims(1, 2)


def tokenizer_from_config(config: dict[str, Any]) -> Tokenizer:
    settings = dict(config)
    return {"SentencePiece": SentencePiece, "WordPiece": WordPiece}[settings.pop("kind")](
        **settings
    )


def pad(rows: Sequence[Ids], length: int = 0) -> Ids:
    """One matrix of the rows, at least `length` wide."""
    matrix = np.full((len(rows), max([length, 1, *map(len, rows)])), PADDING, np.int32)
    for target, row in zip(matrix, rows, strict=True):
        target[: len(row)] = row
    return matrix
