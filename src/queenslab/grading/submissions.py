"""Finds each student's models and files in the folders that course sites export."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from queenslab._util.saving import in_use, role_of
from queenslab.errors import InputError
from queenslab.grading.marks import Skipped
from queenslab.grading.worker import Model
from queenslab.runners.catalogue import MAX_SOURCE_BYTES
from queenslab.runners.loading.files_used import files_used, is_program
from queenslab.runners.loading.notebooks import read_program
from queenslab.runners.loading.outline import Outline
from queenslab.runners.loading.spec import MODEL_FILES, is_model_file, parse_spec

_ARCHIVES = ".zip", ".gz", ".tgz", ".7z", ".rar", ".tar"
_NOTES = ".txt", ".md", ".csv", ".json", ".jsonl", ".toml", ".html", ".log", ""
"""Loose in a class's folder, such a file is taken to be the lecturer's."""


class Submission(NamedTuple):
    name: str
    model: Model
    files: Sequence[Path]
    """All that it may read, its own file included."""


@dataclass
class Student:
    """A subfolder, or the files of one name, directly under the folder that holds all the paths."""

    name: str
    place: str
    submissions: list[Submission] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


class _Entry(NamedTuple):
    name: str
    path: Path
    model: Model | None = None
    reason: str | None = None
    """Why it is neither graded nor copied."""


def named_model(text: str | PathLike[str]) -> Model:
    """A file, with any function and options that its name is followed by."""
    if not isinstance(text, str | PathLike):
        raise InputError(f"give a file's name or the function itself, not a {type(text).__name__}")
    if not is_model_file(name := os.fspath(text)):
        raise InputError(f"{name!r} is not a model file: those end in {', '.join(MODEL_FILES)}")
    spec = parse_spec(name)
    assert isinstance(spec.own, Path)
    if spec.missing:
        raise InputError(f"{name} {spec.missing}")
    return Model(spec.own.resolve(), spec.entry, spec.options)


def find_students(
    paths: Sequence[str | PathLike[str]], withheld: Collection[Path] = ()
) -> tuple[list[Student], list[Skipped], Path]:
    """The students, what belongs to none, and their folder. `withheld` files are the lecturer's."""
    if not paths:
        raise InputError("name a model file to grade, or write one with --starter NAME FILE.py")
    outline = cache(_outline)
    entries = [entry for path in paths for entry in _entries(path, len(paths) > 1, withheld)]
    homes = (Path(path) if os.path.isdir(path) else _named_path(path).parent for path in paths)
    base = Path(os.path.commonpath([os.path.abspath(each) for each in homes]))
    is_class = len(paths) > 1 or os.path.isdir(paths[0])

    def is_model(file: Path, in_any_form: bool = True) -> bool:
        code = outline(file)
        return code is None or code.has_our_form or (in_any_form and bool(code.entries))

    def loose_files(file: Path) -> list[Path]:
        """What it imports, unless that is another submission. Only one that is alone has more."""

        def is_free(each: Path) -> bool:
            return file.parent in each.resolve().parents and each.resolve() not in withheld

        @cache
        def is_alone() -> bool:
            beside = (x for x in file.parent.iterdir() if x.suffix.lower() in MODEL_FILES)
            return not any(is_model(each, is_class) for each in beside if each != file)

        def may_name(each: Path) -> bool:
            is_shared = file.parent == Path.cwd().resolve() and not is_program(each)
            return is_free(each) and not (is_shared or role_of(each)) and is_alone()

        return files_used(file, lambda x: is_free(x) and not is_model(x, is_class), may_name)

    @cache
    def folder_files(folder: Path) -> list[Path]:
        return [each.path.resolve() for each in _walk(folder, withheld) if not each.reason]

    def parts(entry: _Entry) -> tuple[str, ...]:
        return Path(os.path.abspath(entry.path)).relative_to(base).parts

    helpers: dict[Path, str] = {}
    files: dict[Path, list[Path]] = {}
    for entry in (each for each in entries if each.model and not each.reason):
        file, is_loose = entry.path.resolve(), len(parts(entry)) == 1
        files[file] = loose_files(file) if is_loose else folder_files(base / parts(entry)[0])
        used = files[file] if is_loose else files_used(file, lambda x: not is_model(x, False))
        if is_model(file):
            helpers |= dict.fromkeys(used[1:], f"it goes with {file.name}")

    students: dict[str, Student] = {}
    nobodys: list[Skipped] = []
    for entry in entries:
        first, *inner = parts(entry) or (entry.path.name,)
        file, is_folder = entry.path.resolve(), bool(inner) or entry.path.is_dir()
        reason = entry.reason or helpers.get(file)
        if inner and entry.model and not (reason or is_model(file)):
            other = next((x for x in files[file] if x in files and is_model(x)), None)
            reason = f"it goes with {other.name}" if other else None
        if not entry.model:
            is_archive = entry.path.suffix.lower() in _ARCHIVES
            reason = reason or ("unpack it first" if is_archive else "it is not a model file")
        is_note = not is_folder and entry.path.suffix.lower() in _NOTES
        is_hidden = first.startswith((".", "__MACOSX")) or (base / first / "pyvenv.cfg").exists()
        is_lent = file in helpers and any(
            x.parent == base.resolve() and file in files[x] for x in files
        )
        if reason and (is_note or is_hidden or is_lent):
            nobodys.append(Skipped(entry.name, reason))
            continue
        name = first if is_folder else Path(first).stem
        place = os.path.join(*Path(entry.name).parts[: -len(inner) or None])
        student = students.setdefault(name, Student(name, place))
        if entry.model and not reason:
            student.submissions.append(Submission(entry.name, entry.model, files[file]))
        else:
            student.skipped.append(Skipped(entry.name, str(reason)))
    return list(students.values()), nobodys, base


