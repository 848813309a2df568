"""Training without labels: the objectives, their mix with NLI, resuming and the refusals."""

import json
import subprocess
import sys

import numpy as np
import pytest
from scipy.special import log_softmax

import tf_nli
from tests.checkpoints import BAD, GOOD, SENTENCES, THINGS, toy_pairs, write_pairs
from tf_nli.backend import tf
from tf_nli.cli import main
from tf_nli.errors import UserError
from tf_nli.pretraining import softmax
from tf_nli.pretraining.documents import as_documents, has_neighbours, hold_out, read_documents
from tf_nli.pretraining.masking import mask
from tf_nli.pretraining.run import pretrain
from tf_nli.pretraining.text import Text
from tf_nli.tables import ReadOptions
from tf_nli.training.settings import Settings
from tf_nli.training.setup import starting_model
from tf_nli.training.step import Step

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")


def review(rng):
    """Three sentences on one thing, so that a sentence tells something of its neighbours."""
    thing = rng.choice(THINGS).capitalize()
    return " ".join(f"{thing} è {word}." for word in rng.permutation(GOOD + BAD)[:3])


REVIEWS = [review(np.random.default_rng(seed)) for seed in range(150)]
DOCUMENTS = as_documents(REVIEWS)
BOW = {"vocabulary": 40, "width": 16}


def about(folder):
    return json.loads((folder / "model.json").read_text())["about"]


def gain(folder, objective):
    loss = about(folder)["held_out_loss"][objective]
    return loss["before"] - loss["after"]


@pytest.fixture
def reviews(tmp_path):
    path = tmp_path / "reviews.csv"
    path.write_text("stars,review\n" + "".join(f"5,{text}\n" for text in REVIEWS), "utf-8")
    return str(path)


def test_quick_thoughts_without_pairs_saves_a_cosine_model_and_says_so(reviews, tmp_path, capsys):
    flags = "--objective quick-thoughts --encoder bow --encoder-option vocabulary=40 --patience 2"
    out = tmp_path / "model"
    command = ["train", "--text", reviews, "--learning-rate", "0.02", "-o", str(out)]
    assert not main([*command, *flags.split()])
    assert gain(out, "quick-thoughts") > 0.2
    best = max(score for _, score in about(out)["validations"])
    assert about(out)["held_out_loss"]["quick-thoughts"]["after"] == pytest.approx(-best)
    said = capsys.readouterr().err
    assert "before, " in said
    assert "its head is the plain cosine with unfitted thresholds" in said
    model = tf_nli.load(out)
    assert model.thresholds == (-0.25, 0.25)
    same, other = model.predict("La cena è bella.", ["La cena è brutta.", "La sala è bella."])[:, 0]
    assert same > other
    assert not main(["query", reviews, "-q", "La cena è bella", "-q", "Caro", "--model", str(out)])
    assert capsys.readouterr().err.count("was trained without pairs") == 1


def test_skip_thought_reads_the_neighbours_subject_from_the_vector(tmp_path):
    settings = Settings("bow", BOW, learning_rate=0.02, epochs=12, batch_size=32)
    pretrain(DOCUMENTS, {"skip-thought": 1}, tmp_path, settings)
    # Of a sentence's six tokens, a decoder alone must guess two, each from six words.
    assert about(tmp_path)["held_out_loss"]["skip-thought"]["after"] < 0.75 * 2 * np.log(6) / 6


def test_the_language_model_learns_all_but_what_it_cannot_see(tmp_path):
    options = {"vocabulary": 40, "units": 16, "layers": 1, "filters": 4}
    settings = Settings("elmo", options, learning_rate=0.03, epochs=40)
    pretrain(DOCUMENTS, {"language-model": 1}, tmp_path, settings)
    assert gain(tmp_path, "language-model") > 1
    assert about(tmp_path)["held_out_loss"]["language-model"]["after"] > 0.9 * 2 * np.log(6) / 6


