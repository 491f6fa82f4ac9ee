"""The tasks as Python functions.

Every board passes the checker before it is returned, and no answer contradicts a published value.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import Any, TypedDict, Unpack

from queenslab._util.codec import Plain
from queenslab.checking.board import get_ready_for, require_solution
from queenslab.core.answers import Outcome, Result, Task
from queenslab.core.puzzle import Solution
from queenslab.errors import IncompleteError, UnsupportedError, WrongAnswerError
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.isolation.events import Emit, ignore
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.judge import fault_of
from queenslab.runners.loading.driver import Chosen, Found
from queenslab.runners.loading.spec import parse_spec
from queenslab.runners.running.stream import run_job, stream_job
from queenslab.runners.tasks.job import Job, all_cores
from queenslab.runners.timed_runs import ListedBoards

FilePath = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """The keywords that every task takes."""

    model: str
    """A model with its options, such as "sat:solver=glucose4". Default: "auto"."""
    time_limit: float | None
    """Seconds to build and solve. Default: none."""
    memory_limit: float | None
    """Megabytes. Default: none."""
    threads: int | None
    """Default: all cores."""
    seed: int


@dataclass(frozen=True)
class SolutionClass(Plain):
    """Solutions that are rotations or reflections of each other: the first, and how many."""

    solution: Solution
    size: int


def solve(puzzle: PuzzleLike, **options: Unpack[Options]) -> Result:
    """One solution. A limit gives the status unknown, never an exception."""
    return answer(prepare(puzzle, Task.SOLVE, options))


def first(
    puzzle: PuzzleLike, *, checkpoint: FilePath | None = None, **options: Unpack[Options]
) -> Result:
    """The lexicographically first solution. A `checkpoint` file saves progress, and resumes it."""
    return answer(prepare(puzzle, Task.FIRST, options), checkpoint)


def count(
    puzzle: PuzzleLike,
    *,
    fundamental: bool = False,
    checkpoint: FilePath | None = None,
    scheduler: str | None = None,
    **options: Unpack[Options],
) -> Result:
    """The number of solutions, or of their classes under the symmetries that the puzzle keeps.

    A `checkpoint` file saves progress, and resumes it. `scheduler` is a Dask scheduler's address.
    """
    job = prepare(puzzle, Task.COUNT, options, fundamental=fundamental)
    return answer(job, checkpoint, scheduler)


def best(puzzle: PuzzleLike, *, maximize: bool = False, **options: Unpack[Options]) -> Result:
    """The solution of least total weight, or of greatest.

    Under a limit the status is unknown, with the best `solution` so far and a `bound`.
    """
    return answer(prepare(puzzle, Task.BEST, options, maximize=maximize))


def solutions(
    puzzle: PuzzleLike, *, limit: int | None = None, **options: Unpack[Options]
) -> Iterator[Solution]:
    """Every solution, as it is found. Raises IncompleteError if a limit cuts the search short."""
    found = _all_found(prepare(puzzle, Task.LIST, options, max_boards=limit))
    return (each.board for each in found)


def fundamental_solutions(
    puzzle: PuzzleLike, *, limit: int | None = None, **options: Unpack[Options]
) -> Iterator[SolutionClass]:
    """As `solutions`, with one for each class under the symmetries that the puzzle keeps."""
    found = _all_found(prepare(puzzle, Task.LIST, options, fundamental=True, max_boards=limit))
    return (SolutionClass(each.board, each.class_size or 1) for each in found)


def prepare(puzzle: PuzzleLike, task: Task, options: Options, **more: Any) -> Job:
    """Make a job, or raise UnsupportedError now if its model cannot take it.

    Call it for every size of a range before the first starts, so that no work is thrown away.
    """
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    threads = options.get("threads")
    job = Job(
        as_puzzle(puzzle),
        task,
        model=options.get("model", "auto"),
        threads=all_cores() if threads is None else threads,
        seed=options.get("seed", 0),
        limits=Limits(options.get("time_limit"), options.get("memory_limit")),
        **more,
    )
    if refusal := parse_spec(job.model).refusal(job.puzzle, job.task):
        raise UnsupportedError(refusal)
    return job


def answer(job: Job, checkpoint: FilePath | None = None, scheduler: str | None = None) -> Result:
    (result,) = answer_each([job], checkpoint, scheduler)
    return result


def answer_each(
    jobs: Sequence[Job],
    checkpoint: FilePath | None = None,
    scheduler: str | None = None,
    watch: Callable[[Job], AbstractContextManager[Emit]] = lambda job: nullcontext(ignore),
) -> Generator[Result]:
    """Run the jobs in turn, and check each answer. `watch` gives a listener for a job's events."""
    with ExitStack() as stack:
        run: Callable[[Job, Emit], Result] = run_job
        if scheduler is not None:
            from queenslab.runners.cluster.dask_workers import Cluster
            from queenslab.runners.cluster.distributed_count import count_on

            cluster = stack.enter_context(closing(Cluster(scheduler)))
            run = partial(count_on, cluster)
        run = partial(_run_checked, run)
        if checkpoint is not None:
            from queenslab.runners.store.checkpoints import Checkpoint

            saved = stack.enter_context(closing(Checkpoint(checkpoint, jobs)))
            run = partial(saved.resume, run)
        for job in jobs:
            with watch(job) as show:
                result = run(job, show)
            yield _checked(result) if checkpoint else result  # It may come straight from the file.


def listing(job: Job) -> Generator[Found | Result]:
    """Run a list job: each checked solution, and then the result."""
    check = _board_check(job)
    for message in stream_job(job):
        if isinstance(message, Found):
            check(message)
            yield message
        elif isinstance(message, Result):
            yield _checked(message)


def _all_found(job: Job) -> Iterator[Found]:
    for message in listing(job):
        if isinstance(message, Found):
            yield message
        elif not message.answered:
            raise IncompleteError(f"{message.model} did not finish: {message.reason}")


def _run_checked(run: Callable[[Job, Emit], Result], job: Job, emit: Emit) -> Result:
    check = _board_check(job)

    def listen(event: object) -> None:
        if isinstance(event, Found):
            check(event)
        elif isinstance(event, Chosen):
            get_ready_for(job.puzzle.n)
        emit(event)

    return _checked(run(job, listen))


def _board_check(job: Job) -> Callable[[Found], None]:
    """Code that is not ours may also repeat a board, so its boards are kept."""
    if not parse_spec(job.model).model.foreign:
        return lambda found: require_solution(job.puzzle, found.board, job.model)
    listed = ListedBoards(job)

    def check(found: Found) -> None:
        listed.add(found)
        listed.check()
        if listed.faults:
            raise WrongAnswerError(listed.faults[0].message)

    return check


def _checked(result: Result) -> Result:
    if result.outcome is Outcome.UNSUPPORTED:
        raise UnsupportedError(result.reason)
    if fault := fault_of(result):
        raise WrongAnswerError(fault.message)
    return result
