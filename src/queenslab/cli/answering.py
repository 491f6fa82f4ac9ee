"""What `solve`, `first`, `count` and `best` share: each job in turn, with its answer."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Self

from typer import Option

from queenslab._util.saving import mark_partial
from queenslab.cli.boards import BoardOutput, exit_code
from queenslab.cli.certificate import certifying
from queenslab.cli.inputs import PuzzleOptions, is_range, sizes
from queenslab.cli.output import Exit, first_failure, note
from queenslab.cli.progress import JobProgress
from queenslab.core.answers import Result
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations import located
from queenslab.runners.solving import answer_each
from queenslab.runners.tasks.job import Job

_PANEL = "Long jobs"

CheckpointFile = Annotated[
    Path | None,
    Option(
        metavar="FILE",
        help="Save progress in this file. If the job is stopped, the same command resumes it.",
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


@dataclass
class Batch:
    """The jobs for a command's puzzles. Among several, a bad one is reported and left out."""

    jobs: list[Job] = field(default_factory=list)
    sources: list[str | None] = field(default_factory=list)
    """Each job's file and line, if its puzzle is from a file and is one of several."""
    is_many: bool = False
    has_bad_puzzle: bool = False

    @classmethod
    def of(
        cls, arguments: list[str], reading: PuzzleOptions, prepare: Callable[[Puzzle], Job]
    ) -> Self:
        batch = cls(is_many=len(arguments) > 1 or is_range(arguments[0]))
        for argument in arguments:
            try:
                batch._add(argument, reading, prepare)
            except InputError as error:
                if len(arguments) == 1:
                    raise
                batch._leave_out(error)
        if not batch.jobs:
            raise InputError("none of the puzzles can be answered")
        return batch

    def _add(self, argument: str, reading: PuzzleOptions, prepare: Callable[[Puzzle], Job]) -> None:
        """Add a job for each puzzle that one argument stands for."""

        def job_for(puzzle: Puzzle | InputError, place: str | None) -> Job:
            if isinstance(puzzle, InputError):
                raise puzzle
            if place is None:
                return prepare(reading.with_additions(puzzle))
            with located(place):
                return prepare(reading.with_additions(puzzle))

        found = reading.by_place(argument)
        if len(found) > 1:
            self.is_many = True
        is_file = sizes(argument) is None
        for place, puzzle in found.items():
            source = place if is_file and self.is_many else None
            try:
                job = job_for(puzzle, source)
            except InputError as error:
                if source is None:
                    raise
                self._leave_out(error)
            else:
                self.jobs.append(job)
                self.sources.append(source)

    def _leave_out(self, error: InputError) -> None:
        note(f"queenslab: {error}")
        self.has_bad_puzzle = True

    @property
    def code(self) -> Exit:
        """The exit code that the input calls for, whatever the answers."""
        return Exit.BAD_INPUT if self.has_bad_puzzle else Exit.ANSWERED

    def answers(
        self, checkpoint: Path | None = None, scheduler: str | None = None
    ) -> Generator[Result]:
        return answer_each(self.jobs, checkpoint, scheduler, JobProgress)

    def write_boards(
        self, results: Generator[Result], to: BoardOutput, certificate: Path | None = None
    ) -> Exit:
        """Write each answer. No search starts before the files are known to be writable."""
        if certificate and (self.has_bad_puzzle or len(self.jobs) > 1):
            raise InputError("--certificate goes with one puzzle, not with several")
        code = self.code
        largest = max(job.puzzle.n for job in self.jobs)
        with (
            to.writer(largest, is_many=self.is_many) as writer,
            certifying(certificate, self.jobs[0]) as certify,
            closing(results),
        ):
            if self.has_bad_puzzle:
                mark_partial(writer.stream)
            for result, source in zip(results, self.sources, strict=True):
                writer.write(result, source)
                code = first_failure(code, exit_code(result), certify(result))
        return code
