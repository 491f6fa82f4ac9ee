"""Checks someone's own model, or a whole class's, and says what is wrong."""

import inspect
import textwrap
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.resources import files
from os import PathLike
from pathlib import Path

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError, require_one_of
from queenslab.grading.attempts import attempt_all
from queenslab.grading.diagnosis import diagnose
from queenslab.grading.exam import DEFAULT_SIZES, grading_puzzles
from queenslab.grading.findings import Finding
from queenslab.grading.marks import Grade, Grades
from queenslab.grading.static_checks import static_checks
from queenslab.grading.submissions import find_models, model_path, write_feedback
from queenslab.grading.worker import Model
from queenslab.models.registry import TEACHING_MODELS
from queenslab.runners.catalogue import MAX_SOURCE_BYTES
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.loading.functions import Solutions, pack
from queenslab.runners.loading.notebooks import read_program
from queenslab.runners.timed_runs import DEFAULT_SECONDS

GRADING_MEMORY_MB = 1024.0


def grade(
    file: str | PathLike[str] | Solutions,
    *,
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = GRADING_MEMORY_MB,
    sizes: Iterable[int] = DEFAULT_SIZES,
) -> Grade:
    """Try a model file, a notebook or a function on puzzles, each within the time limit.

    It runs in a child process with all your rights. That contains accidents, but it is no sandbox.
    """
    limits, puzzles = Limits(time_limit, memory_limit), grading_puzzles(sizes)
    if callable(file):
        function = pack(file)
        return _grade(function.name, function, _source_of(file), puzzles, limits)
    path = model_path(file)
    try:
        program = read_program(path)
    except (InputError, OSError) as error:  # One student's broken file must not stop a class.
        return Grade(str(file), (Finding("syntax", str(error)),), 0, 0, len(puzzles))
    graded = _grade(str(file), path.resolve(), program.source, puzzles, limits)
    places = ((each, *program.place(each.line)) for each in graded.findings)
    return replace(graded, findings=tuple(replace(f, cell=c, line=line) for f, c, line in places))


def grade_all(
    paths: Iterable[str | PathLike[str]] | str | PathLike[str],
    *,
    time_limit: float | None = DEFAULT_SECONDS,
    memory_limit: float | None = GRADING_MEMORY_MB,
    sizes: Iterable[int] = DEFAULT_SIZES,
    feedback: str | PathLike[str] | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Grades:
    """`grade` these files, and the models in these folders at any depth.

    `feedback` is a folder for one text file a student. `progress` is told files done, and of all.
    """
    named = [Path(paths)] if isinstance(paths, str | PathLike) else list(map(Path, paths))
    folder = None if feedback is None else Path(feedback)
    sizes = sorted({puzzle.n for puzzle in grading_puzzles(sizes)})
    models, skipped = find_models(named, folder)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    grades: list[Grade] = []
    for model in models:
        if progress:
            progress(len(grades), len(models))
        grades.append(grade(model, time_limit=time_limit, memory_limit=memory_limit, sizes=sizes))
    found = Grades(tuple(grades), tuple(skipped))
    if folder:
        write_feedback(found, named, folder)
    return found


def starter(name: str) -> str:
    """A model file to fill in, for cpsat, csp, sat or backtrack."""
    require_one_of("starter", name, TEACHING_MODELS)
    folder = files("queenslab.grading") / "templates"
    parts = ("starter-head.txt", f"starter-{name}.txt")
    return "\n".join((folder / part).read_text("utf-8") for part in parts)


def _grade(
    name: str, model: Model, source: bytes, puzzles: Sequence[Puzzle], limits: Limits
) -> Grade:
    attempts = attempt_all(model, puzzles, limits)
    findings, correct = diagnose(attempts, static_checks(source[:MAX_SOURCE_BYTES]))
    return Grade(name, tuple(findings), correct, len(attempts), len(puzzles))


def _source_of(function: Solutions) -> bytes:
    """On the lines that it has in its file or cell."""
    with suppress(OSError, TypeError):
        lines, first = inspect.getsourcelines(function)
        return ("\n" * (first - 1) + textwrap.dedent("".join(lines))).encode()
    return b""
