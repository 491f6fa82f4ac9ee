"""The option of `solve` and `first` that writes a certificate."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from typer import Option

from queenslab.cli.output import note
from queenslab.cli.progress import Bar
from queenslab.errors import InputError
from queenslab.results import Result, Task
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.tasks.jobs import Job
from queenslab.saving import destination
from queenslab.text import counted

CertificateFile = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Write a proof that the board is first, or that there is none, for `verify`.",
        rich_help_panel="Output",
    ),
]


@contextmanager
def certifying(
    path: Path | None, jobs: Sequence[tuple[Job, Limits]]
) -> Iterator[Callable[[Result], bool]]:
    """Enter it before the search. Its function returns False if it has to leave cases open."""
    if path is None:
        yield lambda result: True
        return
    from queenslab.runners.certificates.certify import make_certificate, refuse_if_uncertifiable

    if len(jobs) > 1:
        raise InputError("--certificate goes with one puzzle, not a range of sizes")
    job, limits = jobs[0]
    refuse_if_uncertifiable(job.puzzle)

    def write(result: Result) -> bool:
        if not result.answered or (result.solution and job.task is Task.SOLVE):
            note(f"No certificate was written: the puzzle is {result.status}, not impossible.")
            return True
        with Bar(estimate=False) as bar:
            certificate = make_certificate(result, limits, job.threads, bar)
        print(json.dumps(certificate, separators=(",", ":")), file=stream)
        left = sum(step == ["open"] for tree in certificate["proof"] for step in tree)
        note(f"Wrote {path}" + (f", which leaves {counted(left, 'case')} open." if left else "."))
        return not left

    with destination(path) as stream:
        yield write
