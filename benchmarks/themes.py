"""How well 15 themes match people's labels: python -m benchmarks.themes DATA

Each label that 3% of a set's rows have takes the best F1 among the themes. Ours are asked as
ordinary queries. The peers cluster the same passages, and a review is in every cluster that one of
its passages is in. They get pretrained MiniLM's vectors, but for k-means-ours. BERTopic needs the
`peers` extra, and BERTopic-small allows topics of 5 passages, which suits these small sets.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import tf_nli
from benchmarks.feedback_suite import ROWS
from benchmarks.publishing import publish
from benchmarks.review_sets import Task, pretrained
from recipes.data_files import column, table
from tf_nli.index.vectors import Index
from tf_nli.interfaces import Floats
from tf_nli.passages.layout import SILENT, Layout
from tf_nli.scoring.sharpening import unit

COUNT, RAREST = 15, 0.03
APPS = ("app_problems", "app_requests")
METHODS = ("tf-nli", "k-means", "k-means-ours", "BERTopic", "BERTopic-small")
Members = NDArray[np.bool_]  # (themes, reviews)


def labelled_sets(data: Path, rows: str) -> Iterator[Task]:
    """Those of the feedback suite that have a label common enough, and then the two on apps."""
    for name in [*dict.fromkeys(column(data.parent / "queries/feedback.tsv", "set")), *APPS]:
        frame = table(data / f"feedback/{name}_eval.tsv.gz").iloc[ROWS[rows]]
        flags = {label: (frame[label] == "1").to_numpy() for label in frame.columns.drop("text")}
        if gold := {label: held for label, held in flags.items() if held.mean() >= RAREST}:
            yield Task(name, list(frame["text"]), gold)


def best_f1(members: Members, task: Task) -> float:
    gold = np.array(list(task.gold.values()), float)
    f1 = 2 * gold @ members.T / (gold.sum(1)[:, None] + members.sum(1))
    return float(100 * f1.max(1).mean())


def our_themes(model: tf_nli.Model, task: Task) -> Members:
    corpus = model.index(task.texts)
    answers = corpus.query(corpus.themes(COUNT).queries())
    return np.array([answers.labels(name) == "entailment" for name in answers.names])


def k_means(vectors: Floats) -> NDArray[np.integer]:
    from sklearn.cluster import KMeans

    return KMeans(COUNT, n_init=10, random_state=0).fit_predict(vectors)


def bertopic(texts: list[str], vectors: Floats, smallest: int = 10) -> NDArray[np.integer]:
    """Its defaults, but seeded."""
    from bertopic import BERTopic
    from umap import UMAP

    reducer = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)
    # The outliers count as one of `nr_topics`.
    topics = BERTopic(
        language=None, umap_model=reducer, min_topic_size=smallest, nr_topics=COUNT + 1
    )
    return np.array(topics.fit_transform(texts, vectors)[0])


def clusters(method: str, encoder: tf_nli.Model, task: Task) -> Members:
    layout = Layout([(task.texts, "text")])
    vectors = unit(Index(encoder).add(layout.distinct)[:])
    peers: dict[str, Any] = {"BERTopic": bertopic, "BERTopic-small": partial(bertopic, smallest=5)}
    found = peers[method](layout.distinct, vectors) if method in peers else k_means(vectors)
    worded = layout.vector_of != SILENT
    members = np.zeros((COUNT + 2, len(layout)), bool)
    members[found[layout.vector_of[worded]], np.repeat(layout.rows, layout.counts)[worded]] = True
    return members[:-1]  # Without the outliers.


def quality(data: Path, rows: str, model: tf_nli.Model, methods: list[str]) -> pd.DataFrame:
    def members(method: str, task: Task) -> Members:
        if method == "tf-nli":
            return our_themes(model, task)
        return clusters(method, model if method == "k-means-ours" else pretrained(), task)

    scores = {
        task.name: {method: best_f1(members(method, task), task) for method in methods}
        for task in labelled_sets(data, rows)
    }
    frame = pd.DataFrame(scores).T
    suite = frame.drop(list(APPS))
    return pd.concat([suite, suite.mean().to_frame("**suite**").T, frame.loc[list(APPS)]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="reviews")
    parser.add_argument("--rows", choices=ROWS, default="report")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    args = parser.parse_args()
    found = quality(args.data, args.rows, tf_nli.load(args.model), args.methods)
    rows = [[name, *(f"{score:.1f}" for score in row)] for name, row in found.iterrows()]
    write = (args.model, args.rows, args.methods) == ("reviews", "report", list(METHODS))
    publish("themes", ["set", *args.methods], rows, write)


if __name__ == "__main__":
    main()
