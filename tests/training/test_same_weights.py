"""However a run is interrupted, divided or compiled, it ends with the same weights."""

import json
import os
import signal
import socket
import subprocess
import sys

import numpy as np
import pytest

from tests.checkpoints import toy_pairs, write_pairs
from tf_nli.cli import main
from tf_nli.models.storage import load_model

TWO_DEVICES = """
from tf_nli.backend import tf
cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
from tf_nli.training.devices import connect
assert connect("local").count == 2
"""
KILLED_IN_STEP_8 = """
import itertools, os, signal
from tf_nli.training.step import Step
call, count = Step.__call__, itertools.count(1)
Step.__call__ = lambda *a: os.kill(os.getpid(), signal.SIGKILL) if next(count) == 8 else call(*a)
"""


@pytest.fixture(scope="module")
def command(tiny_checkpoint, tmp_path_factory):
    # 65 pairs in batches of 16: an epoch's last pair leaves one device with nothing to do.
    data = write_pairs(tmp_path_factory.mktemp("data") / "pairs.tsv", toy_pairs(65))
    # A large epsilon, or Adam would blow the rounding errors of zero gradients up to whole steps.
    flags = "--fine-tune all --epochs 2 --batch-size 16 --learning-rate 0.01 --epsilon 1e-3"
    flags += " --head-option units=8"
    return ["train", str(data), "--encoder", str(tiny_checkpoint), *flags.split()]


@pytest.fixture(scope="module")
def plain(command, tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    assert main([*command, "-o", str(folder)]) == 0
    return folder


def launch(arguments, first="", **environment):
    program = f"{first}\nimport sys\nfrom tf_nli.cli import main\nsys.exit(main(sys.argv[1:]))"
    return subprocess.Popen(
        [sys.executable, "-c", program, *arguments], env=os.environ | environment
    )


def statuses(*processes):
    try:
        return [process.wait(300) for process in processes]
    finally:
        for process in processes:
            process.kill()


def weights(folder):
    """Loaded, since the file leaves out a weight whose zero gradient happened not to move it."""
    assert len(np.load(folder / "encoder.npz")) > 3
    runner, head = load_model(folder)
    return [*runner.encoder.weights, *head.weights]


def assert_same(folder, expected, tolerance):
    for ours, theirs in zip(weights(folder), weights(expected), strict=True):
        np.testing.assert_allclose(ours.numpy(), theirs.numpy(), 0, tolerance, err_msg=ours.path)


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
def test_killed_in_the_middle_of_an_epoch(command, tmp_path, capsys):
    command = [*command, "--head-option", "dropout=0.3", "--checkpoint-seconds", "0", "-o"]
    broken, unbroken = tmp_path / "broken", tmp_path / "unbroken"
    assert main([*command, str(unbroken)]) == 0
    assert statuses(launch([*command, str(broken)], KILLED_IN_STEP_8)) == [-signal.SIGKILL]
    assert main([*command, str(broken)]) == 0
    assert "Resuming at step 7 of 10" in capsys.readouterr().err
    assert_same(broken, unbroken, 0)


def test_two_devices(command, plain, tmp_path):
    run = launch([*command, "--devices", "local", "-o", str(tmp_path)], TWO_DEVICES)
    assert statuses(run) == [0]
    assert_same(tmp_path, plain, 1e-5)


def test_two_workers(command, plain, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        cluster = {"worker": [f"127.0.0.1:{s.getsockname()[1]}" for s in (a, b)]}
    workers = [
        launch(
            [*command, "--devices", "workers", "--validation", command[1], "-o", str(tmp_path)],
            TF_CONFIG=json.dumps({"cluster": cluster, "task": {"type": "worker", "index": index}}),
        )
        for index in range(2)
    ]
    assert statuses(*workers) == [0, 0]
    assert_same(tmp_path, plain, 1e-5)


def test_compiled_at_one_shape(command, plain, tmp_path):
    assert main([*command, "--xla", "-o", str(tmp_path)]) == 0
    assert_same(tmp_path, plain, 1e-5)
