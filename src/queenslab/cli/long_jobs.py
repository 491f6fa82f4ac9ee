"""The options of commands that may run for hours, and what they say on resuming."""

from pathlib import Path
from typing import Annotated

from typer import Option

from queenslab._util.text import counted
from queenslab.cli.output import note
from queenslab.cli.progress import Bar, JobProgress
from queenslab.runners.isolation.events import Emit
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


def resuming(bar: Bar, base: int, job: Job) -> Emit:
    """Says how much of the job was saved, and shows the rest on the bar."""
    if job.done_units:
        note(f"n={job.puzzle.n}: resuming with {counted(len(job.done_units), 'unit')} counted")
    elif job.prefix:
        note(f"n={job.puzzle.n}: resuming with {counted(len(job.prefix), 'row')} filled")
    return JobProgress(bar, job, base)
