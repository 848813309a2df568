import os
import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import tf_nli
from tests.checkpoints import SENTENCES
from tf_nli.cli import main

pytest.importorskip("apache_beam")

from tf_nli.pipeline import options, shards, work
from tf_nli.pipeline.job import Job

TEXTS = [*SENTENCES, None, "", "La cena è ottima. La sala è brutta!", "=1+1"]
QUERIES = ["-q", "la cena è bella", "-q", "la sala è brutta"]


@pytest.fixture
def reviews(tmp_path):
    table = pa.table(
        {"id": range(len(TEXTS)), "text": TEXTS, "paid": [Decimal("1.50")] * len(TEXTS)}
    )
    (tmp_path / "in").mkdir()
    pq.write_table(table[:25], tmp_path / "in/a.parquet", row_group_size=11)
    pq.write_table(table[25:], tmp_path / "in/b.parquet")
    pq.write_table(table[:0], tmp_path / "in/c.parquet")
    return table


@pytest.fixture
def beam(tmp_path, tiny_model, capsys):
    def run(*flags, output="out", status=0):
        arguments = [f"{tmp_path}/in/*", "--model", str(tiny_model), "-o", f"{tmp_path}/{output}"]
        assert main(["beam", *arguments, "--shard-rows", "7", *flags]) == status
        return capsys.readouterr().err

    return run


def assert_as_on_one_machine(folder, table, model, **options):
    found = pq.read_table(folder)
    assert found.select(table.column_names).equals(table)
    alone = tf_nli.load(model).index(table["text"].to_pylist()).query(QUERIES[1::2], **options)
    for name in alone.names:
        columns = [found[f"{name}:{c}"].to_numpy() for c in tf_nli.CLASSES]
        np.testing.assert_allclose(np.stack(columns, 1), alone.probabilities(name), atol=1e-5)
        labels = [None if pd.isna(label) else label for label in alone.labels(name)]
        assert found[f"{name}:label"].to_pylist() == labels
        assert found[f"{name}:evidence"].to_pylist() == alone.evidence(name).tolist()


