import json
import shutil
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import constants, errors

from tf_nli import UserError
from tf_nli.encoders import Source, download, load_encoder

NAME, COMMIT = "some/model", "c" * 40


class Hub:
    """Serves one checkpoint file by file, into a cache laid out as Hugging Face's is."""

    def __init__(self, origin, cache):
        self.origin, self.snapshot = origin, cache / "models--some--model/snapshots" / COMMIT
        self.revisions, self.unreachable, self.status, self.asked = {None, COMMIT}, (), 404, []

    def __call__(self, name, file, revision=None):
        self.asked.append(file)
        if file in self.unreachable:
            raise errors.LocalEntryNotFoundError("no route") from ConnectionError()
        if revision not in self.revisions or not (self.origin / file).is_file():
            answer = OSError()
            answer.response = SimpleNamespace(status_code=self.status)
            raise answer if self.status == 404 else errors.LocalEntryNotFoundError("") from answer
        (self.snapshot / file).parent.mkdir(parents=True, exist_ok=True)
        return shutil.copyfile(self.origin / file, self.snapshot / file)

    def disconnect(self):
        self.unreachable, self.asked = download.FILES, []


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path, tiny_checkpoint):
    origin = shutil.copytree(tiny_checkpoint, tmp_path / "origin")
    pooling = {"path": "1_Pooling", "type": "sentence_transformers.models.Pooling"}
    (origin / "modules.json").write_text(json.dumps([pooling]))
    (origin / "1_Pooling").mkdir()
    (origin / "1_Pooling/config.json").write_text('{"pooling_mode_cls_token": true}')
    hub = Hub(origin, tmp_path / "hub")
    monkeypatch.setenv("TF_NLI_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", hub)
    return hub


def files(folder):
    return {path.relative_to(folder) for name in download.FILES for path in folder.glob(name)}


@pytest.mark.parametrize("status", [403, 404])
def test_every_file_comes_by_name_and_absent_ones_are_passed_over(hub, status):
    hub.status = status
    found = files(download.fetch(NAME))
    assert found == files(hub.origin)
    assert any("Pooling" in str(path) for path in found)


def test_one_download_and_one_checksum_serve_every_later_run(hub, monkeypatch):
    pinned = load_encoder(Source("sentence-bert", NAME)).source
    hub.disconnect()
    monkeypatch.setattr(download, "sha256", None)
    assert pinned.sha256
    assert load_encoder(pinned).source == pinned
    assert not hub.asked


def test_what_a_preset_fetched_by_commit_is_trained_on_by_name(hub):
    folder = download.fetch(NAME, COMMIT)
    hub.disconnect()
    assert download.fetch(NAME) == folder
    assert not hub.asked


@pytest.mark.parametrize("revision", [None, COMMIT])
def test_a_copy_of_another_machines_cache_serves_offline(hub, revision):
    shutil.copytree(hub.origin, hub.snapshot)
    hub.disconnect()
    assert download.fetch(NAME, revision) == hub.snapshot


def test_a_mirror_may_keep_only_the_main_branch(hub):
    hub.revisions = {None}
    assert download.fetch(NAME, "d" * 40) == hub.snapshot


@pytest.mark.parametrize("lost", [download.FILES, [download.MODULES], [download.WEIGHTS]])
def test_a_lost_connection_is_not_taken_for_an_absent_file(hub, lost):
    hub.unreachable = lost
    with pytest.raises(UserError, match=r"cannot download .* some/model .* needs a network"):
        download.fetch(NAME)
    hub.unreachable = ()
    assert files(download.fetch(NAME)) == files(hub.origin)


def test_other_weights_than_the_pinned_ones_are_refused():
    with pytest.raises(UserError, match=r"checksum differs.*download it again"):
        load_encoder(Source("sentence-bert", NAME, sha256="0" * 64))


def test_a_changed_file_is_checked_again(tmp_path):
    path = tmp_path / "weights"
    path.write_bytes(b"one")
    first = download.checksum(path)
    path.write_bytes(b"other")
    assert download.checksum(path) != first
