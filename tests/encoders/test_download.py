import huggingface_hub
import pytest

from tf_nli import UserError
from tf_nli.encoders import Source, download, load_encoder


@pytest.fixture(autouse=True)
def _empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path / "cache"))


def offline(*args, **kwargs):
    raise huggingface_hub.errors.LocalEntryNotFoundError("no route")


def test_one_download_and_one_checksum_serve_every_later_run(monkeypatch, tiny_checkpoint):
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *a, **k: tiny_checkpoint)
    pinned = load_encoder(Source("sentence-bert", "some/model")).source
    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    monkeypatch.setattr(download, "sha256", offline)
    assert pinned.sha256
    assert load_encoder(pinned).source == pinned


def test_no_network_on_the_first_run(monkeypatch):
    monkeypatch.setattr(huggingface_hub, "snapshot_download", offline)
    with pytest.raises(UserError, match=r"cannot download .* some/model .* needs a network"):
        download.fetch("some/model")


def test_other_weights_than_the_pinned_ones_are_refused(monkeypatch, tiny_checkpoint):
    monkeypatch.setattr(huggingface_hub, "snapshot_download", lambda *a, **k: tiny_checkpoint)
    with pytest.raises(UserError, match=r"checksum differs.*download it again"):
        load_encoder(Source("sentence-bert", "some/model", sha256="0" * 64))


def test_a_changed_file_is_checked_again(tmp_path):
    path = tmp_path / "weights"
    path.write_bytes(b"one")
    first = download.checksum(path)
    path.write_bytes(b"other")
    assert download.checksum(path) != first
