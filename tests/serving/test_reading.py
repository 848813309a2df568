"""A model with clauses, shared words and a length exponent gives one answer by every route."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import tf_nli
from tests.checkpoints import SENTENCES
from tests.scoring.test_contains import CASES
from tests.serving.session import replies
from tests.serving.test_export import ODD, check, decoded, random_model, warmup
from tf_nli.backend import tf
from tf_nli.cli import main
from tf_nli.files import sha256
from tf_nli.models.manifest import read_manifest
from tf_nli.models.reading import NGRAMS
from tf_nli.models.storage import save_model
from tf_nli.serving.answer import _containing

RNG = np.random.default_rng(0)
S = SENTENCES
PASSAGES = [
    *S[:4],
    *(
        f"{a}{link}{b}"
        for a, b, link in zip(S, S[9:], [", ", " ma ", ",", " - "] * 3, strict=False)
    ),
    f"{S[3]}, {S[20]} però {S[11]}".upper(),
    "la piscina " * 12 + "piscina" * 15,
    "N/A",
]
REVIEWS = [
    *PASSAGES,
    *(". ".join(RNG.choice(PASSAGES, n, replace=False)) for n in (2, 2, 3, 3, 5, 8) * 2),
    " ",
]
HYPOTHESES = [S[0], S[9].upper(), "la cena, ma la sala"]
QUERIES = {
    "one": S[0],
    "three": S[7:10],
    "other": S[11],
    "word": {"contains": ["CENA", "pisc*"]},
    "both": {"all": [{"not": S[1]}, {"any": [S[0], S[20:22]]}, {"not": {"contains": "vista"}}]},
}
LABELS = {
    "one": {REVIEWS[4]: True, REVIEWS[5]: False, REVIEWS[22]: True},
    "word": {REVIEWS[6]: True},
    "both": {REVIEWS[6]: True, REVIEWS[7]: False, REVIEWS[23]: False, "N/A": False},
}


@pytest.fixture(scope="module")
def folder(tiny_checkpoint, tmp_path_factory):
    folder, plain = tmp_path_factory.mktemp("m"), random_model(tiny_checkpoint, "dense")._runtime
    save_model(plain.runner.encoder, plain.head, folder)
    letters = [ord(chr(n).lower()) if chr(n).isalnum() else 0 for n in range(256)]
    idf = np.r_[0, RNG.integers(16, 160, 4095)]
    np.savez(folder / NGRAMS, letters=np.uint16([*letters, 0]), idf=np.uint8(idf))
    manifest = read_manifest(folder)
    checksums = manifest.checksums | {NGRAMS: sha256(folder / NGRAMS)}
    reading = {"clauses": True, "overlap": 3.0, "length": 0.5}
    replace(manifest, checksums=checksums, reading=reading).write(folder)
    return folder


@pytest.fixture(scope="module")
def model(folder):
    return tf_nli.load(folder, precision="float32")


@pytest.fixture(scope="module")
def answers(model):
    return model.index(REVIEWS).query(QUERIES, labels=LABELS)


@pytest.fixture(scope="module")
def served(model, tmp_path_factory):
    version = model.export(tmp_path_factory.mktemp("served"), queries=QUERIES, labels=LABELS)
    typed = [text.replace(" è ", "  è<br>") for text in PASSAGES]
    asked = {("warmup", name): (name, inputs) for name, inputs in warmup(version)}
    asked |= {
        "pairs": ("serving_default", {"premise": typed, "hypothesis": PASSAGES[::-1]}),
        "query": ("query", {"text": typed, "hypothesis": HYPOTHESES}),
        "answer": ("answer", {"text": REVIEWS}),
    }
    for odd in ("none", "blank", "bytes"):
        texts = ODD[odd]
        asked[odd, "pairs"] = "serving_default", {"premise": texts, "hypothesis": texts}
        asked[odd, "query"] = "query", {"text": texts, "hypothesis": texts}
        asked[odd, "answer"] = "answer", {"text": texts}
    return dict(replies(str(version), asked))


def test_predict_agrees_with_query(model):
    asked = model.index(PASSAGES[:-2]).query(HYPOTHESES)
    for text in HYPOTHESES:
        expected = asked.probabilities(text)
        np.testing.assert_allclose(model.predict(PASSAGES[:-2], text), expected, atol=1e-4)


def test_the_general_signatures_agree_with_predict(model, served):
    check(served["pairs"], model.predict(PASSAGES, PASSAGES[::-1]))
    check(served["query"], np.stack([model.predict(PASSAGES, h) for h in HYPOTHESES], 1))


def test_answer_agrees_with_query(answers, served):
    reply, frame = served["answer"], answers.to_frame()
    expected = np.stack([answers.probabilities(name) for name in QUERIES], 1)
    expected[-1] = 0, 1, 0
    check(reply, expected)
    assert all(answers.labels(name).nunique() > 1 for name in QUERIES)
    assert set(answers.evidence("one")[4:16]) - set(PASSAGES), "some evidence is a clause"
    for names, texts in (("query", "evidence"), ("part", "part_evidence")):
        evidence = frame[[f"{name}:evidence" for name in decoded(reply[names])[0]]].fillna("")
        assert decoded(reply[texts]).tolist() == evidence.to_numpy().tolist()


def test_odd_requests_get_a_result(served):
    for key, reply in served.items():
        assert not isinstance(reply, str), (key, reply)
        if key[0] in ODD:
            assert len(reply["probabilities"]) == len(ODD[key[0]])
            assert np.isfinite(reply["probabilities"]).all()
            assert key[0] != "blank" or (reply["probabilities"] == [0, 1, 0]).all()


def test_the_graph_finds_words_as_query_does():
    for word, yes, no in CASES:
        assert _containing(tf.constant(yes + no), [word]).numpy().tolist() == [
            text in yes for text in yes + no
        ]


def test_beam_agrees_with_query(folder, answers, tmp_path):
    pytest.importorskip("apache_beam")
    pd.DataFrame({"text": REVIEWS}).to_parquet(tmp_path / "r.parquet")
    answers.save_queries(tmp_path / "q.yaml")
    answers.save_labels(tmp_path / "l.csv")
    flags = f"--model {folder} --queries {tmp_path}/q.yaml --labels {tmp_path}/l.csv"
    flags += f" --index {tmp_path}/index --shard-rows 9 --precision float32"
    expected = answers.to_frame()
    for output in (tmp_path / "encoded", tmp_path / "stored"):
        assert main(["beam", f"{tmp_path}/r.parquet", *flags.split(), "-o", str(output)]) == 0
        found = pd.read_parquet(output)
        assert list(found) == list(expected)
        for name, column in expected.items():
            if column.dtype == np.float32:
                np.testing.assert_allclose(found[name], column, atol=1e-4)
            else:
                assert found[name].dropna().to_dict() == column.dropna().to_dict()
