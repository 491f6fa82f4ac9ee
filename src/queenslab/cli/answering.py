"""What `solve`, `first` and `count` share: each job in turn, with its progress and its answer."""

from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Option

from queenslab.cli.boards import BoardOutput, exit_code
from queenslab.cli.certificate import certifying
from queenslab.cli.output import Exit
from queenslab.cli.progress import JobProgress
from queenslab.core.answers import Result
from queenslab.runners.solving import answer_each
from queenslab.runners.tasks.job import Job

_PANEL = "Long jobs"

CheckpointFile = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Save progress here. The same command then resumes.",
        rich_help_panel=_PANEL,
    ),
]
Scheduler = Annotated[
    str | None,
    Option(
        metavar="ADDRESS",
        help="Send the work to a Dask scheduler, such as `tcp://HOST:8786`.",
        rich_help_panel=_PANEL,
    ),
]


def answers(
    jobs: Sequence[Job], checkpoint: Path | None = None, scheduler: str | None = None
) -> Generator[Result]:
    return answer_each(jobs, checkpoint, scheduler, JobProgress)


def write_boards(
    jobs: Sequence[Job],
    results: Generator[Result],
    to: BoardOutput,
    certificate: Path | None,
    in_range: bool = False,
) -> Exit:
    """The results are drawn only once the files are known to be writable."""
    code = Exit.ANSWERED
    with (
        to.writer(jobs[-1].puzzle.n, in_place=True, in_range=in_range) as writer,
        certifying(certificate, jobs) as certify,
        closing(results),
    ):
        for result in results:
            writer.write(result)
            evidence = certify(result)
            code = code or exit_code(result) or evidence
    return code
