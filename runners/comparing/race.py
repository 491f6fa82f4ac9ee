"""Times several models on one puzzle, and checks that they agree."""

import json
import os
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import count
from math import inf

from queenslab.core.answers import Answer, Dispute, Run, Task, answer_fields
from queenslab.core.puzzle import Columns, Puzzle
from queenslab.errors import InputError, require_between, require_one_of
from queenslab.models.registry import TEACHING_MODELS
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.comparing.shrinking import shrunk
from queenslab.runners.comparing.table import Comparison
from queenslab.runners.isolation.calls import sharing_imports
from queenslab.runners.isolation.events import Emit, Progress, ignore
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.judge import Verdict, judge
from queenslab.runners.loading.functions import Function, Solutions, pack
from queenslab.runners.loading.spec import expanded, parse_spec
from queenslab.runners.running.stream import prepare_for
from queenslab.runners.solving import FilePath
from queenslab.runners.store.context import PuzzleInfo, command_options
from queenslab.runners.store.digests import model_digests
from queenslab.runners.store.folder import Folder
from queenslab.runners.store.planned import PlannedRun
from queenslab.runners.tasks import TASKS, require_classes
from queenslab.runners.tasks.job import Job
from queenslab.runners.timed_runs import DEFAULT_MEMORY_MB, DEFAULT_SECONDS, ListedBoards, timed_run

MAX_REPEAT = 1000
_MAX_QUOTED_PUZZLE = 500

Solvers = Mapping[str, Function | None]
"""The models' names, each with its function if it is one."""


@sharing_imports()
def compare(
    puzzle: PuzzleLike,
    task: Task | str = Task.SOLVE,
    *,
    models: Iterable[str | Solutions] | str | Solutions = TEACHING_MODELS,
    repeat: int = 1,
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = DEFAULT_MEMORY_MB,
    threads: int = 1,
    seed: int = 0,
    fundamental: bool = False,
    maximize: bool = False,
    shrink: bool = False,
    out: str | os.PathLike[str] | None = None,
    on_run: Callable[[Run], None] | None = None,
) -> Comparison:
    """Run each model in a process of its own, `repeat` times, and check the answers.

    A model is a name, the path of a model file, or a function `solutions(n, queens)`.
    With `shrink`, a disagreement is cut down to a small puzzle, which is the result's `shrunk`.
    With `out`, each run is saved in that folder, and those already there are not made again.
    `on_run` is handed each new run as it ends.
    """
    require_one_of("task", task, Task)
    names = solvers_named(models)
    limits = Limits(time_limit, memory_limit)
    job = Job(
        as_puzzle(puzzle),
        Task(task),
        model="",  # Each of the models takes its place.
        threads=threads,
        seed=seed,
        fundamental=fundamental,
        limits=limits,
        maximize=maximize,
    )
    check_request(job, repeat)
    with ExitStack() as stack:
        folder = None
        if out is not None:
            line = _command_for(job, names, repeat, out, longest=_MAX_QUOTED_PUZZLE)
            folder = stack.enter_context(closing(Folder(out, "compare", line)))
        found = compare_job(job, names, repeat, folder=folder, on_run=on_run)
    return with_shrunk(found, job, names, repeat) if shrink else found


def with_shrunk(
    found: Comparison, job: Job, models: Solvers, repeat: int, emit: Emit = ignore
) -> Comparison:
    """Add the comparison on the smallest puzzle found that still shows a disagreement.

    Only the models in the dispute try each smaller puzzle, and then all run on the smallest.
    """
    if found.verdict is not Verdict.DISAGREE:
        return found
    disputing = {name: models[name] for each in found.disputes for name in each.models}
    if len(disputing) == 1:  # On a smaller puzzle, it may take a second model to show the fault.
        sound = [run.model for run in found.runs if run.answered and run.model not in disputing]
        disputing |= {name: models[name] for name in sound[:1]}
    smallest = found
    tries = count(1)
    # Many tries are harder than the puzzle, and would each use up the whole limit.
    enough = 2 + 5 * max(run.seconds.total for run in found.runs if run.model in disputing)
    limits = replace(job.limits, seconds=min(enough, job.limits.seconds or inf))

    def shows_fault(puzzle: Puzzle) -> bool:
        nonlocal smallest
        emit(Progress(f"shrinking {smallest.puzzle.describe()}", next(tries), None))
        trial = compare_job(replace(job, puzzle=puzzle, limits=limits), disputing, repeat)
        if trial.verdict is not Verdict.DISAGREE:
            return False
        smallest = trial
        return True

    small = replace(job, puzzle=shrunk(job.puzzle, shows_fault))
    if smallest is not found and len(disputing) < len(models):
        by_all = compare_job(small, models, repeat)
        if by_all.verdict is Verdict.DISAGREE:
            smallest = by_all
    return replace(found, shrunk=replace(smallest, command=_command_for(small, models, repeat)))


def option_words(job: Job, models: Solvers, repeat: int, out: FilePath | None) -> list[str]:
    """The options of `queenslab compare` that make these runs, but for the puzzle and the task."""
    return command_options(
        models=",".join(models),
        repeat=repeat,
        fundamental=job.fundamental,
        maximize=job.maximize,
        time_limit=job.limits.seconds,
        memory_limit=job.limits.memory_mb,
        threads=job.threads,
        seed=job.seed,
        out=out,
    )


