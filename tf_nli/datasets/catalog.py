"""SNLI, MultiNLI and XNLI by name, through TensorFlow Datasets (TFDS)."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tf_nli.datasets.pair_tables import usable_pairs
from tf_nli.datasets.pairs import Pairs
from tf_nli.errors import UserError
from tf_nli.tables import ReadOptions, read_table

log = logging.getLogger(__name__)

# For each set, what a split's name stands for. MultiNLI's test labels were never published.
SPLITS = {
    "snli": {"train": "train", "validation": "validation", "test": "test"},
    "multi_nli": {
        "train": "train",
        "validation": "validation_matched",
        "validation_matched": "validation_matched",
        "validation_mismatched": "validation_mismatched",
    },
    "xnli": {"validation": "validation", "test": "test"},
}
_ALIASES = {
    "mnli": "multi_nli",
    "multinli": "multi_nli",
    "dev": "validation",
    "matched": "validation_matched",
    "mismatched": "validation_mismatched",
}
LANGUAGES = tuple("ar bg de el en es fr hi ru sw th tr ur vi zh".split())  # noqa: SIM905


@dataclass(frozen=True)
class Named:
    """One split of one set. For XNLI, no language means all of them."""

    dataset: str
    split: str
    language: str | None = None

    def __str__(self) -> str:
        return ":".join(filter(None, (self.dataset, self.split, self.language)))


def parse_name(source: str, split: str) -> Named | None:
    """Reads `NAME[:SPLIT][:LANGUAGE]`, or gives None if NAME is no known set. Downloads nothing."""
    dataset, *parts = (_ALIASES.get(part, part) for part in source.strip().lower().split(":"))
    if dataset not in SPLITS:
        return None
    languages = [part for part in parts if dataset == "xnli" and part in LANGUAGES]
    splits = [part for part in parts if part not in languages] or [_ALIASES.get(split, split)]
    if len(splits) > 1 or len(languages) > 1:
        raise UserError(f"cannot read '{source}'; write NAME:SPLIT, or xnli:SPLIT:LANGUAGE")
    if splits[0] not in SPLITS[dataset]:
        choices = ", ".join(dict.fromkeys(SPLITS[dataset].values()))
        if dataset == "xnli":
            choices += f" (it is for evaluation), and the languages {', '.join(LANGUAGES)}"
        raise UserError(f"{dataset} has no '{splits[0]}'; it has the splits {choices}")
    return Named(dataset, SPLITS[dataset][splits[0]], languages[0] if languages else None)


def _import_tfds() -> Any:
    from tf_nli.backend import tf  # noqa: F401  TFDS would import it with all its noise.

    try:
        import tensorflow_datasets
    except ImportError as error:
        raise UserError(
            f"data sets by name need TensorFlow Datasets ({error}); run "
            "'pip install tensorflow-datasets importlib-resources', or give the data as a file"
        ) from None
    if not hasattr(tensorflow_datasets, "builder"):  # It only logs what stopped its import.
        raise UserError(
            "TensorFlow Datasets did not load; with protobuf 5, run "
            "'pip install tensorflow-metadata==1.17.3' and start again, or give the data as a file"
        )
    return tensorflow_datasets


@contextmanager
def _few_retries() -> Iterator[None]:
    """TFDS has no setting for this, and its ten retries keep an offline user for minutes."""
    from tensorflow_datasets.core.download import downloader

    before = getattr(downloader, "MAX_RETRIES", 0)
    downloader.MAX_RETRIES = 2
    try:
        yield
    finally:
        downloader.MAX_RETRIES = before


def _prepare(tfds: Any, dataset: str, data_dir: str | Path | None) -> Any:
    builder = tfds.builder(dataset, data_dir=data_dir and Path(data_dir).expanduser())
    if builder.is_prepared():
        return builder
    log.info("Downloading %s to %s; this happens once", dataset, builder.data_dir_root)
    config = tfds.download.DownloadConfig(try_download_gcs=False)
    try:
        # TFDS reports on standard output, where a JSON report may be going.
        with redirect_stdout(sys.stderr), _few_retries():
            builder.download_and_prepare(download_config=config)
    except Exception as error:  # Its downloader, checksums and extractor share no base class.
        cause = " ".join(str(error).split())[:200]
        raise UserError(
            f"could not fetch {dataset} into {builder.data_dir_root} ({type(error).__name__}: "
            f"{cause}); check the network and the disk, or give the data set's own file instead"
        ) from error
    return builder


def _with_genres(pairs: Pairs, split: str, root: Path) -> Pairs:
    """TFDS discards MultiNLI's genres and undecided rows, but keeps the archive that has them."""
    file = f"multinli_1.0_{split.replace('validation', 'dev')}.txt"
    path = next((root / "downloads" / "extracted").glob(f"*/multinli_1.0/{file}"), None)
    if path is None:
        log.warning("TFDS keeps no genres for multi_nli; for figures by genre, give %s", file)
        return pairs
    table = read_table(path, ReadOptions(format="tsv", quoting=False, header_row=1))
    rows = zip(*(table.texts(name) for name in ("sentence1", "sentence2", "genre")), strict=True)
    genres = {(premise.strip(), hypothesis.strip()): genre for premise, hypothesis, genre in rows}
    groups = [genres.get(pair, "") for pair in zip(pairs.premises, pairs.hypotheses, strict=True)]
    return replace(pairs, groups=groups, dropped=len(table.frame) - len(pairs))


def _rows(builder: Any, named: Named) -> Iterator[tuple[bytes, bytes, int, str]]:
    """Premise, hypothesis, TFDS's label number and language."""
    examples = builder.as_dataset(split=named.split, shuffle_files=False)
    if named.dataset != "xnli":
        for batch in examples.batch(4096).as_numpy_iterator():
            columns = batch["premise"], batch["hypothesis"], batch["label"]
            yield from ((*row, "") for row in zip(*columns, strict=True))
        return
    for example in examples.as_numpy_iterator():
        hypotheses = example["hypothesis"]
        for code, text in zip(hypotheses["language"], hypotheses["translation"], strict=True):
            if named.language in (None, language := code.decode()):
                yield example["premise"][language], text, example["label"], language


def read_named(named: Named, data_dir: str | Path | None = None) -> Pairs:
    """Downloads the set on first use, to `data_dir` or else TFDS's own folder."""
    builder = _prepare(_import_tfds(), named.dataset, data_dir)
    names = builder.info.features["label"].names
    rows = list(_rows(builder, named))
    pairs = usable_pairs(
        str(named),
        [row[0].decode() for row in rows],
        [row[1].decode() for row in rows],
        ["-" if row[2] < 0 else names[row[2]] for row in rows],
        [row[3] for row in rows] if named.dataset == "xnli" and not named.language else None,
        lambda row: f"{named}, example {row + 1}",
    )
    if named.dataset == "multi_nli" and named.split != "train":
        return _with_genres(pairs, named.split, Path(builder.data_dir_root))
    return pairs
