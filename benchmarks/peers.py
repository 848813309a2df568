"""Ways to read a list of texts: ours and the peers'. Each is made in a process of its own."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import tf_nli
from tf_nli.encoders import SHORT_NAMES
from tf_nli.encoders.download import fetch
from tf_nli.parallel import cores
from tf_nli.passages.clauses import with_clause_breaks

Reader = Callable[[list[str]], Any]

OURS, OURS_FLOAT32 = "reviews", "reviews in float32"
TORCH, ZERO_SHOT = "sentence-transformers", "zero-shot pipeline"
ONNX, ONNX_INT8 = "ONNX Runtime float32", "ONNX Runtime int8"
QUESTION, LIMIT = "Ho pagato troppo", 128
ONNX_BATCH = 8  # Of sorted texts. 4 is as fast, and 16 and 32 are slower.


def export_onnx(work: Path) -> None:
    """MiniLM as ONNX Runtime's own tools fuse and quantise it."""
    import torch
    import transformers
    from onnxruntime import quantization
    from onnxruntime.transformers import optimizer

    class Body(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            name = SHORT_NAMES["minilm"]
            self.body = transformers.AutoModel.from_pretrained(name, attn_implementation="eager")

        def forward(self, ids: Any, mask: Any) -> Any:
            return self.body(input_ids=ids, attention_mask=mask).last_hidden_state

    plain, example = work / "float32.onnx", torch.ones((2, 8), dtype=torch.long)
    axes = {name: {0: "batch", 1: "length"} for name in ("ids", "mask")}
    torch.onnx.export(
        Body().eval(),
        (example, example.tril()),
        plain,
        input_names=list(axes),
        dynamic_axes=axes,
        opset_version=17,
        dynamo=False,
    )
    optimizer.optimize_model(str(plain), "bert", 12, 384).save_model_to_file(str(plain))
    quantization.quantize_dynamic(
        plain,
        work / "int8.onnx",
        op_types_to_quantize=["MatMul", "Attention"],
        extra_options={"DefaultTensorType": 1},
    )


def _onnx(file: str, work: Path) -> Reader:
    import onnxruntime
    import tokenizers

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = cores()
    session = onnxruntime.InferenceSession(work / file, options)
    tokenizer = tokenizers.Tokenizer.from_file(str(fetch(SHORT_NAMES["minilm"]) / "tokenizer.json"))
    tokenizer.enable_truncation(LIMIT)
    tokenizer.no_padding()

    def read(texts: list[str]) -> Any:
        rows = [encoding.ids for encoding in tokenizer.encode_batch(texts)]
        order, vectors = np.argsort([len(row) for row in rows]), np.empty((len(rows), 384), "f")
        for start in range(0, len(rows), ONNX_BATCH):
            batch = order[start : start + ONNX_BATCH]
            lengths = np.array([len(rows[i]) for i in batch])
            mask = (np.arange(lengths.max()) < lengths[:, None]).astype(np.int64)
            ids = np.ones_like(mask)
            ids[mask > 0] = np.concatenate([rows[i] for i in batch])
            (states,) = session.run(None, {"ids": ids, "mask": mask})
            vectors[batch] = np.einsum("btd,bt->bd", states, mask.astype("f")) / lengths[:, None]
        return vectors

    return read


def _ours(name: str, precision: str | None = None) -> Reader:
    """As the index calls it: with clauses, found on the clock, if the model reads them."""
    model = tf_nli.load(name, precision=precision)
    if not model.reading.clauses:
        return model.encode
    return lambda texts: model.encode_clauses([with_clause_breaks(t).split("\n") for t in texts])


def _torch(work: Path) -> Reader:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(SHORT_NAMES["minilm"], device="cpu").encode


def _zero_shot(work: Path) -> Reader:
    import transformers

    from benchmarks.review_sets import CROSS_ENCODER

    ask = transformers.pipeline(
        "zero-shot-classification", CROSS_ENCODER, device="cpu", dtype="float32", batch_size=16
    )
    return lambda texts: ask(sorted(texts, key=len), [QUESTION], hypothesis_template="{}")


READERS: dict[str, Callable[[Path], Reader]] = {
    OURS_FLOAT32: lambda work: _ours(OURS, "float32"),
    TORCH: _torch,
    ONNX: partial(_onnx, "float32.onnx"),
    ONNX_INT8: partial(_onnx, "int8.onnx"),
    ZERO_SHOT: _zero_shot,
}


def reader(name: str, work: Path) -> Reader:
    """One of `READERS`, or else a preset or a saved model."""
    return READERS[name](work) if name in READERS else _ours(name)
