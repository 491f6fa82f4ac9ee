"""The child's side of a job: settle it without a search if that can be done, or run a model."""

from dataclasses import replace
from types import SimpleNamespace

from queenslab.core.answers import Outcome, Result, Status
from queenslab.core.puzzle import Puzzle
from queenslab.core.theorems import impossible_by_theorem
from queenslab.errors import UnsupportedError
from queenslab.models.contract import GaveUp, Settings, Visit
from queenslab.models.reduced import Reduced
from queenslab.runners.auto import choice
from queenslab.runners.isolation.events import Emit, Phase, ignore, import_off_the_clock
from queenslab.runners.loading.driver import Chosen, Driver, Found, as_counters
from queenslab.runners.loading.spec import AUTO, spec_of
from queenslab.runners.tasks import TASKS
from queenslab.runners.tasks.job import INSPECTION, Job


def perform_for_parent(job: Job, emit: Emit) -> Result:
    """Leave the puzzle's squares out of the result. The parent has them, and they may be many."""
    return replace(perform(job, emit), puzzle=Puzzle(job.puzzle.n))


def perform(job: Job, emit: Emit = ignore) -> Result:
    """Do the job in this process. The caller enforces its limits, and has asked `Spec.refusal`."""
    emit(Phase("load"))  # Checking a model's options may import libraries.
    spec = spec_of(job.model, job.function)
    emit(Phase("build"))
    settings = Settings(
        threads=job.threads,
        seed=job.seed,
        memory_mb=job.limits.memory_mb,
        seconds=job.limits.seconds,
        scheme=job.scheme,
    )
    if spec.own is None:
        return perform_with(Driver(spec.for_job(job.puzzle, job.task), settings, emit), job)
    adapters = import_off_the_clock("queenslab.runners.loading.adapters", emit)
    return perform_with(adapters.driver_for(spec, settings, emit), job)


def perform_with(driver: Driver, job: Job) -> Result:
    if refusal := driver.refusal(job.puzzle, job.task):
        raise UnsupportedError(refusal)
    puzzle = driver.reduce(TASKS[job.task].as_modelled(job))
    # A model that is asked for by name is there to be measured, so only `auto` takes a theorem.
    theorem = impossible_by_theorem(job.puzzle) if driver.spec.model is AUTO else None
    obstacle = theorem or puzzle.obstacle()
    if obstacle or not puzzle.rows:
        return _by_inspection(job, puzzle, obstacle, driver)
    if driver.spec.model is AUTO:
        return _try_in_turn(job, puzzle, driver)
    return _attempt(job, puzzle, driver)


def _by_inspection(job: Job, puzzle: Reduced, obstacle: str | None, asked: Driver) -> Result:
    """Answer a puzzle that needs no search: it has an obstacle, or the givens fill the board.

    The task runs as usual, on a stand-in for the model that finds no board or just that one.
    """

    def search(model: object, visit: Visit, settings: Settings) -> None:
        if not obstacle:
            visit([])

    def boards_only(event: object) -> None:
        if type(event) is Found:
            asked.emit(event)

    asked.emit(Chosen(INSPECTION))
    stand_in = SimpleNamespace(build=lambda puzzle: None, search=search, LEXICOGRAPHIC=True)
    driver = Driver(spec_of("auto", None), asked.settings, boards_only, stand_in)
    return replace(_attempt(job, puzzle, driver), reason=obstacle, claimed=False)


def _try_in_turn(job: Job, puzzle: Reduced, auto: Driver) -> Result:
    """Try the models that `auto` chooses, until one gives an answer."""
    answer = None
    refusal = f"no complete model takes {len(puzzle.rows):,} empty rows"
    for driver in choice.drivers(job, puzzle, auto.settings, auto.emit):
        try:
            answer = _attempt(job, puzzle, driver)
        except UnsupportedError as error:
            refusal = str(error)
            if job.scheme or driver.spec.info.name == "join":
                raise  # The next model would be no remedy for saved units or a memory limit.
            continue
        if answer.status is not Status.UNKNOWN or job.only_units is not None:
            return answer
    if answer is None:
        raise UnsupportedError(f"the task {job.task} is out of reach: {refusal}")
    if wiped_out := puzzle.wiped_out_line():
        return _by_inspection(job, puzzle, wiped_out, auto)
    return replace(answer, reason=f"{answer.reason}, and {refusal}")


def _attempt(job: Job, puzzle: Reduced, driver: Driver) -> Result:
    try:
        answer = TASKS[job.task].run(job, puzzle, driver)
    except GaveUp as gave_up:
        driver.effort.update(as_counters(gave_up.effort))
        answer = job.result(reason=str(gave_up))
    except TimeoutError as stopped:
        answer = job.result(outcome=Outcome.TIMEOUT, reason=str(stopped))
    return replace(answer, effort=dict(driver.effort))
