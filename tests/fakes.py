"""A stand-in for a model, for tests that need no TensorFlow."""

import re
import zlib

import numpy as np

from tf_nli.models.reading import Reading


class WordModel:
    """Entails when a text has every word of the hypothesis, or contradicts if it also has "non"."""

    dimension = 256
    reading = Reading()
    fingerprint = "0123456789abcdef" * 4

    def __init__(self):
        self.encoded = []

    def index(self, reviews, **options):
        from tf_nli.corpus import Corpus

        return Corpus(self, reviews, **options)

    def encode(self, texts):
        self.encoded.extend(texts)
        vectors = np.zeros((len(texts), self.dimension), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"\w+", text.lower()):
                vector[0 if word == "non" else 1 + zlib.crc32(word.encode()) % 255] = 1
        return vectors

    def encode_clauses(self, passages):
        return self.encode([t for p in passages for t in ([" ".join(p), *p] if p[1:] else p)])

    def too_long(self, texts):
        return np.array([len(text.split()) > 128 for text in texts], bool)

    def compare(self, premises, hypotheses):
        words = hypotheses[..., 1:]
        shared = (premises[:, 1:] * words).sum(-1) / np.maximum(words.sum(-1), 1)
        about = 0.02 + 0.97 * shared**4
        denied = 0.01 + 0.98 * (premises[:, 0] != hypotheses[..., 0])
        return np.stack([about * (1 - denied), 1 - about, about * denied], -1).astype(np.float32)

    def score(self, premises, hypotheses):
        return self.compare(premises, hypotheses) @ np.float32([1, 0, -1])
