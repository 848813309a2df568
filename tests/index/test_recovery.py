"""Kills, full disks, rival writers and damage."""

import errno
import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.fakes import WordModel
from tests.index.test_vectors import TEXTS, posix, right
from tf_nli.errors import UserError
from tf_nli.index import store as index_store
from tf_nli.index import vectors as index
from tf_nli.index.format import KEYS_FILE, VECTORS_FILE, Header
from tf_nli.index.vectors import Index, clear, describe

FEW = TEXTS[:4]
PRELUDE = """
import sys
from tests.fakes import WordModel
from tf_nli.index import vectors as index
from tf_nli.index import store as index_store
index.BLOCK, index.COMMIT_SECONDS = 10, 0
texts = [f"camera {i} piano {i * i}" for i in range(1000)]
def add(texts):
    vectors = index.Index(WordModel(), sys.argv[1]).add(texts)
    assert (vectors[:] == WordModel().encode(texts)).all()
"""


def start(code, folder):
    return subprocess.Popen(
        [sys.executable, "-c", PRELUDE + code, str(folder)],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def added(folder, texts):
    """How many of `texts` a fresh run encodes, having checked all their vectors."""
    vectors = Index(WordModel(), folder).add(texts)
    assert right(vectors, texts)
    return vectors.encoded


class Interrupted(WordModel):
    """Runs `action` just before its second batch."""

    def __init__(self, action):
        super().__init__()
        self.action, self.calls = action, 0

    def encode(self, texts):
        self.calls += 1
        if self.calls == 2:
            self.action()
        return super().encode(texts)


@pytest.fixture(autouse=True)
def commits_of_ten(monkeypatch):
    monkeypatch.setattr(index, "BLOCK", 10)
    monkeypatch.setattr(index, "COMMIT_SECONDS", 0)


# The first write is the empty header. Each commit then writes vectors, entries and the header.
@pytest.mark.parametrize(("write", "kept"), [(1, 0), (2, 0), (8, 20), (9, 20), (10, 20)])
def test_a_killed_run_is_resumed(tmp_path, caplog, write, kept):
    code = f"""
real, calls = index_store._write, []
def stalling(file, offset, data):
    calls.append(offset)
    if len(calls) == {write}:
        real(file, offset, data[: len(data) // 2 + 3] if len(data) > 32 else b"")
        print("stalled", flush=True)
        input()
    real(file, offset, data)
index_store._write = stalling
add(texts[:50])
"""
    with start(code, tmp_path) as process:
        assert process.stdout.readline() == "stalled\n"
        process.kill()  # In mid-write, holding the lock.
    assert added(tmp_path, TEXTS[:50]) == 50 - kept
    assert added(tmp_path, TEXTS[:50]) == 0
    assert not caplog.records


def test_two_processes_write_at_once(tmp_path):
    ready = "print(flush=True); input(); "
    writers = [start(ready + f"add(texts[{part}])", tmp_path) for part in (":700", "300:")]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        print(file=writer.stdin, flush=True)
    assert [(w.communicate()[0], w.returncode) for w in writers] == [("", 0), ("", 0)]
    assert describe(tmp_path)[0].vectors == 1000
    assert added(tmp_path, TEXTS) == 0


def test_a_writer_skips_what_another_has_done_meanwhile(tmp_path):
    model = Interrupted(lambda: added(tmp_path, TEXTS[:100]))
    vectors = Index(model, tmp_path).add(TEXTS[:100])
    assert right(vectors, TEXTS[:100])
    assert (vectors.encoded, describe(tmp_path)[0].vectors) == (20, 100)


def test_a_writer_survives_being_cleared(tmp_path):
    def replace():
        clear(tmp_path)
        added(tmp_path, TEXTS[500:550])

    added(tmp_path, TEXTS[:10])
    assert right(Index(Interrupted(replace), tmp_path).add(TEXTS[:50]), TEXTS[:50])


@posix
def test_an_index_that_is_cleared_for_ever_is_given_up(tmp_path):
    model = WordModel()
    model.encode = lambda texts: (clear(tmp_path), WordModel().encode(texts))[1]
    with pytest.raises(UserError, match="keeps losing"):
        Index(model, tmp_path).add(TEXTS[:30])


def test_a_lock_that_is_never_released_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(index_store, "LOCK_SECONDS", 0)
    with (
        index_store.locked(tmp_path / WordModel.fingerprint),
        pytest.raises(UserError, match="Another process"),
    ):
        added(tmp_path, FEW)


@pytest.mark.parametrize("failing", [8, 9, 10])
def test_a_full_disk_keeps_what_was_done(tmp_path, monkeypatch, caplog, failing):
    real, calls = index_store._write, itertools.count(1)

    def filling(file, offset, data):
        if next(calls) >= failing:
            real(file, offset, data[:100] if offset else b"")
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        real(file, offset, data)

    with monkeypatch.context() as patch:
        patch.setattr(index_store, "_write", filling)
        with pytest.raises(UserError, match="disk is full"):
            added(tmp_path, TEXTS[:50])
    assert added(tmp_path, TEXTS[:50]) == 30
    assert not caplog.records


@posix
def test_a_write_that_the_system_cuts_short_keeps_what_was_done(tmp_path):
    code = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (25000, 25000)); add(texts)"
    assert "UserError: The disk is full" in start(code, tmp_path).communicate()[0]
    assert describe(tmp_path)[0].bytes == 32 + 20 * (32 + 1024)
    assert added(tmp_path, TEXTS) == 980


