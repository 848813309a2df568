"""The fixed table of the lexical signal, counted on the training text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from random import Random

import numpy as np

from tf_nli.models.reading import NgramTable
from tf_nli.scoring.overlap import text_ngrams

BUCKETS, TEXTS_A_LANGUAGE = 2**20, 40_000
_ITALIAN = ("cocoa", "europarl", "geneval", "msrvtt", "ted")


def _letter(code: int) -> int:
    """Without case or accent. A mark is a gap, as is the last code, which stands for all above."""
    character = chr(code).lower()[0]
    if not character.isalnum() or code == 0xFFFF:
        return 0
    return ord(unicodedata.normalize("NFD", character)[0] if code < 0x530 else character)


def _language(source: str) -> str:
    marked = re.search("_(it|fr|de|es|nl|id)$", source)
    return marked[1] if marked else "it" if source in _ITALIAN else "en"


def ngram_table(passages: Iterable[tuple[str, str]], statements: list[str]) -> NgramTable:
    """An n-gram is as common as in the language where it is commonest, so that a small language's
    articles weigh little too. Statements count as a language, for their "the writer says".
    """
    letters = np.array([_letter(code) for code in range(2**16)], np.uint16)
    languages = defaultdict(list, statements=statements)
    for source, text in passages:
        languages[_language(source)].append(text)
    blank, shares = NgramTable(letters, np.zeros(BUCKETS, np.uint8)), np.zeros(BUCKETS)
    for texts in languages.values():
        sample = Random(0).sample(texts, min(len(texts), TEXTS_A_LANGUAGE))
        grams = text_ngrams(blank, sample)
        once = np.unique(
            grams.texts.spread(grams.texts.numbers())[:, None] * BUCKETS + grams.buckets
        )
        shares = np.maximum(
            shares, (np.bincount(once % BUCKETS, minlength=BUCKETS) - 1) / len(sample)
        )
    idf = np.round(-16 * np.log(shares + 1 / TEXTS_A_LANGUAGE))
    idf[0] = 0
    return NgramTable(letters, idf.clip(0).astype(np.uint8))
