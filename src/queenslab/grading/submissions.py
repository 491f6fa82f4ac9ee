"""Divides the folders that course sites export among the students."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from logging import getLogger
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from queenslab._util.saving import in_use
from queenslab._util.text import printable, some
from queenslab.errors import InputError
from queenslab.grading.hand_ins import Entry, entries_of, full_path, is_folder
from queenslab.grading.marks import Skipped
from queenslab.grading.own_files import SourceFiles
from queenslab.grading.worker import Model
from queenslab.runners.loading.spec import USED_BY_MODEL

_LECTURERS_SUFFIXES = ".csv", ".json", ".jsonl", ".toml", ".log"
_SCAFFOLDING = "test", "conftest", "setup", "__init__"


class Submission(NamedTuple):
    name: str
    model: Model
    files: Sequence[Path]
    """All that it may read, its own file included."""


@dataclass
class Student:
    """A folder, or the loose files of one name."""

    name: str
    place: str
    """The folder or file, as the user would write it."""
    submissions: list[Submission] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def find_students(
    paths: Sequence[str | PathLike[str]], withheld: Collection[Path] = ()
) -> tuple[list[Student], list[Skipped], Path]:
    """The students, what belongs to none, and their folder. `withheld` files are the lecturer's."""
    if not paths:
        raise InputError("name a model file to grade, or write one with --starter NAME FILE.py")
    entries = list(entries_of(paths, withheld))
    folders = [full_path(path) for path in paths if is_folder(path)]
    base = _common_folder([*folders, *(each.path.parent for each in entries)])
    roster = _Roster(SourceFiles(withheld), folders, is_one_path=len(paths) == 1)
    roster.divide(base, entries)
    students = roster.named_students(base)
    for student in students:
        _say_if_several(student)
        for file in {file for each in student.submissions for file in each.files}:
            in_use(file, USED_BY_MODEL)
    return students, roster.unassigned, base


