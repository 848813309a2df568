"""What a worker does with one piece. Doing it twice leaves the same files as doing it once."""

import threading
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from apache_beam.io.filesystems import FileSystems
from apache_beam.metrics import Metrics

from tf_nli import api
from tf_nli.corpus import Corpus
from tf_nli.index.sources import Uncached
from tf_nli.pipeline import shards
from tf_nli.pipeline.cells import read_texts
from tf_nli.pipeline.job import REJECTED, Job
from tf_nli.pipeline.vectors import ShardVectors

NAMESPACE = "tf_nli"
_REJECTS = pa.schema([("file", pa.string()), ("row", pa.int64()), ("reason", pa.string())])
_models: dict[tuple[str, str | None], api.Model] = {}
_loading = threading.Lock()


def _count(name: str, number: int) -> None:
    Metrics.counter(NAMESPACE, name).inc(number)


def _model(name: str, precision: str | None) -> api.Model:
    """Loaded once a process, whose threads share it."""
    with _loading:
        if (name, precision) not in _models:
            _models[name, precision] = api.load(name, precision=precision)
            _count("models loaded", 1)
        return _models[name, precision]


def _set_aside(job: Job, path: str, name: str, reasons: Iterable[tuple[int | None, str]]) -> None:
    if rows := [{"file": path, "row": row, "reason": reason} for row, reason in reasons]:
        folder = FileSystems.join(job.output, REJECTED)
        shards.write_shard(pa.Table.from_pylist(rows, _REJECTS), folder, name)


def divide(numbered: tuple[int, str], job: Job) -> list[shards.Piece]:
    number, path = numbered
    try:
        return shards.pieces(path, number, job.rows)
    except shards.Unreadable as reason:
        _set_aside(job, path, f"{number:06}", [(None, str(reason))])
        return []


def answer(piece: shards.Piece, job: Job) -> None:
    if shards.has_shard(job.output, piece.name):
        return
    try:
        table = shards.read_piece(piece)
        frame, reasons = read_texts(table, job.roles)
    except shards.Unreadable as reason:
        _set_aside(job, piece.path, piece.name, ((row, str(reason)) for row in piece.rows))
        return
    _set_aside(job, piece.path, piece.name, ((piece.rows[i], reasons[i]) for i in sorted(reasons)))
    model = _model(job.model, job.precision)
    stored = ShardVectors(model, job.index, piece) if job.index else None
    named = {
        role: [name for name in job.roles if job.roles[name] == role]
        for role in ("text", "praise", "complaint")
    }
    corpus = Corpus(model, frame, **named, index=stored or Uncached(model))
    _count("passages encoded", corpus.encoded)
    if stored:
        stored.save()
    if job.queries:
        found = corpus.query(job.queries, job.combine, job.labels or None).to_frame()
        # The input's columns stay in Arrow, and so keep their types.
        table = table.filter(np.isin(np.arange(len(table)), frame.index))
        new = [name for name in found.columns if name not in frame.columns]
        table = table.drop_columns([name for name in new if name in table.column_names])
        for name in new:
            kind = pa.float32() if found[name].dtype == np.float32 else pa.string()
            values = pa.array(found[name].astype(object), kind, from_pandas=True)
            table = table.append_column(name, values)
        shards.write_shard(table.replace_schema_metadata(), job.output, piece.name)
    _count("rows read", len(frame))
