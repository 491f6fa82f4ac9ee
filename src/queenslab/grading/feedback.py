"""A text file for each student, with that student's findings only."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from queenslab._util.saving import destination
from queenslab.errors import InputError
from queenslab.grading.marks import Grade, note
from queenslab.grading.submissions import Student

_OURS = re.compile(r"Skipped .*|.*: (?:passed|failed), \d+ of \d+ puzzles right.*")


def prepare_folder(folder: Path, students: Sequence[Student], base: Path) -> None:
    """Refuse it, before any work is done, if feedback there could replace someone's own file."""
    inside = {*base.resolve().parents, base.resolve(), *(Path(x.place).resolve() for x in students)}
    others = (each for each in folder.glob("*") if each.suffix in (".py", ".ipynb"))
    if folder.resolve() in inside or (base.resolve() in folder.resolve().parents and any(others)):
        raise InputError(f"feedback needs a folder of its own, not {folder}")
    for file in (folder / f"{student.name}.txt" for student in students):
        if file.exists() and not _OURS.match(file.read_text("utf-8", "replace")):
            raise InputError(f"{file} is not earlier feedback, and would be replaced")
    folder.mkdir(parents=True, exist_ok=True)


def write_feedback(folder: Path, student: Student, grades: Sequence[Grade], base: Path) -> None:
    texts = [replace(x, file=os.path.relpath(x.file, base)).to_text() for x in grades]
    texts += [note(replace(x, file=os.path.relpath(x.file, base))) for x in student.skipped]
    with destination(folder / f"{student.name}.txt") as stream:
        print(*texts, sep="\n\n", file=stream)
