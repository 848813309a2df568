"""The `answer` signature: what `tf-nli query` says of whole reviews, for fixed queries."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tf_nli.backend import tf
from tf_nli.classes import ENTAILMENT
from tf_nli.layers.base import Tensor
from tf_nli.passages.graph import split_in_graph
from tf_nli.passages.spelling import respelled
from tf_nli.questions.combinations import Contains, Leaf, Statement, leaves, named_parts, statements
from tf_nli.questions.labels import Labels
from tf_nli.questions.queries import Queries
from tf_nli.scoring import graph_ops, logic
from tf_nli.scoring.contains import pattern
from tf_nli.scoring.decision import Decision, answer
from tf_nli.scoring.graph_ops import Segments
from tf_nli.scoring.rows import learn_leaves
from tf_nli.scoring.scorer import Scorer
from tf_nli.scoring.sharpening import Correction
from tf_nli.serving.network import PARTS_AT_ONCE, Encoded, Network
from tf_nli.serving.signatures import Outputs, labelled, signature, strings
from tf_nli.serving.verdicts import verdicts_in_graph


class _Asked(NamedTuple):
    """A statement of the query `name`, which may be the whole of it."""

    name: str
    wordings: Statement
    correction: Correction | None


def answer_signature(
    network: Network, scorer: Scorer, queries: Queries, labels: Labels, combine: str
) -> Any:
    names, asked = list(queries), []
    for name, query in queries.items():
        corrections = learn_leaves(scorer, query, labels.get(name, {}), combine)
        asked += [_Asked(name, each, corrections.get(each)) for each in statements(query)]
    asked.sort(key=lambda each: len(each.wordings))
    place = {(each.name, each.wordings): number for number, each in enumerate(asked)}
    hypotheses = {w: scorer.hypothesis(w) for each in asked for w in each.wordings}
    plain = {name: place[name, q] for name, q in queries.items() if isinstance(q, tuple)}

    def answers(text: Tensor) -> Outputs:
        whole, passages, reviews = _read_reviews(network, text)
        silent = reviews.sum(tf.cast(~passages.silent, tf.int32)) == 0
        passages = passages._replace(silent=reviews.spread(silent))
        # A last row of zeros is for the parts of a combination, whose answers are for the whole.
        verdicts = tf.pad(tf.transpose(verdicts_in_graph(text, names, labels)), [[0, 1], [0, 0]])
        found = [Decision(tf.zeros((0, tf.size(text), 3)), tf.zeros((0, tf.size(text)), tf.int64))]
        for size in sorted({len(each.wordings) for each in asked}):
            alike = [each for each in asked if len(each.wordings) == size]
            own = tf.gather(
                verdicts, [names.index(a.name) if a.name in plain else len(names) for a in alike]
            )
            found.append(_decide(network, passages, reviews, alike, hypotheses, own, combine))
        stated = _joined(found)

        def decision(name: str, leaf: Leaf) -> Decision:
            if isinstance(leaf, Contains):
                hits = tf.repeat(_containing(whole, leaf.words), passages.counts)
                return logic.found(graph_ops, hits & ~passages.silent, reviews)
            return Decision(*(tf.gather(each, place[name, leaf]) for each in stated))

        rows, found, parts = dict(plain), [stated], dict[str, Decision]()
        for name in (name for name in names if name not in plain):
            decided = {leaf: decision(name, leaf) for leaf in leaves(queries[name])}
            own = tf.gather(verdicts, names.index(name)) if labels.get(name) else None
            result = logic.combined(graph_ops, queries[name], decided, silent, own)
            rows[name] = len(asked) + len(found) - 1
            found.append(Decision(*(tf.expand_dims(each, 0) for each in result)))
            parts |= {f"{name}:{k}": decided[v] for k, v in named_parts(queries[name]).items()}
        scores, positions = (tf.gather(e, [rows[name] for name in names]) for e in _joined(found))
        scores = tf.ensure_shape(tf.transpose(scores, (1, 0, 2)), (None, len(names), 3))
        outputs = labelled(scores) | {
            "evidence": tf.gather(passages.written, tf.transpose(positions)),
            "query": tf.tile([names], (tf.size(text), 1)),  # Every output needs a row a review.
        }
        if parts:
            scores, positions = (tf.stack(each, 1) for each in zip(*parts.values(), strict=True))
            shown = tf.gather(passages.written, positions)
            outputs["part_evidence"] = tf.where(tf.argmax(scores, 2) == ENTAILMENT, shown, "")
            outputs["part"] = tf.tile([list(parts)], (tf.size(text), 1))
        return outputs

    return signature(answers, text=strings())


def _decide(
    network: Network,
    passages: Encoded,
    reviews: Segments,
    asked: Sequence[_Asked],
    hypotheses: dict[str, Any],
    verdicts: Tensor,
    combine: str,
) -> Decision:
    """For statements with equally many wordings. A loop keeps the graph one size for any number."""
    none = Correction(np.zeros(network.model.dimension, np.float32), 0.0)
    corrections = [each.correction or none for each in asked]

    def decide(row: tuple[Tensor, ...]) -> Decision:
        texts, vectors, direction, bias, own = row
        grams, shifts = network.ngrams(texts), None
        if any(each.correction for each in asked):
            shifts = Correction(direction, bias).shifts(graph_ops, passages.vectors)
            shifts = tf.where(passages.silent, 0.0, shifts)
        scores = (network.scores(passages, vectors, grams, n) for n in range(texts.shape[0]))
        return answer(graph_ops, scores, reviews, combine, network.reading.length, shifts, own)

    rows = (
        tf.constant([list(map(respelled, each.wordings)) for each in asked]),
        tf.constant(np.array([[hypotheses[w] for w in each.wordings] for each in asked])),
        tf.constant(np.stack([each.direction for each in corrections])),
        tf.constant([each.bias for each in corrections], tf.float32),
        verdicts,
    )
    shapes = Decision(tf.TensorSpec((None, 3)), tf.TensorSpec((None,), tf.int64))
    return tf.map_fn(decide, rows, parallel_iterations=PARTS_AT_ONCE, fn_output_signature=shapes)


def _joined(decisions: Sequence[Decision]) -> Decision:
    return Decision(*(tf.concat(each, 0) for each in zip(*decisions, strict=True)))


def _containing(texts: Tensor, words: Sequence[str]) -> Tensor:
    hits = [tf.strings.regex_full_match(texts, f"(?s).*(?:{pattern(word)}).*") for word in words]
    return tf.reduce_any(hits, 0)


def _read_reviews(network: Network, texts: Tensor) -> tuple[Tensor, Encoded, Segments]:
    """The passages, their vectors, and each review's share of those. A blank one gets a blank."""
    split = split_in_graph(texts)
    blanks = tf.cast(split.row_lengths() == 0, tf.int64)
    filler = tf.RaggedTensor.from_row_lengths(tf.fill([tf.reduce_sum(blanks)], ""), blanks)
    split = tf.concat([split, filler], 1)
    passages = network.read(split.values, True)
    return split.values, passages, Segments(Segments(split.row_lengths()).sum(passages.counts))