def test_worker_processes_give_one_machine_s_answers(reviews, tiny_model, tmp_path):
    command = [sys.executable, "-m", "tf_nli", "beam", f"{tmp_path}/in/*", *QUERIES]
    command += ["--model", tiny_model, "--shard-rows", "3", "-o", tmp_path / "out"]
    command += ["--direct_num_workers", "2", "--direct_running_mode", "multi_processing"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Models loaded: 2" in done.stderr
    assert (tmp_path / "out/_SUCCESS").exists()
    assert_as_on_one_machine(tmp_path / "out", reviews, tiny_model)


def test_a_later_question_encodes_nothing(reviews, beam, tiny_model, tmp_path):
    index = ["--index", f"{tmp_path}/index"]
    assert "Passages encoded: 39" in beam(*index, output="first")
    labels = tmp_path / "labels.csv"
    labels.write_text(f"query,text,match\n{QUERIES[1]},{SENTENCES[3]},yes\n", "utf-8")
    assert "Passages encoded: 0" in beam(*index, *QUERIES, "--labels", str(labels))
    assert_as_on_one_machine(tmp_path / "out", reviews, tiny_model, labels=labels)
    next((tmp_path / "index").rglob("*-1.parquet")).write_bytes(b"junk")
    assert "Passages encoded: 7" in beam(*index, *QUERIES, output="mended")
    assert_as_on_one_machine(tmp_path / "mended", reviews, tiny_model)


def test_a_retried_piece_duplicates_nothing(reviews, beam, tiny_model, tmp_path, monkeypatch):
    rename, calls = shards.FileSystems.rename, []

    def failing(*paths):
        if len(calls) == 3:
            calls.append(None)
            raise ConnectionError("the network is down")
        calls.append(rename(*paths))

    monkeypatch.setattr(shards.FileSystems, "rename", failing)
    assert "the network is down" in beam(*QUERIES, status=2)
    assert not (tmp_path / "out/_SUCCESS").exists()
    beam(*QUERIES)
    # Two workers can also both take a piece before either has written it.
    monkeypatch.setattr(shards, "has_shard", lambda *_: False)
    queries = {text: (text,) for text in QUERIES[1::2]}
    job = Job(f"{tmp_path}/out", {"text": "text"}, str(tiny_model), queries, rows=7)
    for piece in work.divide((0, f"{tmp_path}/in/a.parquet"), job):
        work.answer(piece, job)
    assert_as_on_one_machine(tmp_path / "out", reviews, tiny_model)


def test_unreadable_rows_are_set_aside_with_their_reason(reviews, beam, tmp_path):
    folder = tmp_path / "in"
    texts = pa.array([b"la cena", b"caff\xe8", b"x" * 10_000_001]).view(pa.string())
    pq.write_table(reviews[:3].set_column(1, "text", texts), folder / "d.parquet")
    pq.write_table(reviews[:2].drop_columns("text"), folder / "e.parquet")
    pq.write_table(reviews[:1].set_column(1, "text", pa.array([[1]])), folder / "f.parquet")
    (folder / "g.parquet").write_text("text\nla cena")
    whole = (folder / "b.parquet").read_bytes()
    (folder / "h.parquet").write_bytes(whole[:4] + b"\xff" * 40 + whole[44:])
    assert "_rejected lists them" in beam(*QUERIES)
    assert len(pq.read_table(tmp_path / "out")) == len(reviews) + 1
    rejected = pq.read_table(tmp_path / "out/_rejected").to_pylist()
    found = [(row["file"][-9], row["row"], row["reason"]) for row in rejected]
    expected = [
        ("d", 2, "not UTF-8 at byte 4"),
        ("d", 3, "has over"),
        ("e", 1, "no single column 'text'"),
        ("e", 2, "no single column 'text'"),
        ("f", 1, "not text"),
        ("g", None, "not Parquet"),
        *(("h", row, "damaged") for row in range(1, 16)),
    ]
    assert [row[:2] for row in found] == [row[:2] for row in expected]
    assert all(want[2] in got[2] for want, got in zip(expected, found, strict=True))


def test_mistakes_are_named_before_any_work(reviews, beam, tmp_path):
    assert "there is no query" in beam(status=2)
    assert "has no column" in beam(*QUERIES, "--text-column", "testo", status=2)
    assert "Beam refuses" in beam(*QUERIES, "--runner=Nowhere", status=2)
    assert "holds other files" in beam(*QUERIES, output="in", status=2)
    beam(*QUERIES)
    assert "another job's" in beam("-q", "altro", status=2)
    assert main(["beam", f"{tmp_path}/none*", *QUERIES, "-o", f"{tmp_path}/x"]) == 2
    assert main(["index", "--runner=Nowhere"]) == 2


def test_a_rerun_works_where_rename_does_not_replace(
    reviews, beam, tiny_model, tmp_path, monkeypatch
):
    rename, index = os.rename, ["--index", f"{tmp_path}/index"]

    def as_on_windows(source, target):
        if os.path.exists(target):  # noqa: PTH110
            raise FileExistsError(target)
        rename(source, target)

    monkeypatch.setattr(os, "rename", as_on_windows)
    (tmp_path / "in/d.parquet").write_text("rejected on each run")
    beam(*QUERIES, *index)
    next((tmp_path / "index").rglob("*-1.parquet")).write_bytes(b"junk")
    monkeypatch.setattr(shards, "has_shard", lambda *_: False)
    beam(*QUERIES, *index)
    assert "Passages encoded: 0" in beam(*QUERIES, *index)
    assert not list(tmp_path.rglob("*.tmp"))
    assert_as_on_one_machine(tmp_path / "out", reviews, tiny_model)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--runer DataflowRunner", "did you mean --runner?"),
        ("--direct-num-workers=4", "did you mean --direct_num_workers?"),
        ("--lables l.csv", "knows --lables"),
        ("--direct_num_workers many", "invalid int"),
        ("--num_workers 40", "give --runner too"),
        ("--index s3://bucket/vectors", "its extra, s3"),
        ("--index nowhere://vectors", "cannot reach"),
    ],
)
def test_a_flag_is_never_ignored(beam, tmp_path, monkeypatch, flags, message):
    monkeypatch.setattr(options, "_installed", lambda module: False)
    assert message in beam(*QUERIES, *flags.split(), status=2)
    assert not (tmp_path / "out").exists()


def test_an_option_for_the_job_server_is_passed_on():
    given = options.beam_options(["--runner=FlinkRunner"], ["checkpointing_interval=5"])
    assert given.get_all_options(retain_unknown_options=True)["checkpointing_interval"] == "5"


def test_the_output_is_summarised_with_no_review_encoded_again(reviews, beam, tiny_model, tmp_path):
    beam(*QUERIES, "--index", f"{tmp_path}/index")
    model = tf_nli.load(tiny_model)
    corpus = model.index(f"{tmp_path}/out", index=tmp_path / "index")
    assert (len(corpus), corpus.encoded) == (len(reviews), 0)
    answers = corpus.query(QUERIES[1::2])
    assert list(answers.reviews) == pq.read_table(tmp_path / "out").column_names
    pd.testing.assert_frame_equal(
        answers.summary(), model.index(TEXTS).query(QUERIES[1::2]).summary()
    )
    next((tmp_path / "index").rglob("*-1.parquet")).write_bytes(b"junk")
    assert main(["index", "--clear", "--index", f"{tmp_path}/index"]) == 0
    assert model.index(tmp_path / "out", index=tmp_path / "index").encoded == 7
    (tmp_path / "out/_SUCCESS").unlink()
    with pytest.raises(tf_nli.UserError, match="has not ended"):
        model.index(tmp_path / "out")
