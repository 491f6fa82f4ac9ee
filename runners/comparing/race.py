"""Times several models on one puzzle, and checks that they agree."""

import json
import os
import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from queenslab.core.answers import Task
from queenslab.core.puzzle import Columns, Puzzle
from queenslab.errors import InputError, require_between, require_one_of
from queenslab.models.registry import TEACHING_MODELS
from queenslab.notations import PuzzleLike, as_puzzle
from queenslab.runners.comparing.table import Comparison
from queenslab.runners.isolation.events import Emit, Progress, ignore
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.judge import Claim, Dispute, judge
from queenslab.runners.loading.functions import Function, Solutions, pack
from queenslab.runners.loading.spec import expanded, parse_spec
from queenslab.runners.store.context import PuzzleInfo, command_options
from queenslab.runners.store.digests import model_digests
from queenslab.runners.store.folder import Folder
from queenslab.runners.store.planned import PlannedRun
from queenslab.runners.tasks.job import Job
from queenslab.runners.timed_runs import (
    DEFAULT_MEMORY_MB,
    DEFAULT_SECONDS,
    ListedBoards,
    Run,
    timed_run,
)

MAX_REPEAT = 1000
_MAX_QUOTED_PUZZLE = 500

Entrants = Mapping[str, Function | None]
"""The models' names, each with its function if it is one."""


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
    out: str | os.PathLike[str] | None = None,
    on_run: Callable[[Run], None] | None = None,
) -> Comparison:
    """Run each model in a process of its own, `repeat` times, and check the answers.

    A model is a name, the path of a model file, or a function `solutions(n, queens)`.
    With `out`, each run is saved in that folder, and those already there are not made again.
    `on_run` is handed each new run as it ends.
    """
    require_one_of("task", task, Task)
    job = Job(as_puzzle(puzzle), Task(task), threads=threads, seed=seed, fundamental=fundamental)
    names, limits = entrants(models), Limits(time_limit, memory_limit)
    check_request(job, repeat)
    if out is None:
        return compare_job(job, names, limits, repeat, on_run=on_run)
    words = ["--task", job.task, *option_words(job, names, limits, repeat, out)]
    with closing(Folder(out, "compare", _command_for(job.puzzle, words))) as folder:
        return compare_job(job, names, limits, repeat, folder=folder, on_run=on_run)


def option_words(
    job: Job, models: Entrants, limits: Limits, repeat: int, out: str | os.PathLike[str]
) -> list[str]:
    """The options of `queenslab compare` that make these runs, but for the puzzle and the task."""
    return command_options(
        models=",".join(models),
        repeat=repeat,
        fundamental=job.fundamental,
        time_limit=limits.seconds,
        memory_limit=limits.memory_mb,
        threads=job.threads,
        seed=job.seed,
        out=out,
    )


def _command_for(puzzle: Puzzle, words: Sequence[str]) -> str:
    text = json.dumps({key: value for key, value in puzzle.to_json().items() if value})
    if puzzle.is_empty or len(text) > _MAX_QUOTED_PUZZLE:
        source = str(puzzle.n) if puzzle.is_empty else "PUZZLE"
        return shlex.join(["queenslab", "compare", source, *words])
    return f"echo {shlex.quote(text)} | {shlex.join(['queenslab', 'compare', '-', *words])}"


def model_names(models: Iterable[str] | str) -> list[str]:
    """The distinct models, each checked. A string is split at commas."""
    names = models.split(",") if isinstance(models, str) else list(models)
    if not names:
        raise InputError("name at least one model")
    return list(dict.fromkeys(parse_spec(name).text for name in expanded(names)))


def entrants(models: Iterable[str | Solutions] | str | Solutions) -> Entrants:
    if isinstance(models, str):
        return dict.fromkeys(model_names(models))
    found: dict[str, Function | None] = {}
    for model in dict.fromkeys([models] if callable(models) else list(models)):
        if callable(model):
            function = pack(model)  # Two cells may each have defined a `solutions`.
            namesakes = sum(bool(each and each.name == function.name) for each in found.values())
            found[f"{function.name} {namesakes + 1}" if namesakes else function.name] = function
        else:
            found |= dict.fromkeys(model_names([model]))
    if not found:
        raise InputError("name at least one model")
    return found


def check_request(job: Job, repeat: int) -> None:
    """Call before anything is run or saved."""
    require_between("repeat", repeat, 1, MAX_REPEAT)
    if job.fundamental and job.task not in (Task.COUNT, Task.LIST):
        raise InputError(f"fundamental goes with the tasks count and list, not {job.task}")


def compare_job(
    job: Job,
    models: Entrants,
    limits: Limits,
    repeat: int = 1,
    emit: Emit = ignore,
    folder: Folder | None = None,
    label: str = "",
    on_run: Callable[[Run], None] | None = None,
) -> Comparison:
    """Give the job to each model. `emit` is told the progress, and `folder` saves each run."""
    info = PuzzleInfo.of(job.puzzle, label)
    digests = {model: model_digests(model, models[model]) for model in models}
    jobs = {model: replace(job, model=model, function=models[model]) for model in models}
    planned_runs = [  # Interleaved, so that a slow spell hits every model alike.
        PlannedRun(info, jobs[model], model, number, limits, digests[model])
        for number in range(repeat)
        for model in models
    ]
    if folder:
        folder.refuse_changes(planned_runs)
    runs: list[Run] = []
    listed: dict[str, ListedBoards] = {}
    for done, planned in enumerate(planned_runs):
        emit(Progress(f"{job.task} n={job.puzzle.n} with {planned.model}", done, len(planned_runs)))
        if folder and (saved := folder.saved.get(planned.key)) and not saved.skipped:
            runs.append(saved.as_run(job.puzzle))
            continue
        boards = ListedBoards(planned.job)
        runs.append(timed_run(planned.job, limits, boards))
        if runs[-1].result.answered or planned.model not in listed:
            listed[planned.model] = boards
        if folder:
            folder.add(planned.record(runs[-1]))
        if on_run:
            on_run(runs[-1])
    claims = [replace(Claim.of(run.result, run), answered_by=run.result.model) for run in runs]
    verdict, found = judge(claims, missed=partial(_missed_board, listed))
    disputes = tuple({dispute.message: dispute for dispute in found}.values())
    if disputes and job.task is Task.COUNT:
        disputes += _boards_behind(job, models, claims, disputes, limits)
    return Comparison(job.puzzle, job.task, verdict, tuple(runs), disputes)


def _missed_board(listed: Mapping[str, ListedBoards], one: Claim, other: Claim) -> Columns | None:
    ours, theirs = listed.get(one.model), listed.get(other.model)
    # The boards kept may be those of another repeat, which prove nothing against this one.
    if ours and theirs and theirs.digest() == other.digest:
        return ours.one_missing_from(theirs)
    return None


def _boards_behind(
    job: Job, models: Entrants, claims: Sequence[Claim], disputes: Sequence[Dispute], limits: Limits
) -> tuple[Dispute, ...]:
    """Totals come without boards, so have the disputing models, and a sound one, list theirs."""
    sound = [claim.model for claim in claims if claim.answered and not claim.faults]
    names = [*sound[:1], *(model for each in disputes for model in each.models)]
    listing = compare_job(
        replace(job, task=Task.LIST), {each: models[each] for each in names}, limits
    )
    said = {dispute.message for dispute in disputes}
    return tuple(each for each in listing.disputes if each.board and each.message not in said)
