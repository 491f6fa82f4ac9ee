"""The option of `solve` and `first` that writes a certificate."""

import json
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, TextIO

from typer import Option

from queenslab._util.saving import mark_partial, was_set_aside, would_replace
from queenslab._util.text import counted
from queenslab.cli.output import Exit, note, output_file
from queenslab.cli.progress import Bar
from queenslab.core.answers import Result
from queenslab.runners.tasks.job import Job

CertificateFile = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Write a proof that there is no solution or, for `first`, that this one is the first."
        " `queenslab verify` checks it.",
        rich_help_panel="Output",
    ),
]


@contextmanager
def certifying(path: Path | None, job: Job) -> Iterator[Callable[[Result], Exit]]:
    """Open the file before the search, and yield a function that certifies the answer in it."""
    if path is None:
        yield lambda result: Exit.ANSWERED
        return
    from queenslab.runners.certificates.certify import (
        has_certificate,
        make_certificate,
        refuse_if_uncertifiable,
    )

    refuse_if_uncertifiable(job.puzzle)

    def write(result: Result) -> Exit:
        if not has_certificate(result):
            return none_written("certificate", result, stream, path)
        with Bar(estimate=False) as bar:
            certificate = make_certificate(result, job.limits, job.threads, bar)
        print(json.dumps(certificate, separators=(",", ":")), file=stream)
        open_cases = sum(step == ["open"] for tree in certificate["proof"] for step in tree)
        if open_cases:
            mark_partial(stream)
        file.close()
        written = "a certificate" if was_set_aside(stream) else path
        still_open = f", which leaves {counted(open_cases, 'case')} open" if open_cases else ""
        note(f"Wrote {written}{still_open}.")
        return Exit.NO_ANSWER if open_cases else Exit.ANSWERED

    with ExitStack() as file:
        stream = file.enter_context(output_file(path, ".json"))
        yield write


def none_written(what: str, result: Result, stream: TextIO, path: Path) -> Exit:
    """Say that there is no evidence to write, and return the exit code.

    An older file of that name is an error: after exit code 0, a script would take it for this one.
    """
    note(f"No {what} was written: the puzzle is {result.status}, not impossible.")
    if not would_replace(stream, path):
        return Exit.ANSWERED
    note(f"queenslab: {path} is left from before, and is not this run's {what}")
    return Exit.BAD_INPUT
