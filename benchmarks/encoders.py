"""Rebuilds the table of encoders: python -m benchmarks.encoders DATA WORK

Each row's model and scores are kept in WORK, so the script resumes, and several copies of it can
share the rows out with --only. A row that WORK lacks stays in the table as it was. A last run,
with --time or without --only, times the encoders and needs an idle machine.
"""

import argparse
import json
import logging
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.publishing import publish, published
from tf_nli.datasets import load_pairs
from tf_nli.encoders.designs import DESIGNS, design_options
from tf_nli.files import atomic_file
from tf_nli.pretraining.documents import Document, as_documents
from tf_nli.pretraining.plan import LANGUAGE, MASKED, QUICK, SKIP
from tf_nli.training.settings import Settings, prefer_onednn

SNLI_TEST = "nli/snli_1.0_test.jsonl.gz"
TASKS = ("MR", "CR", "SUBJ", "MPQA", "SST", "TREC", "MRPC", "SICK-E", "STS14")
SPEECH = 5  # Europarl's rows to a document.
TIMED, ROUNDS = 2000, 3
BRIEF_PAIRS = 2000  # For a model that is only timed. They hold more words than `tfidf` keeps.
# The clock ends all but the cheapest runs. The best epoch on held-out training data is kept.
EPOCHS = 12
MINILM_PAIRS = 20_000  # About what one core can encode within the budget.
COMMON = Settings(epochs=EPOCHS, patience=EPOCHS, batch_size=128, learning_rate=2e-3, warmup=0.03)
INFERSENT_HEAD = {"features": ["u", "v", "abs_d", "p"], "units": [512], "dropout": 0.1}
# Minutes allow only a few passes over SNLI. A narrow network gets more of them, and a pretrained
# table saves both learning the words and updating them at every step.
SIZES = {"units": 128, "vectors": "minilm"}
# The lecture's full-size figures: dimension, SNLI test, and SentEval micro / macro. Those of one
# figure are our mean of the same eight tasks in its table of test scores from Perone et al.
LECTURE = {
    "bow": ("", "", "81.7"),
    "power-means": ("", "", "83.8"),
    "dan": ("", "", "81.5"),
    "lstm": ("2048", "80.7", "79.5 / 78.6"),
    "gru": ("4096", "81.8", "81.7 / 80.9"),
    "bigru-last": ("4096", "80.9", "82.9 / 81.7"),
    "bilstm-mean": ("4096", "78.2", "83.1 / 81.7"),
    "bilstm-max": ("4096", "84.5", "85.2 / 83.7"),
    "inner-attention": ("4096", "82.5", "82.1 / 81.0"),
    "hconvnet": ("4096", "83.4", "82.0 / 80.9"),
    "transformer": ("", "", "85.3"),
    SKIP: ("", "", "83.5"),
    LANGUAGE: ("", "", "85.2"),
}
LABELLED = (
    *("encoder", "dimension", "SNLI test", "SentEval micro / macro", "STS14", "sentences/s"),
    *("lecture: dimension", "SNLI test", "SentEval"),
)
UNLABELLED = (
    *("objective", "encoder", "dimension", "held-out loss before", "after"),
    *("SentEval micro / macro, untrained", "trained", "STS14, untrained", "trained"),
    "lecture: SentEval",
)


@dataclass(frozen=True)
class Row:
    settings: Settings
    objective: str | None = None


def _on_snli(name: str) -> Row:
    known = vars(design_options(name, {})) if name in DESIGNS else {}
    options: dict[str, Any] = {key: value for key, value in SIZES.items() if key in known}
    if name == "tfidf":  # Its vectors of all SNLI are kept on disk.
        options["vocabulary"] = 2048
    settings = replace(COMMON, encoder=name, encoder_options=options, head_options=INFERSENT_HEAD)
    return Row(replace(settings, sample=MINILM_PAIRS) if name == "minilm" else settings)


