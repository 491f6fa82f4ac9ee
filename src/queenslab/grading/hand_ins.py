"""Lists what was handed in, and why any of it cannot be used."""

import os
from collections.abc import Collection, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from queenslab._util.saving import in_use
from queenslab.errors import InputError
from queenslab.grading.worker import Model
from queenslab.runners.loading.functions import Solutions, pack
from queenslab.runners.loading.spec import MODEL_FILES, is_command, is_model_file, parse_spec

_ARCHIVES = ".zip", ".gz", ".tgz", ".7z", ".rar", ".tar"


class Entry(NamedTuple):
    """A file, or a folder that is not opened."""

    name: str
    """As the user would write it."""
    path: Path
    """In full."""
    model: Model | None = None
    reason: str | None = None
    """Why it is neither graded nor copied."""
    is_handed_in: bool = True
    """False for what no student meant to be graded."""

    @property
    def is_archive(self) -> bool:
        return self.path.suffix.lower() in _ARCHIVES


def model_of(named: str | PathLike[str] | Solutions) -> Model:
    """A function, a command or a file."""
    if callable(named):
        return Model(pack(named))
    if not (isinstance(named, str) and is_command(named)):
        return _model_file(named)
    spec = parse_spec(named)
    if spec.missing:
        raise InputError(f"{named} {spec.missing}")
    assert spec.own
    return Model(spec.own, options=spec.options)


def _model_file(text: str | PathLike[str]) -> Model:
    """A file, with any function and options that its name is followed by."""
    if not isinstance(text, str | PathLike):
        raise InputError(f"give a file's name or the function itself, not a {type(text).__name__}")
    name = os.fspath(text)
    if not is_model_file(name):
        raise InputError(f"{name!r} is not a model file: those end in {', '.join(MODEL_FILES)}")
    spec = parse_spec(name)
    assert isinstance(spec.own, Path)
    if spec.missing:
        raise InputError(f"{name} {spec.missing}")
    return Model(spec.own.resolve(), spec.entry, spec.options)


def is_folder(path: object) -> bool:
    return isinstance(path, str | PathLike) and os.path.isdir(path)


def full_path(path: str | PathLike[str]) -> Path:
    return Path(os.path.abspath(path))


def entries_of(paths: Sequence[str | PathLike[str]], withheld: Collection[Path]) -> Iterator[Entry]:
    """A file that is named among others may be anything, since a pattern may have found it."""
    is_one_of_many = len(paths) > 1
    for path in paths:
        if is_folder(path):
            inside = list(_walk(Path(path), withheld))
            yield from inside
            if is_one_of_many and not inside:
                yield _empty_folder(Path(path))
        elif is_one_of_many and os.path.isfile(path) and not is_model_file(os.fspath(path)):
            yield Entry(os.fspath(path), full_path(path))
        else:
            model = _model_file(path)
            name = os.fspath(path)
            file = Path(str(parse_spec(name).own))
            if is_one_of_many and model.own in withheld:
                yield _not_handed_in(file, "it is part of the reference")
            else:
                yield Entry(name, full_path(file), model)


def _walk(folder: Path, withheld: Collection[Path]) -> Iterator[Entry]:
    for path in sorted(folder.iterdir()):
        name, full = str(path), full_path(path)
        if path.name == "__pycache__":
            continue
        if path.name.startswith(".") or path.name == "__MACOSX":
            yield _not_handed_in(path, "it is hidden")
        elif path.is_symlink():  # It could lead to another's work.
            yield Entry(name, full, reason="it is a link")
        elif path.resolve() in withheld:
            role = "the folder for feedback" if path.is_dir() else "part of the reference"
            yield _not_handed_in(path, f"it is {role}")
        elif path.is_dir():
            yield from _walk_subfolder(path, withheld)
        elif not path.is_file():
            yield Entry(name, full, reason="it is not a plain file")
        elif kind := MODEL_FILES.get(path.suffix.lower()):
            lack = kind.needs.lack({}) if kind.needs else None
            if lack:  # Such as a compiler.
                raise InputError(f"{name} {lack}")
            in_use(path, "the model file")
            yield Entry(name, full, Model(path.resolve()))
        else:
            yield Entry(name, full)


def _walk_subfolder(folder: Path, withheld: Collection[Path]) -> list[Entry]:
    if not os.access(folder, os.R_OK | os.X_OK):
        return [Entry(str(folder), full_path(folder), reason="it cannot be read")]
    if (folder / "pyvenv.cfg").exists():
        return [_not_handed_in(folder, "it is a virtual environment")]
    return list(_walk(folder, withheld)) or [_empty_folder(folder)]


def _empty_folder(folder: Path) -> Entry:
    return Entry(str(folder), full_path(folder), reason="the folder is empty")


def _not_handed_in(path: Path, reason: str) -> Entry:
    return Entry(str(path), full_path(path), reason=reason, is_handed_in=False)
