"""Finds the models in the folders that course sites export, and gives each student's feedback."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

from queenslab._util.saving import destination, in_use
from queenslab._util.text import some
from queenslab.errors import InputError
from queenslab.grading.marks import Grade, Grades, Skipped, note
from queenslab.grading.static_checks import StaticChecks, static_checks
from queenslab.runners.catalogue import MAX_SOURCE_BYTES
from queenslab.runners.loading.notebooks import MODEL_SUFFIXES, read_program


def model_path(file: str | PathLike[str]) -> Path:
    if not isinstance(file, str | PathLike):
        raise InputError(f"give a file's name or the function itself, not a {type(file).__name__}")
    path = Path(file)
    if not path.is_file():
        raise InputError(f"model file {str(file)!r} does not exist")
    if path.suffix not in MODEL_SUFFIXES:
        raise InputError(f"{str(file)!r} is not a model file: its name must end in .py or .ipynb")
    in_use(path, "the model file")
    return path


def checks_of(path: Path) -> StaticChecks:
    with suppress(InputError, OSError):  # Running it will say so.
        return static_checks(read_program(path).source[:MAX_SOURCE_BYTES])
    return StaticChecks()


def find_models(paths: Sequence[Path], feedback: Path | None) -> tuple[list[Path], list[Skipped]]:
    """The files named, and those in the folders at any depth, apart from earlier feedback."""
    if not paths:
        raise InputError("name a model file to grade, or write one with --starter NAME FILE.py")
    models, skipped = [], []
    for path in paths:
        if feedback and feedback.resolve() == path.resolve():
            raise InputError(f"feedback needs a folder of its own, not {path}")
        for file, reason in _walk(path, feedback, {}) if path.is_dir() else [(path, None)]:
            if reason:
                skipped.append(Skipped(str(file), reason))
            else:
                models.append(model_path(file))
    if not models:
        only = f", only {some(each.file for each in skipped)}" if skipped else ""
        raise InputError(f"the folder {paths[0]} has no .py file or notebook{only}")
    return models, skipped


def _walk(
    folder: Path, feedback: Path | None, above: dict[Path, StaticChecks]
) -> Iterator[tuple[Path, str | None]]:
    """Each entry, with the reason if it is skipped. Files `above` may import from the folder."""
    entries = [each for each in sorted(folder.iterdir()) if each.name != "__pycache__"]
    code = {each: checks_of(each) for each in entries if _is_model_file(each)}
    code |= {file: checks for file, checks in above.items() if folder.name in checks.imports}
    for entry in entries:
        if entry in code:
            yield entry, _helper_of(entry, code)
        elif feedback and entry.resolve() == feedback.resolve():
            continue
        elif entry.name.startswith(".") or entry.name == "__MACOSX":
            yield entry, "it is hidden"
        elif not entry.is_dir():
            is_archive = entry.suffix in (".zip", ".gz", ".tgz", ".7z", ".rar", ".tar")
            yield entry, "unpack it first" if is_archive else "it is not a .py file or a notebook"
        elif entry.is_symlink() or (entry / "pyvenv.cfg").exists():
            yield entry, "it is a link" if entry.is_symlink() else "it is a virtual environment"
        else:
            yield from list(_walk(entry, feedback, code)) or [(entry, "the folder is empty")]


def _is_model_file(path: Path) -> bool:
    return path.suffix in MODEL_SUFFIXES and path.is_file() and not path.name.startswith(".")


def _helper_of(file: Path, code: dict[Path, StaticChecks]) -> str | None:
    """A file that defines no model is still graded, unless it goes with one that does."""
    if not code[file].defines_model:
        for other, checks in code.items():
            is_linked = file.stem in checks.imports or other.stem in code[file].imports
            is_above = other.parent != file.parent
            if (is_linked or is_above) and checks.defines_model:
                return f"it goes with {other.name}"
    return None


def write_feedback(grades: Grades, paths: Sequence[Path], folder: Path) -> None:
    """A student is a subfolder or a file, directly under the folder that holds all the paths."""
    homes = (os.path.abspath(path if path.is_dir() else path.parent) for path in paths)
    base = os.path.commonpath(list(homes))
    texts = defaultdict(list)
    entries: list[Grade | Skipped] = [*grades.grades, *grades.skipped]
    for each in entries:
        name = Path(os.path.relpath(each.file, base))
        is_folder = len(name.parts) > 1 or os.path.isdir(each.file)
        student = name.parts[0] if is_folder else name.stem
        each = replace(each, file=str(name))
        if not isinstance(each, Skipped):
            texts[student].append(each.to_text())
        elif is_folder and not student.startswith((".", "__MACOSX")):
            texts[student].append(note(each))
    for student, parts in texts.items():
        with destination(folder / f"{student}.txt") as stream:
            print(*parts, sep="\n\n", file=stream)
