"""Grades, and how they read: for one student, for a class, and in a notebook."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from queenslab._util.codec import Plain, json_object
from queenslab._util.text import counted, html_table, printable
from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle
from queenslab.grading.findings import Finding
from queenslab.grading.mistakes import fits
from queenslab.notations import format_board

HEADINGS = "file", "passed", "correct", "puzzles", "findings", "likely mistakes", "student", "mark"
_MAX_DRAWN_SIZE = 26
_MAX_CALL = 2000


@dataclass(frozen=True)
class Grade(Plain):
    file: str
    findings: tuple[Finding, ...]
    correct: int
    tried: int
    """Fewer than `puzzles` if it did not load, crashed or broke a limit."""
    puzzles: int
    mark: int = 0
    """From 0 to 100: the share of the exam's parts that are wholly right."""
    student: str = ""

    def _repr_html_(self) -> str:
        rows = (
            (each.kind, _place(each), each.message, _board(each)[0], each.advice or "")
            for each in self.findings
        )
        return html_table(_score(self), ("finding", "where", "what", "board", "advice"), rows)

    @property
    def passed(self) -> bool:
        return self.mark == 100

    @property
    def mistakes(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(each.mistake for each in self.findings if each.mistake))

    def to_text(self) -> str:
        """The findings, as the command line prints them."""
        return "\n\n".join([_score(self), *("\n".join(_lines(each)) for each in self.findings)])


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
        """Each student's grade, which among several files is the best."""
        best: dict[str, Grade] = {}
        for each in self.grades:
            best[each.student] = max(best.get(each.student, each), each, key=lambda x: x.mark)
        return tuple(best.values())

    @property
    def passed(self) -> bool:
        return all(each.passed for each in self.students)

    def to_json(self) -> dict[str, Any]:
        findings = [{"file": g.file} | each.to_json() for g in self.grades for each in g.findings]
        return json_object(self) | {"findings": findings}


def row(graded: Grade) -> list[str]:
    return [
        printable(graded.file),
        "yes" if graded.passed else "no",
        str(graded.correct),
        str(graded.puzzles),
        " ".join(dict.fromkeys(each.kind for each in graded.findings)),
        " ".join(graded.mistakes),
        printable(graded.student),
        str(graded.mark),
    ]


def total(grades: Grades) -> str:
    passed = sum(each.passed for each in grades.students)
    skipped = f", and {counted(len(grades.skipped), 'file')} skipped" if grades.skipped else ""
    return f"{passed} of {counted(len(grades.students), 'student')} passed{skipped}"


def note(skipped: Skipped) -> str:
    return printable(f"Skipped {skipped.file}: {skipped.reason}")


def _score(graded: Grade) -> str:
    verdict = "passed" if graded.passed else "failed"
    untried = graded.puzzles - graded.tried
    score = (
        f"{printable(graded.file)}: {verdict}, {graded.correct} of {graded.puzzles} puzzles right"
    )
    score += f", {untried} not tried" if untried else ""
    return score + ("" if graded.passed else f"; mark {graded.mark} of 100")


def _lines(finding: Finding) -> Iterator[str]:
    yield f"{finding.kind}: {_place(finding)}".rstrip()
    yield _paragraph(finding.message)
    columns, picture = _board(finding)
    if columns:
        yield _paragraph(columns)
    if picture:
        yield textwrap.indent(picture, "    ")
    if finding.advice:
        yield _paragraph(f"Likely mistake: {finding.advice}")


def _place(finding: Finding) -> str:
    parts = []
    if puzzle := finding.puzzle:
        blocks = f", blocked={list(puzzle.blocks)}" if puzzle.blocks else ""
        weights = f", weights={list(map(list, puzzle.weights))}" if puzzle.weights else ""
        call = f"solutions({puzzle.n}, {list(puzzle.queens)}{blocks}{weights})"
        parts.append(call if len(call) < _MAX_CALL and not puzzle.regions else puzzle.describe())
        if puzzle.queens and puzzle.n <= _MAX_DRAWN_SIZE:
            parts.append(f"given {' '.join(square_name(each, puzzle.n) for each in puzzle.queens)}")
    parts += [f"cell {finding.cell}"] if finding.cell else []
    parts += [f"line {finding.line}"] if finding.line else []
    return ", ".join(parts)


def _board(finding: Finding) -> tuple[str, str]:
    """As a list, and as a picture if it makes one."""
    puzzle, board = finding.puzzle, finding.board
    if puzzle is None or board is None:
        return "", ""
    is_drawn = fits(tuple(board), puzzle.n) and puzzle.n <= _MAX_DRAWN_SIZE
    return str(list(board)), format_board(Puzzle(puzzle.n), board) if is_drawn else ""


def _paragraph(text: str) -> str:
    return textwrap.fill(text, 88, initial_indent="  ", subsequent_indent="  ")
