import numpy as np
import pytest
import safetensors
from safetensors.numpy import save_file

from tf_nli.encoders.word_table import WordTable


@pytest.mark.parametrize("pread", [True, False])
@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_rows_are_those_of_the_table(tmp_path, monkeypatch, dtype, pread):
    words, path = np.arange(60, dtype=dtype).reshape(12, 5), tmp_path / "model.safetensors"
    save_file({"before": -words, "words": words, "x": -words}, path)
    if not pread:
        monkeypatch.delattr("os.pread", raising=False)
    table = WordTable(path, "words", safetensors.safe_open(path, "numpy").get_slice("words"))
    ids = np.array([[11, 0, 3], [3, 3, 7]])
    np.testing.assert_array_equal(table(ids), words[ids].astype(np.float32), strict=True)
    with pytest.raises(IndexError):
        table(ids + 1)