def damaged(folder, name, change):
    added(folder, FEW)
    path = folder / WordModel.fingerprint / name
    path.write_bytes(change(path.read_bytes()))


def flip(offset):
    return lambda data: data[:offset] + bytes([data[offset] ^ 2]) + data[offset + 1 :]


@pytest.mark.parametrize(
    ("name", "change", "lost"),
    [
        *[(KEYS_FILE, flip(offset), 0) for offset in range(0, 32, 4)],
        *[(KEYS_FILE, flip(offset), 1) for offset in range(64, 96, 4)],
        *[(VECTORS_FILE, flip(offset), 1) for offset in (0, 2000, 4095)],
        (KEYS_FILE, lambda data: data[:-32], 1),
        (KEYS_FILE, lambda data: data[:-33], 2),
        (KEYS_FILE, lambda data: data[:5], 4),
        (KEYS_FILE, lambda data: b"", 4),
        (KEYS_FILE, lambda data: bytes(len(data)), 4),
        (VECTORS_FILE, lambda data: data[:-1], 1),
        (VECTORS_FILE, lambda data: b"", 4),
        (VECTORS_FILE, lambda data: bytes(len(data)), 4),
        (VECTORS_FILE, lambda data: data[1024:] + data[:1024], 4),
    ],
)
def test_damage_is_reported_once_and_repaired(tmp_path, caplog, name, change, lost):
    damaged(tmp_path, name, change)
    assert describe(tmp_path)[0].vectors <= 4
    assert added(tmp_path, FEW) == lost
    assert "was damaged" in caplog.text
    caplog.clear()
    assert added(tmp_path, FEW) == 0
    assert not caplog.records
    assert describe(tmp_path)[0].vectors == 4


@pytest.mark.parametrize("name", [KEYS_FILE, VECTORS_FILE])
def test_a_deleted_file_is_reported_and_rebuilt(tmp_path, caplog, name):
    added(tmp_path, FEW)
    (tmp_path / WordModel.fingerprint / name).unlink()
    assert added(tmp_path, FEW) == 4
    assert "was damaged" in caplog.text


def test_a_repair_leaves_open_vectors_as_they_were(tmp_path):
    vectors = Index(WordModel(), tmp_path).add(FEW)
    damaged(tmp_path, KEYS_FILE, lambda data: data[:32])
    assert added(tmp_path, TEXTS[500:510]) == 10
    assert right(vectors, FEW)


@posix
def test_vectors_rewritten_during_a_run_are_checked_again(tmp_path):
    def overwrite():
        path = tmp_path / WordModel.fingerprint / VECTORS_FILE
        path.write_bytes(b"")
        added(tmp_path, TEXTS[500:550])

    added(tmp_path, FEW)
    assert right(Index(Interrupted(overwrite), tmp_path).add(TEXTS[:44]), TEXTS[:44])


def test_a_newer_format_is_refused_and_left_alone(tmp_path):
    newer = Header(256, 4, version=2).pack() + b"something else"
    damaged(tmp_path, KEYS_FILE, lambda data: newer)
    with pytest.raises(UserError, match=r"format version 2.*Upgrade"):
        added(tmp_path, FEW)
    assert describe(tmp_path)[0].vectors is None
    assert (tmp_path / WordModel.fingerprint / KEYS_FILE).read_bytes() == newer