def test_masking_adapts_a_saved_checkpoint_and_keeps_its_head(tiny_model, tmp_path, caplog):
    settings = Settings(model=str(tiny_model), learning_rate=0.01, epochs=60)
    pretrain(DOCUMENTS, {"masked-lm": 1}, tmp_path, settings)
    assert gain(tmp_path, "masked-lm") > 0.3
    assert about(tmp_path)["head"].startswith("the one that it started with")
    for name, weight in np.load(tiny_model / "head.npz").items():
        np.testing.assert_array_equal(np.load(tmp_path / "head.npz")[name], weight)
    assert "block_0/query/kernel" in np.load(tmp_path / "encoder.npz")
    caplog.clear()
    model = tf_nli.load(tmp_path)
    vectors = model.encode(SENTENCES[:2])
    tf_nli.load(tiny_model).compare(vectors, vectors)
    assert "without pairs" not in caplog.text
    model.compare(vectors, vectors)
    assert "without pairs, so its head is the one that it started with" in caplog.text


def test_objectives_mix_with_nli_by_their_weights(reviews, tmp_path):
    pairs, out = toy_pairs(), tmp_path / "model"
    data = str(write_pairs(tmp_path / "pairs.tsv", pairs))
    flags = (
        "--objective quick-thoughts=0.5,masked-lm --objective nli=2 --encoder hconvnet --epochs 50 "
        "--encoder-option units=16 --encoder-option layers=1 --encoder-option vocabulary=40 "
        "--head-option units=32 --head-option features=abs_d,p --learning-rate 0.01"
    )
    assert not main(["train", data, "--text", reviews, "-o", str(out), *flags.split()])
    guesses = tf_nli.load(out).predict(pairs.premises, pairs.hypotheses).argmax(1)
    assert np.mean(guesses == pairs.labels) > 0.9
    assert min(gain(out, "quick-thoughts"), gain(out, "masked-lm")) > 0.1
    events = tf.compat.v1.train.summary_iterator(str(next((out / "logs").iterdir())))
    last = {value.tag: value.simple_value for event in events for value in event.summary.value}
    total = 0.5 * last["loss/quick-thoughts"] + last["loss/masked-lm"] + 2 * last["loss/nli"]
    assert last["loss"] == pytest.approx(total, rel=1e-4)


def test_a_broken_run_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(softmax, "SAMPLE", 8)  # So that the samples must repeat too.
    options = BOW | {"units": 8, "layers": 1}
    settings = Settings("hconvnet", options, epochs=3, batch_size=8, checkpoint_seconds=0)
    weights, whole, broken = {"masked-lm": 1}, tmp_path / "whole", tmp_path / "broken"
    pretrain(DOCUMENTS, weights, whole, settings)
    calls, call = [], Step.__call__

    def counted(*arguments):
        calls.append(None)
        if len(calls) == 8:
            raise KeyboardInterrupt
        return call(*arguments)

    monkeypatch.setattr(Step, "__call__", counted)
    with pytest.raises(KeyboardInterrupt):
        pretrain(DOCUMENTS, weights, broken, settings)
    with pytest.raises(UserError, match=r"a run with other .*objectives"):
        pretrain(DOCUMENTS, {"masked-lm": 2}, broken, settings)
    pretrain(DOCUMENTS, weights, broken, settings)
    assert len(calls) == about(whole)["step"] + 1
    assert about(broken)["held_out_loss"] == about(whole)["held_out_loss"]
    for name, weight in np.load(whole / "encoder.npz").items():
        np.testing.assert_array_equal(np.load(broken / "encoder.npz")[name], weight)


def test_masking_has_berts_proportions():
    rng = np.random.default_rng(0)
    ids = np.pad(rng.integers(3, 1000, (5000, 20)), [(0, 0), (1, 3)]).astype(np.int32)
    ids[:, -3:] = 1, -1, -1
    changed, targets = mask(ids, 2, (0, 1), np.arange(1000, 2000), rng)
    chosen = targets >= 0
    assert chosen.sum() == chosen[:, 1:-3].sum() == 15_000
    assert (targets[chosen] == ids[chosen]).all()
    assert (changed[~chosen] == ids[~chosen]).all()
    fates = [(fate & chosen).sum() for fate in (changed == 2, changed >= 1000, changed == ids)]
    np.testing.assert_allclose(np.divide(fates, 15_000), [0.8, 0.1, 0.1], atol=0.01)
    assert mask(np.array([[0, 7, 1]]), 2, (0, 1), ids[0], rng)[1].tolist() == [[-1, 7, -1]]


