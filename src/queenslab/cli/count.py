"""The `count` command."""

from collections.abc import Generator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from typer import Option

from queenslab._util.saving import mark_partial
from queenslab.cli import options
from queenslab.cli.answering import Batch, CheckpointFile, Scheduler
from queenslab.cli.boards import caption, exit_code
from queenslab.cli.inputs import PuzzleOptions, SearchOptions
from queenslab.cli.output import Exit, Output, first_failure, note
from queenslab.cli.progress import Bar
from queenslab.core.answers import Task
from queenslab.errors import InputError
from queenslab.runners.estimating import estimable, estimate_for, is_estimable


class _Answer(NamedTuple):
    """A count or an estimate, ready to be written."""

    json: dict[str, Any]
    text: str
    code: Exit


def command(
    to: Output,
    puzzles: options.PuzzlesArgument,
    reading: PuzzleOptions,
    searching: SearchOptions,
    fundamental: options.Fundamental = False,
    estimate: Annotated[
        bool,
        Option(
            "--estimate",
            help="Estimate the count, with a 95% interval."
            " It samples for three seconds, or for --time-limit.",
        ),
    ] = False,
    checkpoint: CheckpointFile = None,
    scheduler: Scheduler = None,
) -> int:
    """Count the solutions.

    Example: queenslab count 4..12 --fundamental
    """
    prepare = partial(searching.prepare, task=Task.COUNT, fundamental=fundamental)
    if estimate:
        if fundamental or checkpoint or scheduler or searching.model != "auto":
            raise InputError(
                "--estimate does not go with --fundamental, --model, --checkpoint or --scheduler"
            )
        batch = Batch.of(puzzles, reading, lambda each: estimable(prepare(each)))
        answers = _estimates(batch)
    else:
        batch = Batch.of(puzzles, reading, prepare)
        answers = _counts(batch, checkpoint, scheduler)
    code = batch.code
    with to.open() as stream, closing(answers):
        for answer, source in zip(answers, batch.sources, strict=True):
            if source is None:
                to.write(stream, answer.json, [answer.text])
            else:
                to.write(stream, answer.json | {"source": source}, [f"{source}: {answer.text}"])
            code = first_failure(code, answer.code)
        if code is not Exit.ANSWERED:
            mark_partial(stream)
    return code


def _counts(batch: Batch, checkpoint: Path | None, scheduler: str | None) -> Generator[_Answer]:
    with closing(batch.answers(checkpoint, scheduler)) as results:
        for result, job in zip(results, batch.jobs, strict=True):
            if scheduler and result.effort and "units" not in result.effort:
                note(f"n={result.puzzle.n}: {result.model} cannot split a count, so it ran here")
            yield _Answer(result.to_json(), caption(result), exit_code(result))
            if not result.answered and not job.fundamental and is_estimable(result.puzzle):
                note(f"n={result.puzzle.n}: count PUZZLE --estimate takes a few seconds")


def _estimates(batch: Batch) -> Generator[_Answer]:
    for job in batch.jobs:
        with Bar(estimate=False) as bar:
            found = estimate_for(job, bar)
        code = Exit.ANSWERED if found.estimate else Exit.NO_ANSWER
        yield _Answer(found.to_json(), str(found), code)
