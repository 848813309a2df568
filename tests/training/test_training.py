import json
from dataclasses import replace

import numpy as np
import pytest

import tf_nli
from tests.checkpoints import toy_pairs, write_pairs
from tf_nli.backend import keras, tf
from tf_nli.cli import main
from tf_nli.encoders import find_source, load_encoder
from tf_nli.encoders.runner import Runner
from tf_nli.heads import HEADS
from tf_nli.training import fit
from tf_nli.training.feed import text_feed
from tf_nli.training.optimizer import FusedAdam
from tf_nli.training.order import Order
from tf_nli.training.run import train
from tf_nli.training.settings import Settings
from tf_nli.training.step import Step

PAIRS = toy_pairs()


@pytest.fixture
def base(tiny_checkpoint):
    return Settings(
        encoder=str(tiny_checkpoint), head_options={"units": [16]}, epochs=2, learning_rate=1e-2
    )


@pytest.fixture
def data(tmp_path):
    return str(write_pairs(tmp_path / "pairs.tsv", PAIRS))


def about(folder):
    return json.loads((folder / "model.json").read_text())["about"]


def logged(folder, tag):
    records = tf.data.TFRecordDataset([str(path) for path in (folder / "logs").iterdir()])
    events = [tf.compat.v1.Event.FromString(record.numpy()) for record in records]
    return [value.simple_value for e in events for value in e.summary.value if value.tag == tag]


def changed(folder):
    return dict(np.load(folder / "encoder.npz"))


@pytest.mark.parametrize("kind", [name for name in HEADS if HEADS[name].fit != "svm"])
def test_every_differentiable_head_trains_the_top_layer(kind, base, tmp_path):
    options = {"units": [16], "channels": [4, 1]} if "conv" in kind else {}
    settings = replace(base, head=kind, head_options=options, fine_tune=1, epochs=12)
    train(PAIRS, tmp_path, replace(settings, learning_rate=3e-3))
    losses = logged(tmp_path, "loss")
    assert losses[-1] < losses[0]
    assert {name.split("/")[0] for name in changed(tmp_path)} == {"block_1"}


def test_adapters_change_each_matrix_by_their_rank(base, tmp_path):
    train(PAIRS, tmp_path, replace(base, fine_tune="lora", lora_rank=2, epochs=12))
    losses = logged(tmp_path, "loss")
    assert losses[-1] < losses[0]
    pretrained = dict(load_encoder(find_source(base.encoder)).pretrained_weights())
    ranks = [np.linalg.matrix_rank(w - pretrained[n], 1e-5) for n, w in changed(tmp_path).items()]
    assert ranks == [2] * 12


@pytest.mark.parametrize("precision", ["mixed_bfloat16", "mixed_float16"])
def test_mixed_precision_learns_and_saves_float32(precision, base, tmp_path):
    train(PAIRS, tmp_path, replace(base, fine_tune=1, precision=precision, epochs=12))
    losses = logged(tmp_path, "loss")
    assert losses[-1] < losses[0]
    assert {array.dtype.name for array in changed(tmp_path).values()} == {"float32"}


def test_a_hub_encoder_is_fine_tuned_too(base, tmp_path):
    pytest.importorskip("tensorflow_text")
    tf_nli.export_hub(tmp_path / "hub", encoder=base.encoder)
    hub = replace(base, encoder=str(tmp_path / "hub"))
    for fine_tune in (1, "lora"):
        folder = tmp_path / str(fine_tune)
        train(PAIRS, folder, replace(hub, fine_tune=fine_tune))
        assert "block_1/expand/kernel" in changed(folder)
        assert ("block_0/expand/kernel" in changed(folder)) == (fine_tune == "lora")
    for refused in ({"xla": True}, {"devices": "tpu"}):
        with pytest.raises(tf_nli.UserError, match="takes strings, which XLA and TPUs cannot"):
            train(PAIRS, tmp_path / "no", replace(hub, fine_tune="all", **refused))


def test_a_frozen_encoder_sees_each_sentence_once(base, tmp_path, monkeypatch):
    seen, encode = [], Runner.encode
    monkeypatch.setattr(Runner, "encode", lambda self, ts: seen.extend(ts) or encode(self, ts))
    for run in "ab":
        train(PAIRS, tmp_path / run, base, PAIRS, index=tmp_path / "index")
    assert sorted(seen) == sorted({*PAIRS.premises, *PAIRS.hypotheses})


def test_a_batch_holds_each_sentence_once(base):
    feed = text_feed(load_encoder(find_source(base.encoder)), PAIRS, base)
    batch = feed.batch(0, 0, 1)
    assert len(np.unique(batch.sentences, axis=0)) == len(batch.sentences) < len(batch.labels)
    assert batch.weights.sum() == pytest.approx(1)