def _named_path(text: str | PathLike[str]) -> Path:
    own = parse_spec(os.fspath(text)).own if is_model_file(os.fspath(text)) else None
    return own if isinstance(own, Path) else Path(text)


def _entries(
    path: str | PathLike[str], has_others: bool, withheld: Collection[Path]
) -> Iterator[_Entry]:
    if isinstance(path, str | PathLike) and os.path.isdir(path):
        yield from _walk(Path(path), withheld)
    elif has_others and os.path.isfile(path) and not is_model_file(os.fspath(path)):
        yield _Entry(os.fspath(path), Path(path))
    elif (model := named_model(path)).own not in withheld or not has_others:
        yield _Entry(os.fspath(path), _named_path(path), model)


def _walk(folder: Path, withheld: Collection[Path]) -> Iterator[_Entry]:
    for path in sorted(folder.iterdir()):
        name = str(path)
        if path.name == "__pycache__" or path.resolve() in withheld:
            continue
        if path.name.startswith(".") or path.name == "__MACOSX":
            yield _Entry(name, path, reason="it is hidden")
        elif path.is_symlink():  # It could lead to another's work.
            yield _Entry(name, path, reason="it is a link")
        elif (path / "pyvenv.cfg").exists():
            yield _Entry(name, path, reason="it is a virtual environment")
        elif path.is_dir():
            yield from [*_walk(path, withheld)] or [
                _Entry(name, path, reason="the folder is empty")
            ]
        elif path.is_file() and (kind := MODEL_FILES.get(path.suffix.lower())):
            if lack := kind.needs and kind.needs.lack({}):
                raise InputError(f"{name} {lack}")
            in_use(path, "the model file")
            yield _Entry(name, path, Model(path.resolve()))
        elif path.is_file():
            yield _Entry(name, path)


def _outline(file: Path) -> Outline | None:
    """None where it cannot be told that the file is no model."""
    with suppress(InputError, OSError):
        if file.suffix.lower() in (".py", ".ipynb"):
            program = read_program(file)
            if len(program.source) <= MAX_SOURCE_BYTES and not (parsed := program.parsed())[1]:
                return Outline(parsed[0])
    return None
