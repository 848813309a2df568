from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_committed_with_no_output(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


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
