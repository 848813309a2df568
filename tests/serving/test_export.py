"""Exports, run in a session in a process of their own.

Set TF_NLI_SERVER_PYTHON to a Python with an older TensorFlow and tensorflow-text to run them there.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

import tf_nli
from tests.checkpoints import SENTENCES, toy_pairs, write_checkpoint
from tf_nli.backend import keras, tf
from tf_nli.cli import main
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.heads import HEADS, Head
from tf_nli.models.runtime import Runtime
from tf_nli.models.storage import save_model
from tf_nli.training.svm import fit_svm
from tf_nli.training.vectors import encode_pairs

pytest.importorskip("tensorflow_text")

RNG = np.random.default_rng(0)
TEXTS = [*SENTENCES[:20], SENTENCES[0], *(f"{text}, " * 20 for text in SENTENCES), "Why? 中"]
HYPOTHESES = SENTENCES[3:15]  # With TEXTS, they take several parts in the encoder and the head.
REVIEWS = [
    *(". ".join(RNG.choice(SENTENCES, n)) for n in (1, 1, 2, 2, 3, 3, 5, 8, 20, 200) * 3),
    "la cena è ottima<br>la sala, " + "la vista " * 90,
    " ",
]
QUERIES = {"one": SENTENCES[:1], "três": SENTENCES[7:10], "two": SENTENCES[21:23]}
LABELS = {
    "one": {REVIEWS[4]: True, f"' {REVIEWS[5]}\r\n": False, "la sala è nuova": True},
    "três": {REVIEWS[5]: True, REVIEWS[6]: False},
}
ODD = {"none": [], "blank": ["", " \n"], "bytes": [b"la \xff\xfe"], "huge": ["la cena " * 131_072]}
TEXT_OPS = {"SentencepieceOp", "SentencepieceTokenizeOp", "WordpieceTokenizeWithOffsets"}


def random_model(encoder, kind):
    """Its answers vary with the texts and stop short of certainty, where ties would be common."""
    runner = Runner(load_encoder(find_source(encoder)))
    pairs = encode_pairs(runner, toy_pairs(100))
    if HEADS[kind].fit == "svm":
        return tf_nli.Model(Runtime(runner, fit_svm(kind, {"gamma": "scale"}, pairs, 0)), kind)
    keras.utils.set_random_seed(0)
    head, vectors = Head(kind, runner.dimension), list(next(pairs.chunks()))
    if kind == "bilinear":  # It starts at zero.
        head.set_weights([keras.random.normal(weight.shape) for weight in head.weights])
    if head.thresholds is not None:
        scores = head(vectors)["score"].numpy()
        head.thresholds.assign(*np.quantile(scores, [0.3, 0.7]), 1 / scores.std())
    else:
        logits, last = head(vectors)["logits"].numpy(), head.get_layer("classes")
        scale = 1.5 / logits.std(0)
        last.set_weights([last.kernel.numpy() * scale, [-2, 0, -2] - logits.mean(0) * scale])
    return tf_nli.Model(Runtime(runner, head), kind)


def warmup(version):
    records = tf.data.TFRecordDataset(str(version / "assets.extra/tf_serving_warmup_requests"))
    for record in records.as_numpy_iterator():
        request = PredictionLog.FromString(record).predict_log.request
        assert request.model_spec.name == version.parent.name
        inputs = {name: tf.make_ndarray(value) for name, value in request.inputs.items()}
        yield request.model_spec.signature_name, inputs


def compared(model, u, v, stamp=None):
    stamps = [stamp or model.fingerprint] * len(u)
    return "compare", {
        "premise_embedding": u,
        "hypothesis_embedding": v,
        "premise_fingerprint": stamps,
        "hypothesis_fingerprint": [model.fingerprint] * len(v),
    }


def requests(name, model, version):
    u = model.encode(TEXTS)
    asked = {("warmup", signature): (signature, inputs) for signature, inputs in warmup(version)}
    offered = {signature for _, signature in asked}
    asked |= {
        "serving_default": ("serving_default", {"premise": TEXTS, "hypothesis": TEXTS[::-1]}),
        "encode": ("encode", {"text": TEXTS}),
        "compare": compared(model, u, u[::-1]),
        "query": ("query", {"text": TEXTS, "hypothesis": HYPOTHESES}),
        "answer": ("answer", {"text": REVIEWS}),
        "stale": compared(model, u, u, "0" * 64),
        "nan": compared(model, u * np.nan, u),
        "no vectors": compared(model, u[:0], u[:0]),
        "unequal vectors": compared(model, u, u[:1]),
        "unequal texts": ("serving_default", {"premise": TEXTS, "hypothesis": TEXTS[:1]}),
    }
    for odd, texts in ODD.items():
        if odd != "huge" or name in ("mean", "vote"):
            asked[odd, "serving_default"] = (
                "serving_default",
                {"premise": texts, "hypothesis": texts},
            )
            asked[odd, "query"] = "query", {"text": TEXTS[:2], "hypothesis": texts}
            asked |= {(odd, each): (each, {"text": texts}) for each in ("encode", "answer")}
    for signature in offered if name == "vote" else ():
        for half, rows in enumerate((slice(7), slice(7, None))):
            asked[half, signature] = signature, {k: v[rows] for k, v in asked[signature][1].items()}
    return {key: request for key, request in asked.items() if request[0] in offered}


@pytest.fixture(scope="module")
def served(tmp_path_factory, tiny_checkpoint):
    """{name: (model, its version's folder, the replies)}."""
    folder = tmp_path_factory.mktemp("exports")
    wordpiece = write_checkpoint(folder / "wordpiece", pieces="wordpiece")
    hub = tf_nli.export_hub(folder / "reusable", encoder=tiny_checkpoint)
    models = {kind: random_model(tiny_checkpoint, kind) for kind in HEADS if kind != "dense"}
    models["hub"] = random_model(hub, "dense")
    versions = {name: model.export(folder / name) for name, model in models.items()}
    models |= {
        "mean": random_model(tiny_checkpoint, "dense"),
        "vote": random_model(wordpiece, "dense"),
    }
    versions["mean"] = models["mean"].export(folder / "mean", queries=QUERIES, labels=LABELS)
    versions["vote"] = by_command(models["vote"], folder)
    asked = {str(versions[n]): requests(n, models[n], versions[n]) for n in models}
    (folder / "requests").write_bytes(pickle.dumps(asked, 4))
    python = os.environ.get("TF_NLI_SERVER_PYTHON", sys.executable)
    script = Path(__file__).with_name("session.py")
    subprocess.run([python, script, folder / "requests", folder / "replies"], check=True)
    replies = pickle.loads((folder / "replies").read_bytes())
    return {name: (models[name], versions[name], replies[str(versions[name])]) for name in models}


def by_command(model, folder):
    save_model(model._runtime.plain.runner.encoder, model._runtime.plain.head, folder / "model")
    answers = model.index(REVIEWS).query(QUERIES, labels=LABELS)
    answers.save_queries(folder / "q.yaml")
    answers.save_labels(folder / "l.xlsx")
    flags = f"--model {folder}/model --queries {folder}/q.yaml --labels {folder}/l.xlsx"
    flags += " --combine vote"
    assert main(["export", *flags.split(), "--batching", "-o", str(folder / "vote")]) == 0
    pd.DataFrame({"id": 1, "text": REVIEWS}).to_csv(folder / "r.csv", index=False)
    assert main(["query", f"{folder}/r.csv", *flags.split(), "-o", f"{folder}/a.parquet"]) == 0
    return folder / "vote" / "1"


def decoded(values):
    return np.vectorize(bytes.decode, otypes=[object])(values)


def check(reply, expected):
    np.testing.assert_allclose(reply["probabilities"], expected, atol=1e-4)
    labels = np.take(tf_nli.CLASSES, reply["probabilities"].argmax(-1))
    assert (decoded(reply["label"]) == labels).all()


@pytest.mark.parametrize(
    "name", [*(kind for kind in HEADS if kind != "dense"), "hub", "mean", "vote"]
)
def test_outputs_equal_the_python_model_s(served, name):
    model, _, replies = served[name]
    expected = model.predict(TEXTS, TEXTS[::-1])
    assert np.ptp(expected[:, 0]) > 1e-3
    check(replies["serving_default"], expected)
    check(replies["compare"], expected)
    np.testing.assert_allclose(replies["encode"]["embedding"], model.encode(TEXTS), atol=1e-4)
    assert decoded(replies["encode"]["fingerprint"]).tolist() == [model.fingerprint] * len(TEXTS)
    if name != "vote":
        check(replies["query"], np.stack([model.predict(TEXTS, h) for h in HYPOTHESES], 1))


@pytest.mark.parametrize("combine", ["mean", "vote"])
def test_answer_agrees_with_query(served, combine):
    model, version, replies = served[combine]
    if combine == "vote":
        frame = pd.read_parquet(version.parents[1] / "a.parquet")
    else:
        frame = model.index(REVIEWS).query(QUERIES, labels=LABELS).to_frame()
    reply = replies["answer"]
    expected = np.stack([frame[[f"{q}:{c}" for c in tf_nli.CLASSES]] for q in QUERIES], 1)
    expected[-1] = 0, 1, 0
    check(reply, expected)
    assert len(np.unique(reply["label"])) > 1
    evidence = frame[[f"{name}:evidence" for name in QUERIES]].fillna("")
    assert decoded(reply["evidence"]).tolist() == evidence.to_numpy().tolist()
    assert decoded(reply["query"]).tolist() == [list(QUERIES)] * len(REVIEWS)
    assert reply["probabilities"][4:6, 0, 0].tolist() == [1, 0]
    assert b"la sala \xc3\xa8 nuova" not in (version / "saved_model.pb").read_bytes()


def test_a_batching_export_gives_joined_requests_what_they_get_alone(served):
    _, version, replies = served["vote"]
    signatures = SavedModel.FromString((version / "saved_model.pb").read_bytes())
    offered = set(signatures.meta_graphs[0].signature_def) - {"__saved_model_init_op"}
    assert offered == {"serving_default", "encode", "compare", "answer"}
    for signature in offered:
        for name, joined in replies[signature].items():
            apart = np.concatenate([replies[half, signature][name] for half in (0, 1)])
            if joined.dtype == object:
                np.testing.assert_array_equal(apart, joined)
            else:
                np.testing.assert_allclose(apart, joined, atol=1e-5)


def test_warmup_replays_every_signature(served):
    replies = served["mean"][2]
    for signature in ("serving_default", "encode", "compare", "query", "answer"):
        assert all(len(value) == 2 for value in replies["warmup", signature].values())


@pytest.mark.parametrize("name", ["mean", "vote", "hub", "conv", "svm"])
def test_odd_texts_get_a_result(served, name):
    odd = {key: reply for key, reply in served[name][2].items() if key[0] in ODD}
    assert len(odd) >= 9
    for (kind, signature), reply in odd.items():
        values = reply["embedding" if signature == "encode" else "probabilities"]
        assert values.shape[signature == "query"] == len(ODD[kind])
        assert np.isfinite(values).all()
        if kind == "blank" and signature != "encode":
            assert (values == [0, 1, 0]).all()
    assert served[name][2]["no vectors"]["probabilities"].shape == (0, 3)


def test_bad_requests_are_not_scored(served):
    alone, batched = served["mean"][2], served["vote"][2]
    assert "another encoder version" in alone["stale"]
    assert "not finite" in alone["nan"]
    for key in ("unequal texts", "unequal vectors"):
        assert "must have the same length" in alone[key]
    for key in ("stale", "nan"):
        assert set(batched[key]["label"]) == {b"refused"}
        assert not batched[key]["probabilities"].any()


def test_the_graph_has_only_ops_that_the_server_links(served):
    core = set(dir(tf.raw_ops))
    for _, version, _ in served.values():
        graph = SavedModel.FromString((version / "saved_model.pb").read_bytes()).meta_graphs[0]
        functions = graph.graph_def.library.function
        nodes = [*graph.graph_def.node, *(node for f in functions for node in f.node_def)]
        assert {node.op for node in nodes} - core <= {*TEXT_OPS, "NormalizeUTF8", "CaseFoldUTF8"}
        assert not [node.op for node in nodes if "PyFunc" in node.op or "Xla" in node.op]
        assert not any(part.attr["_XlaMustCompile"].b for part in (*nodes, *functions))


@pytest.mark.parametrize("name", ["mean", "hub"])
def test_each_weight_is_stored_once(served, name):
    model, version, _ = served[name]
    weights = [*model._runtime.plain.runner.encoder.weights, *model._runtime.plain.head.weights]
    stored = tf.train.list_variables(str(version / "variables/variables"))
    assert sum(np.prod(shape) for _, shape in stored if shape) == sum(
        np.prod(w.shape) for w in weights
    )


def test_the_graph_matches_texts_as_the_command_does():
    from tf_nli.serving.verdicts import _match_keys
    from tf_nli.tables import match_key

    texts = ["'- L’hotel\xa0è «TOP»…", "Caffe\u0300 — Straße\r\n❤\ufe0f.", "=ΚΑΛΌΣ l´ﬁn\x1b", ""]
    keys = _match_keys(tf.constant(texts)).numpy()
    assert [key.decode() for key in keys] == list(map(match_key, texts))
