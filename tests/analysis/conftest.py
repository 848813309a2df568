import numpy as np
import pandas as pd
import pytest

from tests.fakes import WordModel
from tf_nli.corpus import Corpus


class Graded(WordModel):
    """Reads a text "noise K id N" as log-odds of K - 6, whatever the statement."""

    dimension = 8

    def encode(self, texts):
        vectors = np.zeros((len(texts), self.dimension), np.float32)
        for vector, text in zip(vectors, texts, strict=True):
            numbers = [int(word) for word in text.split() if word.isdecimal()] or [0]
            vector[:] = np.random.default_rng(numbers).standard_normal(self.dimension)
            vector[0] = numbers[0] / 10
        return vectors

    def compare(self, premises, hypotheses):
        entails = 1 / (1 + np.exp(6 - 10 * premises[:, 0]))
        return np.stack([entails, 0.9 * (1 - entails), 0.1 * (1 - entails)], -1).astype("f4")


@pytest.fixture(scope="package")
def frame():
    """The model counts about three times too many, and misses that hotel B is noisier."""
    random = np.random.default_rng(0)
    grade, hotel = random.binomial(10, 0.55, 600), random.choice(["A", "B"], 600)
    gold = random.random(600) < 1 / (1 + np.exp(-1.5 * (grade - 8.5) - 1.5 * (hotel == "B")))
    texts = [f"noise {k} id {n}" for n, k in enumerate(grade)]
    stars = np.where(gold, random.integers(1, 4, 600), random.integers(3, 6, 600))
    return pd.DataFrame({"text": texts, "hotel": hotel, "stars": stars, "gold": gold})


@pytest.fixture(scope="package")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("index")
    return lambda frame, model=None: Corpus(model or Graded(), frame, text="text", index=folder)


@pytest.fixture(scope="package")
def corpus(index, frame):
    return index(frame)
