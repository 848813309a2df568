import pytest
import yaml
from google.protobuf import text_format
from tensorflow_serving.config.model_server_config_pb2 import ModelServerConfig

from tf_nli import api
from tf_nli.cli import main
from tf_nli.serving.folder import add_version, versions


def write(version):
    (version / "saved_model.pb").write_text(version.name)


def test_versions_count_up_and_edited_settings_stay(tmp_path):
    assert add_version(tmp_path, write, False).name == "1"
    (tmp_path / "models.config").write_text("mine")
    (tmp_path / "9").mkdir()
    assert add_version(tmp_path, write, False).name == "10"
    assert (tmp_path / "models.config").read_text() == "mine"


def test_a_version_appears_whole_or_not_at_all(tmp_path):
    def failing(version):
        write(version)
        assert not versions(tmp_path)
        raise OSError("the disk is full")

    with pytest.raises(OSError, match="full"):
        add_version(tmp_path, failing, False)
    assert not list(tmp_path.iterdir())


def test_a_number_taken_at_the_last_moment_is_not_overwritten(tmp_path, monkeypatch):
    first = (add_version(tmp_path, write, False) / "saved_model.pb").read_text()
    seen = iter([[], [1]])
    monkeypatch.setattr("tf_nli.serving.folder.versions", lambda _: next(seen))
    assert add_version(tmp_path, write, False).name == "2"
    assert (tmp_path / "1/saved_model.pb").read_text() == first


@pytest.mark.parametrize("batching", [False, True])
def test_the_server_s_settings(tmp_path, batching):
    folder = tmp_path / 'my "model"'
    add_version(folder, write, batching)
    settings = (folder / "models.config").read_text()
    for text in (settings, settings.replace("# model_version", "model_version")):
        (model,) = text_format.Parse(text, ModelServerConfig()).model_config_list.config
        assert (model.name, model.base_path) == ("my_model", "/models/my_model")
    assert model.model_version_policy.specific.versions == [1]
    (service,) = yaml.safe_load((folder / "compose.yaml").read_text())["services"].values()
    assert all(port.startswith("127.0.0.1:") for port in service["ports"])
    assert service["volumes"] == [".:/models/my_model:ro"]
    assert service["platform"] == "linux/amd64"
    assert "--rest_api_timeout_in_ms=300000" in service["command"]
    assert ("--enable_batching=true" in service["command"]) == batching
    assert (folder / "batching.config").exists() == batching


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-o plain --batching", "served without batching"),
        ("-o batched", "add --batching"),
        ("-o plain/1", "one version of a model"),
        ("-o plain/models.config", "cannot write in"),
        ("-o new --labels l.csv", "give those too"),
        ("-o new --queries missing.yaml", "missing.yaml"),
    ],
)
def test_a_mistake_is_found_before_the_model_loads(tmp_path, monkeypatch, capsys, flags, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(api, "load", None)
    add_version(tmp_path / "plain", write, False)
    add_version(tmp_path / "batched", write, True)
    assert main(["export", *flags.split()]) == 2
    assert message in capsys.readouterr().err
