import subprocess
import sys
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_committed_with_no_output(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


def install_cell(path):
    (cell,) = (cell for cell in nbformat.read(path, 4).cells if "def pip_install" in cell.source)
    return cell.source


def test_every_notebook_installs_in_the_same_way():
    assert len({install_cell(path) for path in NOTEBOOKS}) == 1


@pytest.fixture
def colab(monkeypatch, tmp_path):
    """An empty Colab session, whose pip only notes what it is asked for."""

    def distributions(name):
        return [SimpleNamespace(version=session.versions[name])] if name in session.versions else []

    def pip(command, **options):
        session.wanted = command[5:]
        return SimpleNamespace(returncode=session.status, stderr="no such release")

    def install(source=""):
        exec(install_cell(NOTEBOOKS[0]), {"SOURCE": source, "DRIVE": False})

    session = SimpleNamespace(versions={}, wanted=None, status=0, install=install)
    (tmp_path / "content").mkdir()
    monkeypatch.chdir(tmp_path / "content")
    monkeypatch.setattr(metadata, "distributions", distributions)
    monkeypatch.setattr(subprocess, "run", pip)
    files = SimpleNamespace(upload=lambda: {"my copy.zip": b""})
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace(files=files))
    for name in {"chardet", *(name for name in sys.modules if name.startswith("chardet."))}:
        monkeypatch.setitem(sys.modules, name, None)
    return session


def test_with_no_source_it_is_asked_for_and_colabs_versions_are_kept(colab):
    colab.versions = {"tensorflow": "2.21.0", "protobuf": "6.33.6"}
    colab.install()
    copy = Path("my copy.zip").resolve().as_uri()
    assert colab.wanted == [f"tf-nli[app] @ {copy}", "tensorflow==2.21.0", "protobuf==6.33.6"]
    assert "chardet" not in sys.modules


def test_the_folder_that_holds_the_notebooks_is_found(colab, tmp_path):
    (tmp_path / "tf_nli").mkdir()
    colab.install()
    assert colab.wanted == [f"tf-nli[app] @ {tmp_path.as_uri()}"]


def test_protobuf_5_gets_a_tensorflow_metadata_that_it_can_load(colab):
    colab.versions = {"protobuf": "5.29.6"}
    colab.install()
    assert "tensorflow-metadata==1.17.3" in colab.wanted


def test_an_installed_copy_is_replaced_only_by_a_named_source(colab):
    colab.versions = {"tf-nli": "0.2.0"}
    colab.install()
    assert colab.wanted is None
    colab.install("git+file:///copy")
    assert colab.wanted == ["tf-nli[app] @ git+file:///copy"]


def test_a_failed_install_stops_the_notebook(colab):
    colab.status = 1
    with pytest.raises(RuntimeError, match="no such release"):
        colab.install()


def test_every_notebook_runs(tiny_checkpoint, tiny_model, tmp_path):
    """In one kernel, emptied between them, since TensorFlow is slow to start."""
    pytest.importorskip("starlette")
    pytest.importorskip("tensorflow_text")
    encoder, model = str(tiny_checkpoint), str(tiny_model)
    small = f"MODE = 'small'; ENCODER = {encoder!r}; ENCODERS = [ENCODER]\n"
    small += f"MODEL = TEACHER = {model!r}"
    cells = []
    for path in NOTEBOOKS:
        cells.append(new_code_cell("%reset -f"))
        # An untrained model finds no themes.
        chosen = "" if path.stem == "question_your_reviews" else small
        for cell in nbformat.read(path, 4).cells:
            tags = cell.metadata.get("tags", [])
            if cell.cell_type == "code" and "install" not in tags:
                cells.append(new_code_cell(cell.source + f"\n{chosen}" * ("parameters" in tags)))
    NotebookClient(new_notebook(cells=cells), resources={"metadata": {"path": tmp_path}}).execute()
    work = tmp_path / "tf-nli-work"
    assert len(list(work.glob("thesis/small/*/*/model.json"))) == 10
    for made in ("answers.xlsx", "served/1", "italian-small/encoder.npz", "tuner/*/model.json"):
        assert list(work.glob(made))
