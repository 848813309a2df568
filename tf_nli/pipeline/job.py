"""What a pipeline is to do, checked on the machine that launches it."""

import hashlib
import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field

from apache_beam.io.filesystem import BeamIOError, FileMetadata
from apache_beam.io.filesystems import FileSystems

from tf_nli.errors import UserError
from tf_nli.models.manifest import read_manifest
from tf_nli.passages.framing import Role
from tf_nli.pipeline import shards
from tf_nli.pipeline.cells import holds_text, read_texts
from tf_nli.presets import model_folder
from tf_nli.questions.labels import Labels
from tf_nli.questions.queries import Queries
from tf_nli.scoring.decision import Combine
from tf_nli.tables import Table
from tf_nli.tables.columns import Names, choose_columns

CLAIM, REJECTED, SUCCESS = "_JOB", "_rejected", "_SUCCESS"
_SAMPLE = 1000  # Rows from which the text column is found.


@dataclass(frozen=True)
class Job:
    """With no `queries`, it only fills the `index`, and `output` gets only the rejected rows."""

    output: str
    roles: dict[str, Role]
    model: str
    queries: Queries = field(default_factory=dict)
    labels: Labels = field(default_factory=dict)
    combine: Combine = "mean"
    index: str | None = None
    rows: int = 10_000
    # Read on the launcher, since a cluster's workers do not share its environment.
    precision: str | None = field(default_factory=lambda: os.getenv("TF_NLI_PRECISION") or None)

    def claim(self, files: Sequence[FileMetadata]) -> None:
        """Two jobs' shards in one folder would pass for one result, so only this job may go on."""
        inputs = [(f.path, f.size_in_bytes, f.last_updated_in_seconds) for f in files]
        weights = asdict(read_manifest(model_folder(self.model)))
        described = json.dumps([vars(self), inputs, weights], default=asdict)
        digest = hashlib.sha256(described.encode()).hexdigest()
        claim = FileSystems.join(self.output, CLAIM)
        if FileSystems.exists(claim) and shards.read_bytes(claim).decode() == digest:
            return
        held = _match(FileSystems.join(self.output, "**"))
        if not all(re.search(r"_[0-9a-f]{32}\.tmp$", file.path) for file in held):  # A cut claim.
            raise UserError(
                f"{self.output} holds other files or another job's; choose a new folder"
            )
        shards.write_bytes(digest.encode(), self.output, CLAIM)


def _match(pattern: str) -> list[FileMetadata]:
    try:
        return list(FileSystems.match([pattern])[0].metadata_list)
    except (BeamIOError, ValueError) as error:
        raise UserError(f"cannot list {pattern} ({error})") from error


def find_files(patterns: Sequence[str]) -> list[FileMetadata]:
    """Each file once, in the order of the patterns and then of the names."""
    files: dict[str, FileMetadata] = {}
    for pattern in patterns:
        if not (found := _match(pattern)):
            raise UserError(f"no file matches {pattern}; give one such as 'reviews/*.parquet'")
        files |= {file.path: file for file in sorted(found, key=lambda file: file.path)}
    return list(files.values())


def find_roles(
    files: Sequence[FileMetadata], text: Names, praise: Names, complaint: Names
) -> dict[str, Role]:
    """The text columns, from the first file that can be read."""
    for file in files:
        with suppress(shards.Unreadable):
            for piece in shards.pieces(file.path, 0, _SAMPLE)[:1]:
                table = shards.read_piece(piece)
                names = [column.name for column in table.schema if holds_text(column.type)]
                sample = Table(read_texts(table, names)[0], file.path)
                return choose_columns(sample, text, praise, complaint)
    raise UserError(f"{files[0].path} and any other inputs are empty, damaged or not Parquet")
