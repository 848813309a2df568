import json
from dataclasses import replace

import pytest

import tf_nli
from tests.checkpoints import toy_pairs
from tf_nli.training.checkpoint import CHECKPOINT, Checkpoint, Progress
from tf_nli.training.defaults import head_options, with_rates
from tf_nli.training.run import train
from tf_nli.training.settings import Settings, resolved
from tf_nli.training.setup import Run


@pytest.mark.parametrize(
    ("given", "kind", "rates"),
    [
        ({}, "dense", (3e-3, 3e-3)),
        ({}, "conv", (1e-3, 1e-3)),
        ({"fine_tune": 4}, "dense", (1e-4, 1e-3)),
        ({"encoder": "bilstm-max"}, "dense", (2e-3, 2e-3)),
        ({}, "bilinear", (1e-4, 1e-4)),
        ({"encoder": "bilstm-max", "defaults": "thesis"}, "dense", (1e-4, 1e-4)),
        ({"fine_tune": 4, "learning_rate": 3e-5}, "dense", (3e-5, 3e-5)),
        ({"fine_tune": 4, "head_learning_rate": 5e-3}, "dense", (1e-4, 5e-3)),
    ],
)
def test_the_rates_suit_the_run(given, kind, rates):
    chosen = with_rates(resolved(Settings(**given)), kind)
    assert (chosen.rate, chosen.head_learning_rate or chosen.rate) == rates


@pytest.mark.parametrize(("head", "rate"), [(None, 1e-4), ("dense", 1e-4), ("conv", 1e-3)])
def test_a_saved_head_goes_slowly_even_if_it_is_named(head, rate, tiny_checkpoint, tmp_path):
    train(toy_pairs(), tmp_path / "first", Settings(encoder=str(tiny_checkpoint), epochs=1))
    given = resolved(Settings(model=str(tmp_path / "first"), head=head, fine_tune=1))
    chosen = Run(given, tmp_path / "second").settings
    assert (chosen.head_learning_rate or chosen.rate) == rate


def test_options_that_are_given_stand():
    assert head_options(Settings(head_options={"gamma": 2}), "svm") == {"gamma": 2}
    assert head_options(Settings(), "nystroem") == {"gamma": "scale"}
    assert head_options(Settings(defaults="thesis"), "dense") == {}


def test_a_small_file_is_learned_with_no_flag(tiny_checkpoint, tmp_path):
    pairs, right = toy_pairs(), {}
    for name in ("auto", "thesis"):
        train(pairs, tmp_path / name, Settings(encoder=str(tiny_checkpoint), defaults=name))
        said = tf_nli.load(tmp_path / name).predict(pairs.premises, pairs.hypotheses).argmax(1)
        right[name] = (said == pairs.labels).mean()
    assert json.loads((tmp_path / "auto/model.json").read_text())["head"]["options"]["standardize"]
    assert right["auto"] > right["thesis"]


@pytest.mark.parametrize("stored", [{}, {"defaults": "thesis"}, {"defaults": "auto"}])
def test_a_resumed_run_keeps_the_defaults_that_it_began_with(stored, tiny_checkpoint, tmp_path):
    Checkpoint(tmp_path / CHECKPOINT, stored).write(Progress(), [], [])
    run = Run(replace(Settings(), encoder=str(tiny_checkpoint)), tmp_path)
    assert run.settings.defaults == stored.get("defaults", "thesis")
