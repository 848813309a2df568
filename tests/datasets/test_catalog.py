"""TFDS's own builders, fed small archives of invented pairs by a server on loopback."""

import functools
import http.server
import shutil
import sys
import threading
import zipfile
from types import ModuleType

import pytest

from tf_nli.datasets import load_pairs
from tf_nli.datasets.catalog import LANGUAGES, parse_name
from tf_nli.errors import UserError

LABELS = ("entailment", "neutral", "contradiction", "-")
COLUMNS = "gold_label b1 b2 p1 p2 sentence1 sentence2 promptID pairID genre"


def tsv(header, rows):
    return "".join("\t".join(row) + "\n" for row in [header.split(), *rows])


def english(split):
    rows = [
        [label, *"xxxx", f'"{split} {i}', f"so {label}", "1", str(i), f"genre{i}"]
        for i, label in enumerate(LABELS)
    ]
    return tsv(COLUMNS, rows)


def multilingual(split):
    rows = [
        [code, label, f"{split} {code} è", f"{code} {label}", str(i)]
        for code in LANGUAGES
        for i, label in enumerate(LABELS[:3])
    ]
    return tsv("language gold_label sentence1 sentence2 pairID", rows)


ARCHIVES = {
    "snli_1.0.zip": {f"snli_1.0/snli_1.0_{s}.txt": english(s) for s in ("train", "dev", "test")},
    "multinli_1.0.zip": {
        f"multinli_1.0/multinli_1.0_{s}.txt": english(s)
        for s in ("train", "dev_matched", "dev_mismatched")
    },
    "XNLI-1.0.zip": {f"XNLI-1.0/xnli.{s}.tsv": multilingual(s) for s in ("dev", "test")},
}


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The folder that stands in for every host that TFDS would download from."""
    tfds = pytest.importorskip("tensorflow_datasets")
    folder = tmp_path / "served"
    folder.mkdir()
    for name, files in ARCHIVES.items():
        with zipfile.ZipFile(folder / name, "w") as archive:
            for path, text in files.items():
                archive.writestr(path, text)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    server = http.server.HTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    fetch = tfds.download.DownloadManager.download_and_extract

    def from_loopback(manager, url):
        return fetch(manager, f"http://127.0.0.1:{server.server_port}/{url.rpartition('/')[2]}")

    monkeypatch.setattr(tfds.download.DownloadManager, "download_and_extract", from_loopback)
    monkeypatch.setattr(tfds.core.utils.gcs_utils, "_is_gcs_disabled", True)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


def test_snli_downloads_once_and_mixes_with_a_file(served, tmp_path, capsys):
    pairs = load_pairs("snli:test", data_dir=tmp_path / "tfds")
    assert (pairs.name, len(pairs), pairs.dropped) == ("snli:test", 3, 1)
    assert sorted(pairs.premises) == ['"test 0', '"test 1', '"test 2']
    assert pairs.hypotheses == [f"so {LABELS[label]}" for label in pairs.labels]
    assert capsys.readouterr().out == ""

    shutil.rmtree(served)
    (tmp_path / "own.csv").write_text("premise,hypothesis,label\nmine,too,neutral\n")
    mixed = load_pairs("snli", tmp_path / "own.csv", data_dir=tmp_path / "tfds")
    assert sorted(mixed.premises) == ['"train 0', '"train 1', '"train 2', "mine"]


def test_multi_nli_gets_its_genres_back_from_the_archive(served, tmp_path, caplog):
    pairs = load_pairs("multi_nli:validation_mismatched", data_dir=tmp_path / "tfds")
    assert pairs.premises == [f'"dev_mismatched {label}' for label in pairs.labels]
    assert (pairs.groups, pairs.dropped) == ([f"genre{label}" for label in pairs.labels], 1)

    shutil.rmtree(tmp_path / "tfds" / "downloads")
    pairs = load_pairs("multi_nli", split="validation", data_dir=tmp_path / "tfds")
    assert (pairs.name, len(pairs), pairs.groups) == ("multi_nli:validation_matched", 3, None)
    assert "no genres" in caplog.text


def test_xnli_gives_one_language_or_all(served, tmp_path):
    french = load_pairs("xnli:fr", split="validation", data_dir=tmp_path / "tfds")
    assert french.premises == ["dev fr è"] * 3
    assert french.hypotheses == [f"fr {LABELS[label]}" for label in french.labels]
    everything = load_pairs("xnli:test", data_dir=tmp_path / "tfds")
    assert len(everything) == 45
    assert everything.premises == [f"test {code} è" for code in everything.groups]


def test_a_failed_download_is_one_line_and_can_be_tried_again(served, tmp_path):
    (served / "snli_1.0.zip").rename(served / "away")
    with pytest.raises(UserError, match=r"could not fetch snli.*404.*own file") as caught:
        load_pairs("snli", data_dir=tmp_path / "tfds")
    assert "\n" not in str(caught.value)
    (served / "away").rename(served / "snli_1.0.zip")
    assert len(load_pairs("snli", data_dir=tmp_path / "tfds")) == 3


@pytest.mark.parametrize("module", [None, ModuleType("half_loaded")], ids=["absent", "broken"])
def test_without_tfds_the_remedy_is_named(monkeypatch, module):
    monkeypatch.setitem(sys.modules, "tensorflow_datasets", module)
    with pytest.raises(UserError, match="pip install"):
        load_pairs("snli")


@pytest.mark.parametrize(
    ("source", "meant"),
    [
        ("SNLI:dev", "snli:validation"),
        ("mnli:mismatched", "multi_nli:validation_mismatched"),
        ("xnli:fr:test", "xnli:test:fr"),
        ("C:\\data\\snli.csv", "None"),
    ],
)
def test_names(source, meant):
    assert str(parse_name(source, "train")) == meant


@pytest.mark.parametrize("source", ["xnli:fr", "xnli:it", "multi_nli:test", "snli:train:test"])
def test_a_split_or_language_that_does_not_exist(source):
    with pytest.raises(UserError, match=r"has no|cannot read"):
        parse_name(source, "train")