def test_the_softmax_has_only_the_texts_tokens_and_its_sample_is_unbiased(monkeypatch):
    monkeypatch.setattr(softmax, "SAMPLE", 10)
    runner = starting_model(Settings("bow", {"vocabulary": 250_000, "width": 4}))[0]
    runner.adapt(SENTENCES)
    text, rng = Text([tuple(SENTENCES)], runner.encoder.tokenizer), np.random.default_rng(0)
    words = softmax.Vocabulary(runner.encoder, text, text)
    assert len(words.ids) == 16  # Six things, six verdicts, "la", "è" and the two ends.
    assert softmax.chances(words.counts, 10).sum() == pytest.approx(10)
    layer, states = softmax.Softmax(words, 3), rng.normal(size=(1, 6, 3)).astype(np.float32)
    kernel, bias = layer.variables
    kernel.assign(rng.normal(size=(3, 4)) / 2)
    logits = states[0] @ kernel.numpy() @ words.vectors(np.arange(16)).numpy().T + bias.numpy()
    ids = text.rows[0][None]
    expected = -log_softmax(logits, 1)[range(6), np.searchsorted(words.ids, ids[0])]
    np.testing.assert_allclose(layer.losses(states, ids, words.sample(rng, True)), expected, 1e-5)
    sampled = [layer.losses(states, ids, words.sample(rng)) for _ in range(150)]
    np.testing.assert_allclose(np.exp(sampled).mean(0), np.exp(expected), rtol=0.05)


def test_rows_are_documents_and_are_held_out_whole(tmp_path):
    path = tmp_path / "rows.csv"
    path.write_text("title,body\nGood,It works. It is cheap.\n,\nBad,\nBad,\n")
    documents = read_documents([path], ReadOptions(), ["title", "body"])
    assert documents == [("Good", "It works.", "It is cheap."), ("Bad",)]
    assert Text(documents, None).links.tolist() == [[0, 1], [1, 2]]
    book = as_documents([" ".join(f"Line {n} is here." for n in range(120))])
    training, held = hold_out([*book, *((f"Alone {n}",) for n in range(100))], seed=0)
    assert not set(training) & set(held)
    assert (len(training), len(held), sum(map(has_neighbours, held))) == (92, 11, 1)


REFUSALS = {
    "--objective language-model": "encoder minilm cannot be trained by language-model",
    "--objective masked-lm --encoder elmo": "has no mask token",
    "--objective masked-lm --encoder dan": "without its context",
    "--objective quick-thoughts --encoder tfidf": "has no weights to train",
    "--objective skip-thought --encoder tfh": "hides its tokens",
    "--objective quick-thoughts": "fewer than two rows have any",
    "--objective masked-lm --sample 1": "too few distinct rows",
    "--objective masked-lm --xla": "without --xla",
    "--objective masked-lm --head dense": "--head is for labelled pairs",
    "--objective masked-lm,nli=2": "nli is for labelled pairs",
    "--objective masked-lm=nan": "must be above 0",
    "--objective masked-lm=much": "must be a number",
    "--objective masked-lm,masked-lm": "named twice",
    "--objective bert": "there is no objective 'bert'",
    "": "say what to learn",
}


def test_mistakes_are_refused_before_tensorflow_loads(tmp_path):
    (tmp_path / "lines.txt").write_text("\n".join(SENTENCES), "utf-8")
    script = (
        "import sys; from tf_nli.cli import main\n"
        "command = ['train', '--text', sys.argv[1] + '/lines.txt', '-o', sys.argv[1] + '/out']\n"
        "assert all(main(command + flags.split()) == 2 for flags in sys.argv[2:])\n"
        "assert 'tensorflow' not in sys.modules"
    )
    command = [sys.executable, "-c", script, str(tmp_path), *REFUSALS]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    errors = [line for line in done.stderr.splitlines() if line.startswith("tf-nli: ")]
    for error, expected in zip(errors, REFUSALS.values(), strict=True):
        assert expected in error
    assert not (tmp_path / "out").exists()
