"""Solve, first, count and list, written once for every model."""

from array import array
from dataclasses import replace

from queenslab.core.answers import Result, Status, Task
from queenslab.core.puzzle import Solution
from queenslab.core.symmetry import class_size_if_first, kept_symmetries
from queenslab.errors import UnsupportedError
from queenslab.models.contract import GaveUp, Settings
from queenslab.models.reduced import Reduced
from queenslab.runners.auto import choice as auto
from queenslab.runners.isolation.events import Emit, Phase, ignore
from queenslab.runners.loading.driver import Driver
from queenslab.runners.loading.spec import AUTO, spec_of
from queenslab.runners.tasks.count import count_answer, count_solutions
from queenslab.runners.tasks.first import first_solution
from queenslab.runners.tasks.job import INSPECTION, Chosen, Found, Job

MAX_TUPLE_ROWS = 100_000


def perform(job: Job, emit: Emit = ignore, memory_mb: float | None = None) -> Result:
    """Do the job in this process, with no limits. `memory_mb` only guides the model's plan."""
    emit(Phase("load"))  # Checking a model's options and needs may import libraries.
    spec = spec_of(job.model, job.function)
    if refusal := spec.refusal(job.puzzle, job.task):
        raise UnsupportedError(refusal)
    emit(Phase("build"))
    settings = Settings(threads=job.threads, seed=job.seed, memory_mb=memory_mb)
    driver = None if spec.model is AUTO else Driver(spec, settings, emit)
    puzzle = driver.reduce(job.puzzle) if driver else Reduced(job.puzzle)
    if settled := _settle(job, puzzle, emit):
        emit(Chosen(INSPECTION))
        return settled
    return _attempt(job, puzzle, driver) if driver else _try_in_turn(job, puzzle, settings, emit)


def _try_in_turn(job: Job, puzzle: Reduced, settings: Settings, emit: Emit) -> Result:
    answer, refusal = None, f"no complete model takes {len(puzzle.rows):,} empty rows"
    for driver in auto.drivers(job, puzzle, settings, emit):
        try:
            answer = _attempt(job, puzzle, driver)
        except UnsupportedError as error:
            refusal = str(error)
            if job.task is Task.COUNT and driver.spec.info.name != "lookahead":
                raise  # Saved units or a memory limit: the next model would be no remedy.
            continue
        if answer.status is not Status.UNKNOWN or job.only_units is not None:
            return answer
    if answer is None:
        raise UnsupportedError(f"the task {job.task} is out of reach: {refusal}")
    if wiped_out := puzzle.wiped_out_line():
        emit(Chosen(INSPECTION))
        return job.result(Status.IMPOSSIBLE, reason=wiped_out)
    return replace(answer, reason=f"{answer.reason}, and {refusal}")


def _settle(job: Job, puzzle: Reduced, emit: Emit) -> Result | None:
    """The answer, if it needs no search."""
    counts = job.task in (Task.COUNT, Task.LIST)
    if obstacle := puzzle.obstacle():
        return replace(
            count_answer(job, {}) if counts else job.result(Status.IMPOSSIBLE), reason=obstacle
        )
    if puzzle.rows:
        return None
    board = _frozen(puzzle.whole_board([]))
    if job.task is Task.LIST:
        emit(Found(board, 1 if job.fundamental else None))
    return count_answer(job, {1: 1}) if counts else job.result(Status.SOLVED, solution=board)


def _attempt(job: Job, puzzle: Reduced, driver: Driver) -> Result:
    try:
        if job.task is Task.COUNT:
            answer = count_solutions(job, puzzle, driver)
        elif job.task is Task.LIST:
            answer = _list_solutions(job, puzzle, driver)
        elif job.task is Task.FIRST:
            answer = _one_board(job, first_solution(puzzle, driver, job.prefix))
        else:
            answer = _one_board(job, driver.find_one(puzzle))
    except GaveUp as gave_up:
        answer = job.result(Status.UNKNOWN, reason=str(gave_up))
    return replace(answer, effort=dict(driver.effort))


def _one_board(job: Job, board: Solution | None) -> Result:
    if board is None:
        return job.result(Status.IMPOSSIBLE)
    return job.result(Status.SOLVED, solution=_frozen(board))


def _list_solutions(job: Job, puzzle: Reduced, driver: Driver) -> Result:
    symmetries = kept_symmetries(job.puzzle) if job.fundamental else ()
    listed = 0

    def visit(board: Solution) -> bool:
        nonlocal listed
        class_size = class_size_if_first(board, symmetries) if symmetries else None
        if class_size or not symmetries:
            listed += 1
            driver.emit(Found(tuple(board), class_size))
        return listed != job.limit

    driver.search(puzzle, visit)
    status = Status.SOLVED if listed else Status.IMPOSSIBLE
    return job.result(status, count=None if listed == job.limit else listed)


def _frozen(board: Solution) -> Solution:
    if len(board) <= MAX_TUPLE_ROWS:
        return tuple(board)
    return board if isinstance(board, array) else array("i", board)
