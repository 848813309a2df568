"""The pipeline: files are divided into pieces, which are dealt out to the workers."""

import logging
from collections import Counter
from collections.abc import Sequence

import apache_beam as beam
from apache_beam.io.filesystem import FileMetadata
from apache_beam.io.filesystems import FileSystems
from apache_beam.options.pipeline_options import PipelineOptions

from tf_nli.errors import UserError
from tf_nli.pipeline import shards, work
from tf_nli.pipeline.job import REJECTED, SUCCESS, Job

log = logging.getLogger(__name__)


def run(job: Job, files: Sequence[FileMetadata], options: PipelineOptions) -> Counter[str]:
    """Waits for the job to end, and returns the workers' counts."""
    try:
        pipeline = beam.Pipeline(options=options)
    except (ValueError, ImportError) as error:
        raise UserError(f"Beam refuses its options: {error}") from error
    job.claim(files)
    _ = (
        pipeline
        | "Files" >> beam.Create(list(enumerate(file.path for file in files)))
        | "Divide" >> beam.FlatMap(work.divide, job)
        | "Deal" >> beam.Reshuffle()
        | "Answer" >> beam.Map(work.answer, job)
    )
    result = pipeline.run()
    if (state := result.wait_until_finish()) != "DONE":
        raise UserError(f"the pipeline ended as {state}; run the same command to go on")
    shards.write_bytes(b"", job.output, SUCCESS)
    counts: Counter[str] = Counter()
    ours = beam.metrics.MetricsFilter().with_namespace(work.NAMESPACE)
    for counter in result.metrics().query(ours)["counters"]:
        counts[counter.key.metric.name] += counter.result
    rejected = FileSystems.join(job.output, REJECTED)
    if FileSystems.match([FileSystems.join(rejected, "*.parquet")], [1])[0].metadata_list:
        log.warning("some rows or files could not be read; %s lists them with reasons", rejected)
    return counts
