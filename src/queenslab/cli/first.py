"""The `first` command."""

from functools import partial

from queenslab.cli import options
from queenslab.cli.boards import BoardWriter, exit_code
from queenslab.cli.certificate import CertificateFile, certifying
from queenslab.cli.inputs import PuzzleOptions, SearchOptions, is_range
from queenslab.cli.long_jobs import CheckpointFile, resuming
from queenslab.cli.output import Output
from queenslab.cli.progress import Bar
from queenslab.core.answers import Task
from queenslab.runners.solving import long_jobs


def command(
    to: Output,
    puzzle: options.PuzzlesArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    checkpoint: CheckpointFile = None,
    style: options.BoardFormat = None,
    certificate: CertificateFile = None,
) -> int:
    """Find the lexicographically first solution.

    Example: queenslab first 4..20 --format list --base 1
    """
    jobs = [searching.prepare(each, Task.FIRST) for each in reading.many(puzzle)]
    results = []
    with (
        to.open(".svg", in_place=True) as stream,
        certifying(certificate, jobs) as certified,
        long_jobs([job for job, _ in jobs], checkpoint) as finish,
    ):
        writer = BoardWriter(stream, style, reading.base, to.as_json, is_range(puzzle), to.output)
        writer.refuse_if_too_large(jobs[-1][0].puzzle)
        for job, limits in jobs:
            with Bar(estimate=False, quiet_seconds=0) as bar:
                results.append(finish(job, limits, partial(resuming, bar, reading.base or 0)))
            writer.write(results[-1])
        evidence = certified(results[-1])
    return exit_code(*results) or evidence
