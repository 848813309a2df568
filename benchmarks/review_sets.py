"""The labelled review sets, with the questions from the queries folder beside DATA."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import tf_nli
from tf_nli.classes import ENTAILMENT
from tf_nli.corpus import Corpus
from tf_nli.datasets import load_absita
from tf_nli.distillation.cross_encoder import CrossEncoder
from tf_nli.evaluation import metrics
from tf_nli.interfaces import Floats, VectorModel
from tf_nli.questions.files import read_queries
from tf_nli.questions.queries import as_statements
from tf_nli.tables import read_table

CROSS_ENCODER = "MoritzLaurer/mDeBERTa-v3-base-mnli-xnli"
SAMPLE = 600  # Texts of each set that the cross-encoder reads.
TITLES = {
    "absita": "ABSITA: Italian hotels",
    "absita_reworded": "ABSITA, asked less literally",
    "absita_english": "ABSITA, asked in English",
    "semeval15_hotels_en_eval": "SemEval hotels, English",
    "mabsa_courses_en_eval": "M-ABSA online courses, English",
}


@dataclass(frozen=True)
class Task:
    name: str
    texts: list[str]
    gold: dict[str, NDArray[np.bool_]]  # By hypothesis.

    def sample(self, count: int) -> "Task":
        rows = np.sort(np.random.default_rng(0).permutation(len(self.texts))[:count])
        gold = {hypothesis: flags[rows] for hypothesis, flags in self.gold.items()}
        return Task(self.name, [self.texts[row] for row in rows], gold)

    def answered(self, model: VectorModel) -> Floats:
        """(hypotheses, texts, 3) probabilities, as `tf-nli query` gives them."""
        answers = Corpus(model, self.texts).query(list(self.gold))
        return np.stack([answers.probabilities(name) for name in answers.names])

    def crossed(self, peer: CrossEncoder) -> Floats:
        """The same from a cross-encoder, whose scores are kept in the index."""
        pairs = [(text, hypothesis) for hypothesis in self.gold for text in self.texts]
        return peer.scores(pairs).reshape(len(self.gold), len(self.texts), -1)

    def mean_precision(self, scores: Sequence[Floats] | Floats) -> float:
        each = map(metrics.average_precision, self.gold.values(), scores)
        return 100 * (metrics.mean(list(each)) or 0)

    def figures(self, probabilities: Floats) -> str:
        """mAP / F1."""
        f1 = metrics.f1(np.stack(list(self.gold.values())), probabilities.argmax(2) == ENTAILMENT)
        return f"{self.mean_precision(probabilities[..., ENTAILMENT]):.1f} / {100 * (f1 or 0):.1f}"


@cache
def pretrained() -> tf_nli.Model:
    """MiniLM as published."""
    with tempfile.TemporaryDirectory() as folder:
        tf_nli.save(tf_nli.build_model("minilm"), Path(folder) / "model")
        model = tf_nli.load(Path(folder) / "model")
        model.encode(["Reads its files while they are there."])
    return model


def absita_task(data: Path, file: str, half: str) -> Task:
    rows = load_absita(data / "absita/absita_2018_training.csv").half(half)
    asked = as_statements(read_queries(data.parent / f"queries/{file}.yaml"))
    return Task(TITLES[file], list(rows.texts), {asked[n][0]: rows.flags(n) for n in asked})


def absita_tasks(data: Path, half: str) -> list[Task]:
    files = ("absita", "absita_reworded", "absita_english")
    return [absita_task(data, file, half) for file in files]


def opinion_tasks(data: Path) -> Iterator[Task]:
    for file, questions in read_table(data.parent / "queries/opinions.tsv").frame.groupby("file"):
        opinions = read_table(data / f"opinions/{file}.tsv.gz").frame
        texts, gold = list(dict.fromkeys(opinions["text"])), {}
        for _, question in questions.iterrows():
            about = opinions["category"].str.contains(question["category_pattern"])
            matches = set(opinions["text"][(opinions["label"] == question["label"]) & about])
            gold[question["hypothesis"]] = np.array([text in matches for text in texts])
        yield Task(TITLES[str(file)], texts, gold)
