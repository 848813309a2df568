"""The time of a new question on 100,000 indexed rows, in a running process and from the shell."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

import tf_nli
from benchmarks.scale import StandIn, product_passages, write_rows
from tf_nli.encoders import SHORT_NAMES

ROWS = 100_000
PEER = f"""
from sentence_transformers import SentenceTransformer
SentenceTransformer({SHORT_NAMES["minilm"]!r}, device="cpu", local_files_only=True).encode("Ciao")
"""


def _seconds(action: Callable[[], Any]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def time_questions(data: Path, work: Path, rounds: int) -> tuple[float, float, float]:
    """Medians: in the process, from the shell, and sentence-transformers' start.

    The index holds stand-in vectors, whose values make no difference to the time.
    """
    source, index, model = work / "rows.csv", work / "index", tf_nli.load()
    write_rows(product_passages(data)[0], ROWS, source)
    texts, stand_in = pd.read_csv(source)["text"], StandIn(model)
    stand_in.fingerprint = model.fingerprint
    tf_nli.Corpus(stand_in, texts, index=index)
    corpus = model.index(texts, index=index)
    questions = [f"Ho pagato {number} euro di troppo" for number in range(3 * rounds)]
    running = [_seconds(partial(corpus.query, question)) for question in questions]
    shell = partial(subprocess.run, check=True, capture_output=True)
    command = [sys.executable, "-m", "tf_nli", "query", source, "--index", index]
    turns = [
        (
            _seconds(partial(shell, [*command, "-q", question, "-o", work / "answers.csv"])),
            _seconds(partial(shell, [sys.executable, "-c", PEER])),
        )
        for question in questions[:rounds]
    ]
    ours, theirs = map(statistics.median, zip(*turns, strict=True))
    return statistics.median(running), ours, theirs
