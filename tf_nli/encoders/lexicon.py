"""A composed encoder's tokens and their first vectors: new, from a file or from a checkpoint."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tf_nli.encoders import SHORT_NAMES, find_source
from tf_nli.encoders.designs import SCRATCH, Characters
from tf_nli.encoders.pretrained import WORDS, Pretrained
from tf_nli.encoders.source import Source
from tf_nli.encoders.tokenizers import Tokenizer, tokenizer_from_config
from tf_nli.encoders.vector_files import read_vectors
from tf_nli.encoders.words import FIRST_WORD, STRIDE, Spellings, Words
from tf_nli.errors import UserError
from tf_nli.interfaces import Floats
from tf_nli.settings import require

NEW_IDS, NEW_WIDTH, FILE_WORDS = 20_000, 128, 100_000


@dataclass(frozen=True)
class Lexicon:
    tokenizer: Tokenizer
    size: int
    width: int
    learned: bool  # From scratch: the words come from the training texts.
    ignored: tuple[int, ...]  # The ids that a bag of words leaves out.
    download: Source | None = None  # Holds the table, so that a saved model need not.

    def get_config(self, whole: bool = True) -> dict[str, Any]:
        """Unless `whole`, it leaves out a tokenizer that the download has."""
        return vars(self) | {
            "tokenizer": self.tokenizer.get_config() if whole or not self.download else None,
            "download": self.download and asdict(self.download),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any], options: Any) -> "Lexicon":
        download = Source(**config["download"]) if config["download"] else None
        if download and not config["tokenizer"]:
            tokenizer = _subwords(Pretrained(download), options)
        else:
            settings = dict(config["tokenizer"])
            ours = {"Words": Words, "Spellings": Spellings}.get(settings.pop("kind"))
            tokenizer = ours(**settings) if ours else tokenizer_from_config(config["tokenizer"])
        shape = config["size"], config["width"]
        return cls(tokenizer, *shape, config["learned"], tuple(config["ignored"]), download)


def new_lexicon(options: Any) -> tuple[Lexicon, Floats | None]:
    """With the table, unless it is to be learned."""
    name, lower = getattr(options, "vectors", SCRATCH), options.lower_case is not False
    if name == SCRATCH:
        size, width = options.vocabulary or NEW_IDS, getattr(options, "width", None) or NEW_WIDTH
        words = Words(options.max_length, lower, "", size)
        if isinstance(options, Characters):
            words = Spellings((options.max_length - 1) * STRIDE + 1, lower, "", size)
        return Lexicon(words, size, width, True, words.ends), None
    path = Path(name).expanduser()
    if name in ("minilm", "sbert") or path.is_dir():
        rule = f"left out, since {name} has its own"
        require(options.vocabulary is None, "vocabulary", rule, options.vocabulary)
        found = Pretrained(find_source(SHORT_NAMES.get(name, path)))
        tokenizer, table = _subwords(found, options), word_table(found)
        download = None if found.source.local else found.source
        return Lexicon(
            tokenizer, len(table), table.shape[1], False, tokenizer.ends, download
        ), table
    if not path.exists():
        raise UserError(
            f"there are no word vectors at {name}; name a GloVe, word2vec or fastText text file, "
            f"minilm or {SCRATCH}"
        )
    vectors = read_vectors(path, options.vocabulary or FILE_WORDS, lower)
    # The special tokens come first and the unknown word last, all as zeros.
    table = np.pad(np.stack(list(vectors.values())), [(FIRST_WORD, 1), (0, 0)])
    words = Words(options.max_length, lower, " ".join(vectors), len(table))
    return Lexicon(words, len(table), table.shape[1], False, (*words.ends, len(table) - 1)), table


def word_table(found: Pretrained) -> Floats:
    return next(value for name, value in found.weights() if name == WORDS)


def _subwords(found: Pretrained, options: Any) -> Tokenizer:
    lower = found.tokenizer.lower_case if options.lower_case is None else options.lower_case
    return replace(found.tokenizer, limit=options.max_length, lower_case=lower)