def _on_text(objective: str, name: str) -> Row:
    """From scratch, so that all it knows comes from the objective."""
    options = {"units": SIZES["units"]}
    return Row(replace(COMMON, encoder=name, encoder_options=options, batch_size=64), objective)


ROWS = {
    **{name: _on_snli(name) for name in (*DESIGNS, "minilm")},
    SKIP: _on_text(SKIP, "bigru-last"),
    QUICK: _on_text(QUICK, "bigru-last"),
    LANGUAGE: _on_text(LANGUAGE, "elmo"),
    MASKED: _on_text(MASKED, "transformer"),
}


def english(data: Path) -> list[Document]:
    """Only training files. Few have whole documents, so Europarl's rows are joined in their order.

    Those are from one debate, but are not always adjacent in it.
    """

    def read(name: str) -> pd.DataFrame:
        path = data / f"{name}_train.tsv.gz"
        return pd.read_csv(path, sep="\t", quoting=3, dtype=str, keep_default_na=False)

    texts = []
    for name in ("rest", "laptop"):
        rows = read(f"opinions/semeval16_{name}_en").drop_duplicates("id")
        texts += list(rows.text.groupby(rows.id.str.rpartition(":")[0]).agg("\n".join))
    debates = read("parallel/europarl").en
    texts += list(debates.groupby(debates.index // SPEECH).agg("\n".join))
    for name in ("ted", "cocoa", "geneval"):
        texts += list(read(f"parallel/{name}").en)
    for name in ("mnli", "wikipedia"):
        texts += list(read(f"nli/{name}").premise)
    return as_documents(texts)


def train(name: str, data: Path, folder: Path, changes: dict[str, Any]) -> None:
    row = ROWS[name]
    settings = replace(row.settings, **changes)
    prefer_onednn(settings)

    from tf_nli.models.runtime import Runtime
    from tf_nli.models.storage import save_model
    from tf_nli.pretraining.run import pretrain
    from tf_nli.training import run

    def keep_untrained(stage: str, model: Runtime) -> None:
        if stage == "before" and not (folder / "untrained/model.json").exists():
            save_model(model.runner.encoder, model.head, folder / "untrained")

    if row.objective:
        pretrain(english(data), {row.objective: 1}, folder, settings, observe=keep_untrained)
        return
    with tempfile.TemporaryDirectory() as scratch:
        run.train(load_pairs(data / "nli/snli_train.tsv.gz"), folder, settings, index=Path(scratch))


def score(data: Path, folder: Path, snli: bool) -> None:
    import tf_nli
    from tf_nli.evaluation import evaluate_pairs
    from tf_nli.evaluation.senteval import evaluate_senteval

    model, found = tf_nli.load(folder), dict[str, Any]()
    with tempfile.TemporaryDirectory() as index:
        if snli:
            found["snli"] = evaluate_pairs(model, load_pairs(data / SNLI_TEST), index).accuracy
        report = evaluate_senteval(
            model, data, tasks=TASKS, quick=True, standardize=True, index=index
        )
    with atomic_file(folder / "scores.json") as temporary:
        temporary.write_text(json.dumps(found | report.to_dict()))


def time_encoding(data: Path, saved: Path, folder: Path) -> None:
    import tf_nli

    model, pairs = tf_nli.load(saved), load_pairs(data / SNLI_TEST)
    both = zip(pairs.premises, pairs.hypotheses, strict=True)
    texts = list(dict.fromkeys(text for pair in both for text in pair))
    rates = []
    for start in range(0, (ROUNDS + 1) * TIMED, TIMED):
        started = time.perf_counter()
        model.encode(texts[start : start + TIMED])
        rates.append(TIMED / (time.perf_counter() - started))
    with atomic_file(folder / "speed.json") as temporary:
        temporary.write_text(json.dumps(statistics.median(rates[1:])))  # The first warms up.


def _show_progress() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("tf_nli").setLevel(logging.INFO)


def apart(stage: Callable[..., None], *arguments: Any) -> None:
    """In a new process: oneDNN is chosen as TensorFlow loads, and suits training, not encoding."""
    with ProcessPoolExecutor(1, get_context("spawn"), _show_progress) as pool:
        pool.submit(stage, *arguments).result()


def measure(name: str, data: Path, folder: Path, minutes: float) -> None:
    """The row's own scores.json is written last, and marks it as done."""
    if not (folder / "model.json").exists():
        apart(train, name, data, folder, {"minutes": minutes})
    objective = ROWS[name].objective
    if objective and not (folder / "untrained/scores.json").exists():
        apart(score, data, folder / "untrained", False)
    apart(score, data, folder, not objective)


def measure_speed(name: str, data: Path, folder: Path) -> None:
    """Speed does not depend on the weights, so a brief training stands in for a missing model."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        saved = folder if (folder / "model.json").exists() else Path(scratch) / name
        if saved != folder:
            apart(train, name, data, saved, {"sample": BRIEF_PAIRS, "epochs": 1})
        apart(time_encoding, data, saved, folder)


def _percent(rate: float | None) -> str:
    return "-" if rate is None else f"{100 * rate:.1f}"


def _senteval(scores: dict[str, Any]) -> tuple[str, str]:
    """The averages are on dev, as InferSent's are."""
    means = (_percent(scores["averages"][key]) for key in ("dev_micro", "dev_macro"))
    return " / ".join(means), _percent(scores["tasks"].get("STS14", {}).get("test"))


def _speed(folder: Path) -> str:
    """To two figures, which is all that repeats."""
    if not (timed := folder / "speed.json").exists():
        return "-"
    rounded = f"{json.loads(timed.read_text()):.2g}"
    return f"{float(rounded):,.0f}"


def cells(name: str, folder: Path) -> list[str]:
    row, scores = ROWS[name], json.loads((folder / "scores.json").read_text())
    dimension, (means, similarity) = str(scores["dimension"]), _senteval(scores)
    lecture = LECTURE.get(name, ("", "", ""))
    if not row.objective:
        return [dimension, _percent(scores["snli"]), means, similarity, _speed(folder), *lecture]
    loss = json.loads((folder / "model.json").read_text())["about"]["held_out_loss"][name]
    first = _senteval(json.loads((folder / "untrained/scores.json").read_text()))
    losses = (f"{loss[stage]:.2f}" for stage in ("before", "after"))
    scored = first[0], means, first[1], similarity
    return [f"`{row.settings.encoder}`", dimension, *losses, *scored, lecture[-1]]


def publish_tables(work: Path) -> None:
    """A row that `work` lacks stays as it was, but for a speed that it has."""
    for title, columns in (("encoders", LABELLED), ("objectives", UNLABELLED)):
        rows = published(title)
        for name in (n for n, row in ROWS.items() if bool(row.objective) == (title != "encoders")):
            label, folder = f"`{name}`", work / name
            if (folder / "scores.json").exists():
                rows[label] = [label, *cells(name, folder)]
            elif label in rows and (folder / "speed.json").exists():
                rows[label][LABELLED.index("sentences/s")] = _speed(folder)
        publish(title, columns, rows.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="*", choices=ROWS, metavar="ROW")
    parser.add_argument("--minutes", type=float, default=8, help="of training for each row")
    parser.add_argument("--time", action="store_true", help="time the rows, and score none")
    args = parser.parse_args()
    names = list(ROWS) if args.only is None else args.only
    for name in () if args.time else names:
        if not (args.work / name / "scores.json").exists():
            measure(name, args.data, args.work / name, args.minutes)
    for name in names if args.time or args.only is None else ():
        if not ROWS[name].objective and not (args.work / name / "speed.json").exists():
            measure_speed(name, args.data, args.work / name)
    publish_tables(args.work)


if __name__ == "__main__":
    main()
