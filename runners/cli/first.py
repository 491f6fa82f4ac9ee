"""The `first` command."""

from queenslab.results import Task
from queenslab.runners.answers import answer
from queenslab.runners.cli import options
from queenslab.runners.cli.boards import BoardWriter, exit_code
from queenslab.runners.cli.inputs import Reading, Searching, is_range
from queenslab.runners.cli.output import destination
from queenslab.runners.cli.progress import Bar, JobProgress


def command(
    puzzle: options.PuzzlesArgument,
    reading: Reading,
    searching: Searching,
    style: options.Style = None,
    as_json: options.Json = False,
    output: options.Output = None,
) -> int:
    """Find the lexicographically first solution.

    Example: queenslab first 4..20 --format list --base 1
    """
    jobs = [searching.prepare(each, Task.FIRST) for each in reading.many(puzzle)]
    results = []
    with destination(output) as stream:
        writer = BoardWriter(stream, style, reading.base, as_json, is_range(puzzle))
        writer.refuse_if_too_large(jobs[-1][0].puzzle)
        for job, limits in jobs:
            with Bar(estimate=False, quiet_seconds=0) as bar:
                results.append(answer(job, limits, JobProgress(bar, job, reading.base or 0)))
            writer.write(results[-1])
    return exit_code(*results)