def _command_for(
    job: Job, models: Solvers, repeat: int, out: FilePath | None = None, longest: float = inf
) -> str:
    """The command line that makes these runs. A puzzle of over `longest` characters is left out."""
    puzzle = job.puzzle
    words = ["--task", job.task, *option_words(job, models, repeat, out)]
    if puzzle == Puzzle(puzzle.n):
        return shlex.join(["queenslab", "compare", str(puzzle.n), *words])
    text = json.dumps({key: value for key, value in puzzle.to_json().items() if value})
    if len(text) > longest:
        return shlex.join(["queenslab", "compare", "PUZZLE", *words])
    return f"echo {shlex.quote(text)} | {shlex.join(['queenslab', 'compare', '-', *words])}"


def model_names(models: Iterable[str] | str) -> list[str]:
    """The distinct models, each checked. A string is split at commas."""
    names = models.split(",") if isinstance(models, str) else list(models)
    if not names:
        raise InputError("name at least one model")
    return list(dict.fromkeys(parse_spec(name).text for name in expanded(names)))


def solvers_named(models: Iterable[str | Solutions] | str | Solutions) -> Solvers:
    if isinstance(models, str):
        return dict.fromkeys(model_names(models))
    found: dict[str, Function | None] = {}
    for model in dict.fromkeys([models] if callable(models) else list(models)):
        if callable(model):
            function = pack(model)
            # Two cells of a notebook may each have defined a `solutions`.
            namesakes = [each for each in found.values() if each and each.name == function.name]
            name = f"{function.name} {len(namesakes) + 1}" if namesakes else function.name
            found[name] = function
        else:
            found |= dict.fromkeys(model_names([model]))
    if not found:
        raise InputError("name at least one model")
    return found


def check_request(job: Job, repeat: int) -> None:
    """Call before anything is run or saved."""
    require_between("repeat", repeat, 1, MAX_REPEAT)
    if job.fundamental:
        require_classes(job.task)


@sharing_imports()
def compare_job(
    job: Job,
    models: Solvers,
    repeat: int = 1,
    emit: Emit = ignore,
    folder: Folder | None = None,
    label: str = "",
    on_run: Callable[[Run], None] | None = None,
) -> Comparison:
    """Give the job to each model. `emit` is told the progress, and `folder` saves each run."""
    info = PuzzleInfo.of(job.puzzle, label).for_job(job)
    digests = {model: model_digests(model, models[model]) for model in models}
    jobs = {model: replace(job, model=model, function=models[model]) for model in models}
    planned_runs = [  # Interleaved, so that a slow spell hits every model alike.
        PlannedRun(info, jobs[model], model, number, digests[model])
        for number in range(repeat)
        for model in models
    ]
    if folder:
        folder.refuse_changes(planned_runs)
    saved_runs = folder.saved if folder else {}
    prepare_for(planned.job for planned in planned_runs if planned.key not in saved_runs)
    runs: list[Run] = []
    listed: dict[str, ListedBoards] = {}
    for done, planned in enumerate(planned_runs):
        emit(Progress(f"{job.task} n={job.puzzle.n} with {planned.model}", done, len(planned_runs)))
        saved = saved_runs.get(planned.key)
        if saved and not saved.skipped:
            runs.append(Run(**answer_fields(saved), puzzle=job.puzzle))
            continue
        boards = ListedBoards(planned.job)
        run = timed_run(planned.job, boards)
        runs.append(run)
        if run.answered or planned.model not in listed:
            listed[planned.model] = boards
        if folder:
            folder.add(planned.record(run))
        if on_run:
            on_run(run)
    verdict, found = judge(runs, missed=partial(_missed_board, listed))
    one_for_each_message = {dispute.message: dispute for dispute in found}
    disputes = tuple(one_for_each_message.values())
    listing_task = TASKS[job.task].boards_from
    if disputes and listing_task:
        disputes += _boards_behind(replace(job, task=listing_task), models, runs, disputes)
    return Comparison(job.puzzle, job.task, verdict, tuple(runs), disputes)


def _missed_board(listed: Mapping[str, ListedBoards], one: Answer, other: Answer) -> Columns | None:
    ours, theirs = listed.get(one.model), listed.get(other.model)
    # The boards kept may be those of another repeat, which prove nothing against this one.
    if ours and theirs and theirs.digest() == other.digest:
        return ours.one_missing_from(theirs)
    return None


def _boards_behind(
    job: Job, models: Solvers, runs: Sequence[Run], disputes: Sequence[Dispute]
) -> tuple[Dispute, ...]:
    """Totals come without boards, so have the disputing models, and a sound one, list theirs."""
    sound = [run.model for run in runs if run.answered and not run.faults]
    names = [*sound[:1], *(model for each in disputes for model in each.models)]
    listing = compare_job(job, {each: models[each] for each in names})
    said = {dispute.message for dispute in disputes}
    return tuple(each for each in listing.disputes if each.board and each.message not in said)
