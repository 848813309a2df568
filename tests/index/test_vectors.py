import os
import stat
from pathlib import Path

import numpy as np
import pytest

from tests.fakes import WordModel
from tf_nli.errors import UserError
from tf_nli.index import format as index_format
from tf_nli.index import vectors as index
from tf_nli.index.vectors import Index, clear, describe

TEXTS = [f"camera {i} piano {i * i}" for i in range(1000)]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files")


def right(vectors, texts):
    return np.array_equal(vectors[:], WordModel().encode(texts))


def test_each_distinct_text_is_encoded_once_ever(tmp_path):
    model = WordModel()
    texts = ["bello", "brutto", "bello", "", "\ud800"]
    first = Index(model, tmp_path).add(texts)
    second = Index(model, tmp_path).add(["caro", "brutto"])
    assert sorted(model.encoded) == sorted({*texts, "caro"})
    assert (len(first), first.encoded, second.encoded) == (5, 4, 1)
    assert right(first, texts)
    assert right(second, ["caro", "brutto"])


def test_rows_are_read_by_slice_or_by_number_as_copies(tmp_path):
    vectors = Index(WordModel(), tmp_path).add(TEXTS)
    expected = WordModel().encode(TEXTS)
    for rows in (slice(5, 900, 7), np.array([999, 0, 0, -2]), slice(0, 0)):
        np.testing.assert_array_equal(vectors[rows], expected[rows], strict=True)
    vectors[:][:] = 7
    assert right(vectors, TEXTS)


def test_no_texts_give_no_vectors(tmp_path):
    assert Index(WordModel(), tmp_path).add([])[:].shape == (0, 256)


def test_a_bare_string_is_refused(tmp_path):
    with pytest.raises(TypeError, match="one string"):
        Index(WordModel(), tmp_path).add("bello")


def test_keys_that_end_in_a_zero_byte_are_found_again(tmp_path):
    texts = [t for t, key in zip(TEXTS, index_format.keys_of(TEXTS), strict=True) if len(key) < 16]
    assert Index(WordModel(), tmp_path).add(texts).encoded == len(texts) > 0
    assert Index(WordModel(), tmp_path).add(TEXTS).encoded == len(TEXTS) - len(texts)


def test_the_model_gets_hundreds_of_texts_of_similar_length(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "COMMIT_SECONDS", 0)
    model, calls = WordModel(), []
    model.encode = lambda texts: calls.append(list(map(len, texts))) or WordModel().encode(texts)
    Index(model, tmp_path).add(["a" * (1 + i * 7 % 1000) for i in range(1000)])
    assert len(calls) == 3
    assert all(len(call) >= 300 and max(call) - min(call) < len(call) for call in calls)


def test_fingerprints_are_never_mixed(tmp_path):
    other = WordModel()
    other.fingerprint = other.fingerprint[:-1] + "0"
    Index(WordModel(), tmp_path).add(TEXTS[:3])
    assert Index(other, tmp_path).add(TEXTS[:2]).encoded == 2
    counts = {usage.fingerprint: usage.vectors for usage in describe(tmp_path)}
    assert counts == {WordModel.fingerprint: 3, other.fingerprint: 2}


def test_another_width_under_the_same_fingerprint_is_refused(tmp_path):
    Index(WordModel(), tmp_path).add(["bello"])
    other = WordModel()
    other.dimension = 128
    with pytest.raises(UserError, match="256 numbers"):
        Index(other, tmp_path).add(["bello"])


@pytest.mark.parametrize("output", [np.full((1, 256), np.nan), np.zeros((2, 256))])
def test_a_models_bad_output_is_not_stored(tmp_path, output):
    model = WordModel()
    model.encode = lambda texts: output
    with pytest.raises(ValueError, match="The model gave"):
        Index(model, tmp_path).add(["bello"])
    assert describe(tmp_path)[0].vectors == 0


def test_the_default_folder_is_in_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path / "cache"))
    assert (describe(), clear(), list(tmp_path.iterdir())) == ([], 0, [])
    Index(WordModel()).add(["bello"])
    assert describe()[0].folder.parent == tmp_path / "cache" / "index"


def test_many_additions_make_no_more_files_and_store_no_text(tmp_path):
    for text in TEXTS[:20]:
        Index(WordModel(), tmp_path).add([text])
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) <= 3
    assert not any(b"camera" in path.read_bytes() for path in files)


@posix
def test_files_are_private(tmp_path):
    previous = os.umask(0)
    try:
        Index(WordModel(), tmp_path / "index").add(["bello"])
    finally:
        os.umask(previous)
    modes = {(path.is_dir(), stat.S_IMODE(path.stat().st_mode)) for path in tmp_path.rglob("*")}
    assert modes == {(True, 0o700), (False, 0o600)}


def test_an_unusable_folder_is_noticed_before_encoding(tmp_path):
    (tmp_path / "file").write_text("mine")
    model = WordModel()
    with pytest.raises(UserError, match="Cannot use the index"):
        Index(model, tmp_path / "file").add(["bello"])
    assert model.encoded == []


def test_clear_frees_what_describe_shows(tmp_path):
    Index(WordModel(), tmp_path).add(TEXTS)
    [usage] = describe(tmp_path)
    assert (usage.vectors, usage.bytes) == (1000, 32 + 1000 * (32 + 256 * 4))
    assert clear(tmp_path) == usage.bytes
    assert list(tmp_path.iterdir()) == []


def test_clear_leaves_other_files(tmp_path):
    Index(WordModel(), tmp_path).add(["bello"])
    (tmp_path / "abcdef").mkdir()
    mine = {tmp_path / part / "keys.csv" for part in ("", "abcdef", WordModel.fingerprint)}
    for path in mine:
        path.write_text("mine")
    clear(tmp_path)
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == mine
    assert describe(tmp_path) == []


@posix
def test_clear_follows_no_link(tmp_path):
    Index(WordModel(), tmp_path / "kept").add(["bello"])
    (tmp_path / "link").symlink_to(tmp_path / "kept" / WordModel.fingerprint)
    assert clear(tmp_path) == 0
    assert describe(tmp_path / "kept")[0].vectors == 1


def test_an_index_that_windows_will_not_delete_stays_whole(tmp_path, monkeypatch, caplog):
    def refuse(path, missing_ok=False):
        raise PermissionError

    Index(WordModel(), tmp_path).add(["bello"])
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", refuse)
        assert clear(tmp_path) == 0
    assert "in use" in caplog.text
    assert Index(WordModel(), tmp_path).add(["bello"]).encoded == 0


def test_open_vectors_outlive_writing_and_clearing(tmp_path):
    vectors = Index(WordModel(), tmp_path).add(TEXTS[:10])
    Index(WordModel(), tmp_path).add(TEXTS)
    clear(tmp_path)
    Index(WordModel(), tmp_path).add(TEXTS[500:])
    assert right(vectors, TEXTS[:10])
