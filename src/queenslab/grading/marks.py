"""Grades, and how they read: for one student, for a class, and in a notebook."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

from queenslab._util.codec import Plain, json_object
from queenslab._util.text import counted, html_table, printable
from queenslab.grading.finding_text import FINDING_HEADINGS, finding_row, finding_text
from queenslab.grading.findings import Finding

HEADINGS = "file", "passed", "correct", "puzzles", "findings", "likely mistakes", "student", "mark"


@dataclass(frozen=True)
class Grade(Plain):
    file: str
    findings: tuple[Finding, ...]
    correct: int
    tried: int
    """Fewer than `puzzles` if it did not load, crashed or broke a limit."""
    puzzles: int
    mark: int | None = 0
    """The percentage of the exam's parts that are wholly right. None if it needs a look."""
    student: str = ""

    def _repr_html_(self) -> str:
        return html_table(_score(self), FINDING_HEADINGS, map(finding_row, self.findings))

    @property
    def passed(self) -> bool:
        return self.mark == 100

    @property
    def needs_look(self) -> bool:
        """Whether it was not understood, so that a person must give the mark."""
        return self.mark is None

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.mistake for each in self.findings if each.mistake))

    def to_text(self) -> str:
        """The findings, as the command line prints them."""
        return "\n\n".join([_score(self), *map(finding_text, self.findings)])


@dataclass(frozen=True)
class Skipped:
    file: str
    reason: str


@dataclass(frozen=True)
class Grades(Plain):
    """A class's grades, and the files that were not graded."""

    grades: tuple[Grade, ...]
    skipped: tuple[Skipped, ...]

    def _repr_html_(self) -> str:
        return html_table(total(self), HEADINGS, map(row, self.students), map(note, self.skipped))

    @property
    def students(self) -> tuple[Grade, ...]:
        """One grade for each student."""
        by_student: dict[str, list[Grade]] = {}
        for each in self.grades:
            by_student.setdefault(each.student, []).append(each)
        return tuple(map(_of_one_student, by_student.values()))

    @property
    def needing_look(self) -> int:
        """How many students have no mark."""
        return sum(each.needs_look for each in self.students)

    @property
    def passed(self) -> bool:
        return all(each.passed for each in self.students)

    def to_json(self) -> dict[str, Any]:
        findings = [
            {"file": graded.file} | finding.to_json()
            for graded in self.grades
            for finding in graded.findings
        ]
        return json_object(self) | {"findings": findings}


def _of_one_student(grades: Sequence[Grade]) -> Grade:
    """Which of several files is the student's answer, only a person can tell."""
    if len({each.mark for each in grades}) == 1:
        return grades[0]
    marks = (f"{PurePath(x.file).name} {'no mark' if x.needs_look else x.mark}" for x in grades)
    words = f"the student's files get different marks: {', '.join(marks)}"
    worst = min(grades, key=lambda each: each.correct)
    finding = Finding("several-files", printable(words), needs_look=True)
    return replace(worst, findings=(finding, *worst.findings), mark=None)


def row(graded: Grade) -> list[str]:
    """The cells under `HEADINGS`."""
    return [
        printable(graded.file),
        "yes" if graded.passed else "no",
        str(graded.correct),
        str(graded.puzzles),
        " ".join(dict.fromkeys(each.kind for each in graded.findings)),
        " ".join(graded.mistakes),
        printable(graded.student),
        "" if graded.needs_look else str(graded.mark),
    ]


def total(grades: Grades) -> str:
    """The sentence that sums up a class."""
    passed = sum(each.passed for each in grades.students)
    words = f"{passed} of {counted(len(grades.students), 'student')} passed"
    if grades.needing_look:
        words += f", {grades.needing_look} without a mark until someone looks"
    if grades.skipped:
        words += f", and {counted(len(grades.skipped), 'file')} skipped"
    return words


def note(skipped: Skipped) -> str:
    return printable(f"Skipped {skipped.file}: {skipped.reason}")


def _score(graded: Grade) -> str:
    file = printable(graded.file)
    if graded.needs_look:
        return f"{file}: needs a look, and has no mark"
    verdict = "passed" if graded.passed else "failed"
    score = f"{file}: {verdict}, {graded.correct} of {graded.puzzles} puzzles right"
    if untried := graded.puzzles - graded.tried:
        score += f", {untried} not tried"
    if not graded.passed:
        score += f"; mark {graded.mark} of 100"
    return score
