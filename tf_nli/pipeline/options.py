"""Beam's own flags and file systems, checked strictly where Beam would warn and carry on."""

import argparse
import difflib
import importlib.util
from collections.abc import Iterable, Sequence

from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

from tf_nli.errors import UserError

LOCAL_RUNNER = "FnApiRunner"  # Beam's own default first downloads a runner from the internet.
_CLUSTER_FLAGS = (
    *("--num_workers", "--max_num_workers", "--machine_type", "--worker_machine_type", "--region"),
    *("--sdk_container_image", "--job_endpoint", "--flink_master", "--spark_master_url"),
)
# For each scheme, the module that Beam reaches it with, and our extra that brings that.
_FILE_SYSTEMS = {
    "gs": ("google.cloud.storage", "gcs"),
    "s3": ("boto3", "s3"),
    "hdfs": ("hdfs", "hdfs"),
}


def beam_options(flags: Sequence[str], runner_options: Sequence[str] = ()) -> PipelineOptions:
    """`runner_options` are NAME=VALUE, for what only a runner's job server knows."""
    parsers: list[argparse.ArgumentParser] = []
    known = PipelineOptions([]).get_all_options(add_extra_args_fn=parsers.append)
    parsers[0].exit_on_error = False
    try:
        parsed, unknown = parsers[0].parse_known_args(flags)
    except argparse.ArgumentError as error:
        raise UserError(f"Beam refuses its options: {error}") from None
    if unknown:
        close = difflib.get_close_matches(unknown[0].partition("=")[0].lstrip("-"), known, 1, 0.8)
        remedy = f"did you mean --{close[0]}?" if close else "see 'tf-nli beam --help'"
        raise UserError(f"neither tf-nli nor Beam knows {unknown[0]}; {remedy}")
    remote = [flag for flag in flags if flag.partition("=")[0] in _CLUSTER_FLAGS]
    if not parsed.runner and (remote or runner_options):
        raise UserError(
            f"{[*remote, '--runner-option'][0]} is for a cluster, and the job would run on this "
            "machine; give --runner too, or --direct_num_workers for local workers"
        )
    options = PipelineOptions([*flags, *(f"--{option}" for option in runner_options)])
    options.view_as(StandardOptions).runner = parsed.runner or LOCAL_RUNNER
    FileSystems.set_options(options)
    return options


def check_file_systems(paths: Iterable[str]) -> None:
    for path in paths:
        scheme = FileSystems.get_scheme(path)
        if scheme in _FILE_SYSTEMS and not _installed(_FILE_SYSTEMS[scheme][0]):
            extra = _FILE_SYSTEMS[scheme][1]
            raise UserError(f"{path} needs another package; install tf-nli with its extra, {extra}")
        try:
            FileSystems.get_filesystem(path)
        except (ValueError, RuntimeError) as error:
            raise UserError(f"Beam cannot reach {path} ({error})") from error


def _installed(module: str) -> bool:
    try:
        return importlib.util.find_spec(module) is not None
    except ModuleNotFoundError:  # Its parent package is missing too.
        return False
