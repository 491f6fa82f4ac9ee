"""Checks someone's own model, or a whole class's, and says what is wrong."""

import inspect
import textwrap
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

from queenslab._util.text import some
from queenslab.errors import InputError
from queenslab.grading.asking import ask_all
from queenslab.grading.assignment import Assignment, FilePath, exam_of
from queenslab.grading.diagnosis import diagnose
from queenslab.grading.exam import Question
from queenslab.grading.feedback import prepare_folder, write_feedback
from queenslab.grading.findings import Finding, Kind
from queenslab.grading.hand_ins import model_of
from queenslab.grading.marks import Grade, Grades, Skipped
from queenslab.grading.model_process import ModelProcess
from queenslab.grading.static_checks import static_checks, uses_chance
from queenslab.grading.submissions import Student, Submission, find_students
from queenslab.grading.worker import Model
from queenslab.runners.loading.files_used import files_used
from queenslab.runners.loading.functions import Solutions, pack
from queenslab.runners.loading.notebooks import Program, read_program
from queenslab.runners.loading.spec import MODEL_FILES, is_command

_MAX_COPIED_MB = 200
_NO_CODE = Program(b"")


def grade(file: FilePath | Solutions, **assignment: Unpack[Assignment]) -> Grade:
    """Try a model file, a notebook or a function on puzzles, each within the time limit.

    A file runs in a scratch folder, confined to its own files. A function is not confined, and
    neither is a command such as "program:command=./queens".
    """
    if not callable(file):
        model_of(file)  # This refuses a folder, which `grade_all` would take.
        return grade_all([file], **assignment).grades[0]
    function = pack(file)
    submission = Submission(function.name, Model(function), files=())
    return _grade(submission, exam_of(assignment), _code_of(file))


def grade_all(
    paths: Iterable[FilePath] | FilePath,
    *,
    feedback: FilePath | None = None,
    progress: Callable[[int, int], None] | None = None,
    on_grades: Callable[[Grades], None] | None = None,
    **assignment: Unpack[Assignment],
) -> Grades:
    """`grade` these files, and the models in these folders at any depth.

    `feedback` is a folder for one text file a student. `progress` is told students done, and of
    all. After each student, `on_grades` is handed the grades so far.
    """
    named = [paths] if isinstance(paths, str | PathLike) else list(paths)
    folder = None if feedback is None else Path(feedback)
    withheld = _lecturers_files(folder, assignment.get("reference"))
    students, skipped, base = _students_in(named, withheld)
    if not students:
        only = f", only {some(each.file for each in skipped)}" if skipped else ""
        raise InputError(f"the folder {named[0]} has no model file{only}")
    exam = exam_of(assignment)
    found = Grades(grades=(), skipped=tuple(skipped))
    if folder:
        prepare_folder(folder, students, base)
    for done, student in enumerate(students):
        if progress:
            progress(done, len(students))
        grades = [replace(each, student=student.name) for each in _grades_of(student, exam)]
        found = Grades((*found.grades, *grades), (*found.skipped, *student.skipped))
        if folder:
            write_feedback(folder, student, grades, base)
        if on_grades:
            on_grades(found)
    return found


def _lecturers_files(feedback: Path | None, reference: FilePath | Solutions | None) -> list[Path]:
    """What is neither graded nor shown to a submission, even if it is in the class's folder."""
    files = [feedback.resolve()] if feedback else []
    if reference:
        own = model_of(reference).own
        if isinstance(own, Path):
            files += files_used(own)
    return files


def _students_in(
    named: Sequence[FilePath], withheld: Sequence[Path]
) -> tuple[list[Student], list[Skipped], Path]:
    """As `find_students`, but a command such as "program:command=./queens" is a student too."""
    if len(named) == 1 and is_command(str(named[0])):
        command = str(named[0])
        submission = Submission(command, model_of(command), files=())
        return [Student("program", command, [submission])], [], Path()
    return find_students(named, withheld)


def _grades_of(student: Student, exam: Sequence[Question]) -> Iterator[Grade]:
    def ungraded(name: str, kind: Kind, cause: object) -> Grade:
        finding = Finding(kind, str(cause), needs_look=True)
        puzzles = sum(not each.extra for each in exam)
        return Grade(name, (finding,), correct=0, tried=0, puzzles=puzzles, mark=None)

    if not student.submissions:
        found = some(f"{Path(each.file).name} ({each.reason})" for each in student.skipped)
        yield ungraded(student.place, "no-function", f"there is no model file, only {found}")
    for submission in student.submissions:
        try:
            if sum(each.stat().st_size for each in submission.files) > _MAX_COPIED_MB << 20:
                raise InputError(f"its files are past the limit of {_MAX_COPIED_MB} MB")
            own = submission.model.own
            program = read_program(own) if isinstance(own, Path) else _NO_CODE
            yield _grade(submission, exam, program)
        except (InputError, OSError) as error:  # One student's broken file must not stop a class.
            cause = getattr(error, "strerror", None) or error
            yield ungraded(submission.name, "syntax", cause)


def _grade(submission: Submission, exam: Sequence[Question], program: Program) -> Grade:
    is_random = _uses_chance(submission, program)
    attempts, questions = ask_all(ModelProcess(submission.model, submission.files), exam, is_random)
    statements, _ = program.parsed()
    findings = []
    for finding in diagnose(attempts, static_checks(statements)):
        cell, line = program.place(finding.line)
        findings.append(replace(finding, cell=cell, line=line))
    right = [each.question for each in attempts if each.is_right]
    needs_look = any(each.needs_look for each in findings)
    return Grade(
        submission.name,
        tuple(findings),
        correct=len(right),
        tried=len(attempts),
        puzzles=len(questions),
        mark=None if needs_look else _mark(questions, right),
    )


def _mark(questions: Sequence[Question], right: Sequence[Question]) -> int:
    """The percentage of the parts in which every question is right."""
    asked_by_part = Counter(each.part for each in questions)
    right_by_part = Counter(each.part for each in right)
    earned = sum(right_by_part[part] == asked for part, asked in asked_by_part.items())
    return 100 * earned // len(asked_by_part)


def _uses_chance(submission: Submission, program: Program) -> bool:
    """Whether the program, or any other source file of the submission, mentions a generator."""
    sources = [program.source]
    for file in submission.files:
        if file.suffix.lower() in (".h", *MODEL_FILES) and file.suffix != ".ipynb":
            sources.append(file.read_bytes())
    return any(map(uses_chance, sources))


def _code_of(function: Solutions) -> Program:
    """Its source, on the lines that it has in its file or cell."""
    with suppress(OSError, TypeError):
        lines, first = inspect.getsourcelines(function)
        return Program(("\n" * (first - 1) + textwrap.dedent("".join(lines))).encode())
    return _NO_CODE
