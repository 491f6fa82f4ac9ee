"""What a lecturer can ask for, and the exam that follows from it."""

from collections.abc import Iterable
from contextlib import closing
from os import PathLike
from typing import TypedDict

from queenslab.core.answers import Task
from queenslab.core.puzzle import CLASSIC, Puzzle
from queenslab.errors import InputError, require_one_of
from queenslab.grading.exam import Question, Reference, exam_of_sizes, question
from queenslab.grading.hand_ins import model_of
from queenslab.grading.model_process import ModelProcess
from queenslab.grading.reference import checked_reference
from queenslab.runners.bench.suite import load_suite
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.loading.functions import Solutions
from queenslab.runners.timed_runs import DEFAULT_SECONDS

GRADING_MEMORY_MB = 1024.0
FilePath = str | PathLike[str]


class Assignment(TypedDict, total=False):
    """The keywords that say what is asked."""

    sizes: Iterable[int] | None
    """Default: 1 to 8, and a few larger puzzles that only a wrong answer can fail."""
    rules: str | None
    empty: bool
    """Set no givens."""
    task: Task | str | None
    """Default: list."""
    suite: FilePath | None
    """Take the puzzles, tasks and limits from this suite."""
    reference: FilePath | Solutions | None
    """Take the right answers from this model."""
    time_limit: float | None
    """Seconds for each puzzle. Default: 10."""
    memory_limit: float | None
    """Megabytes. Default: 1,024."""


def exam_of(asked: Assignment) -> list[Question]:
    if unknown := asked.keys() - Assignment.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    require_one_of("task", asked.get("task") or Task.LIST, Task)
    named_reference = asked.get("reference")
    if not named_reference:
        return _questions(asked, reference=None)
    model = model_of(named_reference)
    with closing(ModelProcess(model)) as process:
        exam = _questions(asked, checked_reference(process, model.own.name))
    if not any(each.count for each in exam):
        raise InputError("the reference has no solution for any puzzle; choose larger sizes")
    return exam


def _questions(asked: Assignment, reference: Reference | None) -> list[Question]:
    suite = asked.get("suite")
    if suite is not None:
        return _questions_of_suite(suite, asked, reference)
    limits = Limits(
        seconds=asked.get("time_limit", DEFAULT_SECONDS),
        memory_mb=asked.get("memory_limit", GRADING_MEMORY_MB),
    )
    questions = exam_of_sizes(
        sizes=asked.get("sizes"),
        rules=Puzzle(1, rules=asked.get("rules") or CLASSIC).rules,  # A puzzle checks the name.
        only_empty=bool(asked.get("empty")),
        task=Task(asked.get("task") or Task.LIST),
        limits=limits,
        reference=reference,
    )
    return list(questions)


def _questions_of_suite(
    suite: FilePath, asked: Assignment, reference: Reference | None
) -> list[Question]:
    has_sizes = asked.get("sizes") is not None
    if has_sizes or asked.get("task") or asked.get("empty") or asked.get("rules"):
        raise InputError("a suite sets the puzzles and tasks: leave out the other options")
    loaded = load_suite(suite, ["auto"], asked.get("time_limit"), asked.get("memory_limit"))
    # Each puzzle and task is asked once, and is a part of its own.
    jobs = {(run.job.puzzle, run.job.task): run.job for run in loaded.planned_runs}
    if any(job.fundamental or job.maximize for job in jobs.values()):
        raise InputError(f"{suite}: fundamental and maximize cannot be graded")
    exam = [
        question(job.puzzle, job.task, job.limits, part, reference) for part, job in jobs.items()
    ]
    return sorted(exam, key=lambda each: each.puzzle.n)