class _Roster:
    """The students that are found so far. "Who is a student" in docs/grading.md has the rules."""

    def __init__(
        self, sources: SourceFiles, named_folders: Sequence[Path], *, is_one_path: bool
    ) -> None:
        self._sources = sources
        self._named_folders = named_folders
        self._is_one_folder = is_one_path and bool(named_folders)
        self._is_one_file = is_one_path and not named_folders
        self._students: dict[Path, Student] = {}
        """By their folder, or their loose files' path without its suffix."""
        self.unassigned: list[Skipped] = []

    def divide(self, base: Path, entries: Sequence[Entry]) -> None:
        """A folder that is named alone is one student's, if its only program is directly in it."""
        programs = self._programs(entries) if self._is_one_folder else []
        if len(programs) == 1 and programs[0].model and programs[0].path.parent == base:
            student = self._student(programs[0].path.with_suffix(""), programs[0])
            self._add_folder(student, entries)
        else:
            self._add_class(base, entries)

    def named_students(self, base: Path) -> list[Student]:
        """A name leaves out the folders that all share. No two are alike, even in lower case."""
        graded = [key for key, student in self._students.items() if student.submissions]
        shared = _common_folder(key.parent for key in graded) if graded else base
        taken = set()
        for key, student in self._students.items():
            start = shared if shared in key.parents else base
            name = "-".join(key.relative_to(start).parts)
            student.name = name
            copies = 1
            while student.name.casefold() in taken:
                copies += 1
                student.name = f"{name} ({copies})"
            taken.add(student.name.casefold())
        return list(self._students.values())

    def _add_class(self, folder: Path, entries: Sequence[Entry]) -> None:
        """Take each file or subfolder that is directly in this folder, but for the helpers."""
        helpers = self._helpers_of_loose_files(folder, entries)
        groups: dict[Path, list[Entry]] = {}
        for entry in entries:
            top = folder / entry.path.relative_to(folder).parts[0]
            groups.setdefault(top, []).append(entry)
        for path, group in groups.items():
            others = []
            for entry in group:
                if model := helpers.get(entry.path.resolve()):
                    self.unassigned.append(Skipped(entry.name, f"it goes with {model}"))
                else:
                    others.append(entry)
            if others:
                self._add(path, others)

    def _helpers_of_loose_files(self, folder: Path, entries: Sequence[Entry]) -> dict[Path, str]:
        """Each file that a loose model of this folder uses, with that model's name."""
        helpers: dict[Path, str] = {}
        for entry in entries:
            if entry.model and entry.path.parent == folder and self._sources.is_model(entry.path):
                _itself, *used = self._files_of_loose(entry)
                helpers |= dict.fromkeys(used, entry.path.name)
        return helpers

    def _add(self, path: Path, entries: Sequence[Entry]) -> None:
        """`path` is directly in a class's folder, and `entries` are all that it has."""
        first = entries[0]
        if first.path == path:
            key = path if path.is_dir() else path.with_suffix("")
            for entry in entries:  # A file can be named twice, with different options.
                self._add_loose(key, entry)
        elif len(entries) == 1 and not self._is_in_a_named_folder(first.path):
            self._add_loose(path, first)  # As in `grade ann/queens.py bo/queens.py`.
        elif self._is_class(path, entries):
            self._add_class(path, entries)
        else:
            self._add_folder(self._student(path, first), entries)

    def _is_in_a_named_folder(self, path: Path) -> bool:
        return any(path.is_relative_to(named) for named in self._named_folders)

    def _is_class(self, folder: Path, entries: Sequence[Entry]) -> bool:
        """Whether this subfolder is divided further, and not taken as one student's."""
        if not self._is_in_a_named_folder(folder):
            return True  # It only leads to what was named.
        programs = self._programs(entries)
        if len(programs) < 2:
            return False
        if folder in self._named_folders:
            return True
        homes = {each.path.parent for each in programs if each.model}
        if not homes:
            return True  # Archives alone, which lose nothing by having a row each.
        top = _common_folder(homes)
        return top not in homes  # A program above all the others makes them one project.

    def _programs(self, entries: Sequence[Entry]) -> list[Entry]:
        """Those that could each be another student's: archives, and code that helps no other."""
        helpers = self._sources.helpers_among(each.path.resolve() for each in entries if each.model)

        def is_program(entry: Entry) -> bool:
            if entry.is_archive:
                return True
            file = entry.path.resolve()
            if not entry.model or file in helpers:
                return False
            is_scaffolding = file.stem.lower().startswith(_SCAFFOLDING)
            return self._sources.is_model(file) or not is_scaffolding

        return [entry for entry in entries if is_program(entry)]

    def _files_of_loose(self, entry: Entry) -> list[Path]:
        if self._is_one_file:
            return self._sources.files_when_alone(entry.path.resolve())
        return self._sources.files_in_a_class(entry.path.resolve())

    def _add_loose(self, key: Path, entry: Entry) -> None:
        path = entry.path
        is_lecturers = path.suffix.lower() in _LECTURERS_SUFFIXES or path.stem.lower() == "readme"
        if not entry.is_handed_in:
            self.unassigned.append(_skipped(entry))
        elif is_lecturers and not (entry.model or entry.reason):
            self.unassigned.append(Skipped(entry.name, "it is taken to be yours, and no student's"))
        else:
            student = self._student(key, entry)
            if entry.model:
                files = self._files_of_loose(entry)
                student.submissions.append(Submission(entry.name, entry.model, files))
            else:
                student.skipped.append(_skipped(entry))

    def _add_folder(self, student: Student, entries: Sequence[Entry]) -> None:
        files = [each.path.resolve() for each in entries if not each.reason]
        helped = self._sources.helpers_among(files)
        models = [file for file in files if self._sources.is_model(file) and file not in helped]
        for entry in entries:
            file = entry.path.resolve()
            if not entry.reason and file in helped:
                student.skipped.append(Skipped(entry.name, f"it goes with {helped[file].name}"))
            elif not entry.model:
                student.skipped.append(_skipped(entry))
            elif models and file not in models:
                student.skipped.append(Skipped(entry.name, f"it goes with {models[0].name}"))
            else:
                student.submissions.append(Submission(entry.name, entry.model, files))

    def _student(self, key: Path, entry: Entry) -> Student:
        """The student with this key, who is added if new. `entry` is one of that student's."""
        place = Path(entry.name)
        if key in entry.path.parents:
            depth = len(entry.path.relative_to(key).parts)
            place = Path(*place.parts[:-depth])
        return self._students.setdefault(key, Student(key.name, str(place)))


def _skipped(entry: Entry) -> Skipped:
    reason = "unpack it first" if entry.is_archive else "it is not a model file"
    return Skipped(entry.name, entry.reason or reason)


def _common_folder(folders: Iterable[Path]) -> Path:
    return Path(os.path.commonpath(list(folders)))


def _say_if_several(student: Student) -> None:
    """No rule can tell one student's two attempts from two students in one folder."""
    names = list(dict.fromkeys(each.name for each in student.submissions))
    if len(names) > 1:
        getLogger("queenslab").warning(
            "%s are taken as the work of one student, %s. If they are not, give each a folder.",
            printable(some(names)),
            printable(student.name),
        )
