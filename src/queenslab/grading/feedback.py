"""A text file for each student, with that student's findings only."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from queenslab._util.checksums import origin_by_checksum_line, with_checksum_line
from queenslab._util.saving import Origin, refuse_unless_replaceable, write_bytes
from queenslab.errors import InputError
from queenslab.grading.marks import Grade, note
from queenslab.grading.submissions import Student

# How feedback starts. A file that has no checksum, but starts so, may be feedback all the same.
_OPENING = re.compile(rb"Skipped .*|.*: (?:passed|failed), \d+ of \d+ puzzles right.*")


def prepare_folder(folder: Path, students: Sequence[Student], base: Path) -> None:
    """Refuse it, before any work is done, if feedback there could replace someone's own file."""
    if _holds_students_work(folder.resolve(), students, base.resolve()):
        raise InputError(f"feedback needs a folder of its own, not {folder}")
    for student in students:
        refuse_unless_replaceable(folder / f"{student.name}.txt", _origin_of)
    folder.mkdir(parents=True, exist_ok=True)


def _holds_students_work(folder: Path, students: Sequence[Student], base: Path) -> bool:
    if base.is_relative_to(folder):
        return True
    if any(folder == Path(student.place).resolve() for student in students):
        return True
    has_programs = any(each.suffix in (".py", ".ipynb") for each in folder.glob("*"))
    return folder.is_relative_to(base) and has_programs


def write_feedback(folder: Path, student: Student, grades: Sequence[Grade], base: Path) -> None:
    """Files are named from `base`, the class's folder."""
    texts = [replace(x, file=os.path.relpath(x.file, base)).to_text() for x in grades]
    texts += [note(replace(x, file=os.path.relpath(x.file, base))) for x in student.skipped]
    content = "".join(f"{text}\n\n" for text in texts).encode(errors="replace")
    write_bytes(folder / f"{student.name}.txt", with_checksum_line(content), _origin_of)


def _origin_of(file: Path) -> Origin:
    text = file.read_bytes()
    if origin := origin_by_checksum_line(text):
        return origin
    return Origin.UNCERTAIN if _OPENING.match(text) else Origin.USER
