"""The four tasks as Python functions.

Every board passes the checker before it is returned, and no answer contradicts a published value.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import TypedDict, Unpack

from queenslab._util.codec import digest_of
from queenslab._util.text import html_table, short_repr
from queenslab.checking.board import require_solution
from queenslab.core.answers import Outcome, Result, Task
from queenslab.core.puzzle import Solution
from queenslab.errors import IncompleteError, UnsupportedError, WrongAnswerError
from queenslab.models.registry import ModelInfo
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.isolation.events import Emit, ignore
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.judge import faults_of
from queenslab.runners.loading.spec import MODELS, parse_spec
from queenslab.runners.running.stream import run_job, stream_job
from queenslab.runners.tasks.job import Found, Job, all_cores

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
class SolutionClass:
    """Solutions that are rotations or reflections of each other: the first, and how many."""

    solution: Solution
    size: int

    __repr__ = short_repr


def solve(puzzle: PuzzleLike, **options: Unpack[Options]) -> Result:
    """One solution. A limit gives the status unknown, never an exception."""
    return answer(*prepare(puzzle, Task.SOLVE, options))


def first(
    puzzle: PuzzleLike, *, checkpoint: FilePath | None = None, **options: Unpack[Options]
) -> Result:
    """The lexicographically first solution. A `checkpoint` file saves progress, and resumes it."""
    job, limits = prepare(puzzle, Task.FIRST, options)
    with long_jobs([job], checkpoint) as finish:
        return finish(job, limits, lambda job: ignore)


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
    job, limits = prepare(puzzle, Task.COUNT, options, fundamental=fundamental)
    with long_jobs([job], checkpoint, scheduler) as finish:
        return finish(job, limits, lambda job: ignore)


def solutions(
    puzzle: PuzzleLike, *, limit: int | None = None, **options: Unpack[Options]
) -> Iterator[Solution]:
    """Every solution, as it is found. Raises IncompleteError if a limit cuts the search short."""
    found = _all_found(*prepare(puzzle, Task.LIST, options, limit=limit))
    return (each.board for each in found)


def fundamental_solutions(
    puzzle: PuzzleLike, *, limit: int | None = None, **options: Unpack[Options]
) -> Iterator[SolutionClass]:
    """As `solutions`, with one for each class under the symmetries that the puzzle keeps."""
    found = _all_found(*prepare(puzzle, Task.LIST, options, fundamental=True, limit=limit))
    return (SolutionClass(each.board, each.class_size or 1) for each in found)


class _Models(tuple[ModelInfo, ...]):
    def __repr__(self) -> str:
        return f"<models: {', '.join(info.name for info in self)}>"

    def _repr_html_(self) -> str:
        rows = (
            (each.name, each.summary, ", ".join(each.options), each.missing or "") for each in self
        )
        return html_table("Models", ("model", "what it is", "options", ""), rows)


def list_models() -> tuple[ModelInfo, ...]:
    """The models, and what each can do."""
    return _Models(replace(spec.info, missing=spec.missing) for spec in map(parse_spec, MODELS))


def prepare(
    puzzle: PuzzleLike,
    task: Task,
    options: Options,
    *,
    fundamental: bool = False,
    limit: int | None = None,
) -> tuple[Job, Limits]:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    threads = options.get("threads")
    job = Job(
        as_puzzle(puzzle),
        task,
        options.get("model", "auto"),
        all_cores() if threads is None else threads,
        options.get("seed", 0),
        fundamental,
        limit,
    )
    limits = Limits(options.get("time_limit"), options.get("memory_limit"))
    refuse_if_unsupported(job)
    return job, limits


def refuse_if_unsupported(job: Job) -> None:
    """Call on every job of a range before the first starts, so that no work is thrown away."""
    if refusal := parse_spec(job.model).refusal(job.puzzle, job.task):
        raise UnsupportedError(refusal)


def answer(job: Job, limits: Limits, emit: Emit = ignore) -> Result:
    """Run a solve, first or count job, and check its board."""
    with long_jobs([job]) as finish:
        return finish(job, limits, lambda job: emit)


@contextmanager
def long_jobs(
    jobs: Sequence[Job], checkpoint: FilePath | None = None, scheduler: str | None = None
) -> Iterator[Callable[[Job, Limits, Callable[[Job], Emit]], Result]]:
    """`answer` for any of these jobs, with a checkpoint and a cluster if they are given.

    Its last argument is shown what is left of the job, and returns the listener for its events.
    """
    with ExitStack() as stack:
        run_whole: Callable[[Job, Limits, Emit], Result] = run_job
        if scheduler is not None:
            from queenslab.runners.cluster.dask_workers import Cluster
            from queenslab.runners.cluster.distributed_count import count_on

            run_whole = partial(count_on, stack.enter_context(closing(Cluster(scheduler))))
        saved = None
        if checkpoint is not None:
            from queenslab.runners.store.checkpoints import Checkpoint

            saved = stack.enter_context(closing(Checkpoint(checkpoint, jobs)))

        def finish(job: Job, limits: Limits, listener_for: Callable[[Job], Emit]) -> Result:
            def run_rest(rest: Job, save: Emit) -> Result:
                show, check = listener_for(rest), _board_check(job)

                def emit(event: object) -> None:
                    if isinstance(event, Found):
                        check(event.board)
                    save(event)
                    show(event)

                return _checked(job, run_whole(rest, limits, emit))

            # Checked again, since the answer may come straight from the file.
            return _checked(job, saved.resume(job, run_rest)) if saved else run_rest(job, ignore)

        yield finish


def listing(job: Job, limits: Limits) -> Generator[Found | Result]:
    """Run a list job: each checked solution, and then the result."""
    check = _board_check(job)
    for message in stream_job(job, limits):
        if isinstance(message, Found):
            check(message.board)
            yield message
        elif isinstance(message, Result):
            yield _checked(job, message)


def _all_found(job: Job, limits: Limits) -> Iterator[Found]:
    for message in listing(job, limits):
        if isinstance(message, Found):
            yield message
        elif not message.answered:
            raise IncompleteError(f"{message.model} did not finish: {message.reason}")


def _board_check(job: Job) -> Callable[[Solution], None]:
    """Code that is not ours may also repeat a board, which would make its count wrong."""
    seen: set[int] | None = set() if parse_spec(job.model).model.foreign else None

    def check(board: Solution) -> None:
        require_solution(job.puzzle, board, job.model)
        if seen is not None:
            if (key := int(digest_of(repr(board).encode()), 16)) in seen:
                raise WrongAnswerError(f"{job.model} listed the same solution twice: {board}")
            seen.add(key)

    return check


def _checked(job: Job, result: Result) -> Result:
    if result.outcome is Outcome.UNSUPPORTED:
        raise UnsupportedError(result.reason)
    for fault in faults_of(replace(job, model=result.model), result):
        raise WrongAnswerError(fault.message)
    return result
