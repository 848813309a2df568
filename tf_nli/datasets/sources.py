"""From what a user names as data, a file or a data set, to the reader for it."""

import logging
from collections.abc import Sequence
from pathlib import Path

from tf_nli.datasets import absita, catalog, pair_tables, rte
from tf_nli.datasets.absita import Absita
from tf_nli.datasets.labels import LabelOrder, parse_order
from tf_nli.datasets.pairs import Pairs
from tf_nli.errors import UserError
from tf_nli.tables import ReadOptions, read_table

log = logging.getLogger(__name__)

_DETECT = ReadOptions()
_EXPECTED = (*pair_tables.PREMISE, *pair_tables.HYPOTHESIS, *pair_tables.LABEL, *absita.COLUMNS)


def resolve(source: str | Path, split: str) -> Path | catalog.Named:
    if not isinstance(source, str | Path):
        raise UserError(
            f"a source is a path or a data set's name, not a {type(source).__name__}; "
            "pass several as separate arguments"
        )
    path = Path(source).expanduser()
    # A folder called "snli" is common, and must not hide the data set of that name.
    if isinstance(source, str) and not path.is_file():
        if named := catalog.parse_name(source, split):
            return named
        if source != "-" and not path.exists():
            raise UserError(
                f"{source} is neither a file nor a data set; check the path, or name one of "
                f"{', '.join(catalog.SPLITS)}"
            )
    return path


def load_sources(
    *sources: str | Path,
    split: str = "train",
    label_order: LabelOrder | None = None,
    options: ReadOptions = _DETECT,
    columns: str | Sequence[str] | None = None,
    by: str | None = None,
    data_dir: str | Path | None = None,
) -> list[Pairs | Absita]:
    """Each source apart, as pairs or, if its columns say so, as ABSITA. See `load_pairs`."""
    # Mistakes that need no reading come first, so that none waits behind a download.
    parse_order(label_order)
    resolved = [resolve(source, split) for source in sources]

    def read(source: Path | catalog.Named) -> Pairs | Absita:
        if isinstance(source, catalog.Named):
            if by not in (None, "genre", "language"):
                log.warning("%s cannot be grouped by '%s'; give its file instead", source, by)
            return catalog.read_named(source, data_dir)
        if rte.is_xml(source):
            return rte.read_rte(source, options.encoding, label_order, by)
        named = columns.split(",") if isinstance(columns, str) else columns
        table = read_table(source, options, named or _EXPECTED)
        if columns is None and absita.is_absita(table):
            if by is not None:
                log.warning("--by groups only sentence pairs, so not %s", table.source)
            return absita.table_absita(table)
        return pair_tables.table_pairs(table, label_order, columns, by)

    return [read(source) for source in resolved]


def load_pairs(
    *sources: str | Path,
    split: str = "train",
    label_order: LabelOrder | None = None,
    options: ReadOptions = _DETECT,
    columns: str | Sequence[str] | None = None,
    by: str | None = None,
    data_dir: str | Path | None = None,
) -> Pairs:
    """The labelled pairs of files and named data sets, one source after another.

    Args:
        sources: Paths, or `snli`, `multi_nli` or `xnli` with an optional split and language, as in
            `snli:test`, `multi_nli:validation_mismatched` and `xnli:test:fr`.
        split: The split of a named set that states none. `validation` is MultiNLI's matched one.
        label_order: What a file's numbers mean: the classes of 0, 1 and 2, or a mapping from value
            to class. Labels that are names need none.
        options: How to read a table, where detection is not enough.
        columns: A table's premise, hypothesis and label columns, if their names are unusual.
        by: The column that groups the pairs; otherwise a language, genre or task column.
        data_dir: Where TFDS keeps named sets; otherwise `TFDS_DATA_DIR` or its usual folder.

    >>> from importlib.resources import files
    >>> len(load_pairs(str(files("tf_nli") / "examples/pairs.csv")))
    24
    """
    parts = []
    for part in load_sources(
        *sources,
        split=split,
        label_order=label_order,
        options=options,
        columns=columns,
        by=by,
        data_dir=data_dir,
    ):
        if isinstance(part, Absita):
            raise UserError(
                f"{part.name} has ABSITA's aspect columns, not sentence pairs; "
                "use it with 'tf-nli evaluate'"
            )
        parts.append(part)
    return Pairs.concat(parts)