def test_an_epoch_has_every_pair_once_in_batches_of_like_length():
    lengths = np.random.default_rng(0).integers(3, 100, 400).repeat(3)
    order = Order(1200, 32, 0, [str(row // 3) for row in range(1200)], lengths)
    epochs = [[order(e * 38 + n) for n in range(38)] for e in range(2)]
    assert all(sorted(np.concatenate(epoch)) == list(range(1200)) for epoch in epochs)
    assert not np.array_equal(*map(np.concatenate, epochs))
    assert max(np.ptp(lengths[rows]) for rows in epochs[0]) < 10
    assert max(len(set(rows // 3)) for rows in epochs[0]) <= 12


def test_the_fused_optimizer_is_keras_s_adam():
    ends = []
    for optimizer in (FusedAdam([2.0], learning_rate=0.05), keras.optimizers.Adam(0.1)):
        weight = keras.Variable([1.0, -2.0])
        for _ in range(5):
            optimizer.apply([weight**3], [weight])
        ends.append(weight.numpy())
    np.testing.assert_allclose(*ends, rtol=1e-4)


def test_early_stopping_keeps_the_best_weights(base, tmp_path, monkeypatch):
    scores, kernels = iter([0.5, 0.7, 0.6, 0.7]), []

    def accuracy(model, *_):
        kernels.append(model.head.get_layer("classes").kernel.numpy().copy())
        return next(scores)

    monkeypatch.setattr(fit, "accuracy", accuracy)
    train(PAIRS, tmp_path, replace(base, epochs=50, patience=2, validate_every=3))
    assert about(tmp_path)["step"] == 12
    assert logged(tmp_path, "validation_accuracy") == pytest.approx([0.5, 0.7, 0.6, 0.7])
    np.testing.assert_array_equal(np.load(tmp_path / "head.npz")["classes/kernel"], kernels[1])


def test_a_spent_budget_ends_the_run_with_a_model(base, tmp_path):
    train(PAIRS, tmp_path, replace(base, epochs=1000, minutes=1e-9))
    assert about(tmp_path)["step"] == 1


def test_nan_stops_the_run_and_keeps_the_last_good_checkpoint(base, tmp_path, monkeypatch, caplog):
    settings, call, rates = replace(base, checkpoint_seconds=0), Step.__call__, iter([1e-3] * 3)
    with monkeypatch.context() as patch:
        patch.setattr(
            Step, "__call__", lambda s, b, _: call(s, b, tf.constant(next(rates, np.nan)))
        )
        with pytest.raises(tf_nli.UserError, match=r"not finite at step 5.*last good checkpoint"):
            train(PAIRS, tmp_path, settings)
    assert not (tmp_path / "model.json").exists()
    with pytest.raises(tf_nli.UserError, match="a run with other seed"):
        train(PAIRS, tmp_path, replace(settings, seed=1))
    with caplog.at_level("INFO", "tf_nli"):
        train(PAIRS, tmp_path, replace(settings, learning_rate=1e-3))
    assert "Resuming at step 3 of 10" in caplog.text


def test_going_on_from_a_saved_model(tiny_model, tmp_path):
    train(PAIRS, tmp_path, Settings(model=str(tiny_model), epochs=1, learning_rate=1e-5))
    before, after = (np.load(f / "head.npz")["classes/kernel"] for f in (tiny_model, tmp_path))
    assert 0 < abs(after - before).max() < 1e-3


def test_the_thesis_s_root_loss_run_is_one_command(base, data, tmp_path):
    flags = "--head dot --loss root --fine-tune all --histograms --epochs 1"
    out = tmp_path / "out"
    command = ["train", data, "--validation", data, "--encoder", base.encoder, "-o", str(out)]
    assert main([*command, *flags.split()]) == 0
    assert tf_nli.load(out).thresholds == (-0.25, 0.25)
    assert (out / "before.png").read_bytes() != (out / "after.png").read_bytes()


def test_flags_override_the_config_file(base, data, tmp_path):
    config = tmp_path / "run.yaml"
    config.write_text("epochs: 9\nlearning-rate: 1e-3\nhead_options: {units: [4, 4], dropout: 0.5}")
    flags = ["--config", str(config), "--epochs", "1", "--head-option", "dropout=0", "--no-decay"]
    assert main(["train", data, "--encoder", base.encoder, "-o", str(tmp_path / "m"), *flags]) == 0
    used = about(tmp_path / "m")["settings"]
    assert (used["epochs"], used["learning_rate"], used["decay"]) == (1, 1e-3, False)
    assert used["head_options"] == {"units": ["4", "4"], "dropout": "0"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--epochs 0", "epochs must be above 0"),
        ("--fine-tune some", "all or lora or a whole number"),
        ("--fine-tune 3", "top 3 layers"),
        ("--head svm --fine-tune all", "keep the encoder frozen"),
        ("--head-option units", "KEY=VALUE"),
        ("--model reviews", "left out when going on"),
        ("--devices workers", "needs TF_CONFIG"),
        ("--histograms", "--validation"),
    ],
)
def test_a_mistake_gets_one_line(flags, message, base, data, tmp_path, capsys):
    command = ["train", data, "--encoder", base.encoder, "-o", str(tmp_path / "m")]
    assert main([*command, *flags.split()]) == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
