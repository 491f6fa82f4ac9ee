"""Tells a student's programs from their helpers, and finds the files that a loose one brings."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from queenslab.errors import InputError
from queenslab.runners.catalogue import MAX_SOURCE_BYTES
from queenslab.runners.loading import compiled
from queenslab.runners.loading.braced import BracedCode
from queenslab.runners.loading.files_used import JAVA_FILES, files_used, is_program
from queenslab.runners.loading.notebooks import read_program
from queenslab.runners.loading.outline import Outline
from queenslab.runners.loading.spec import MODEL_FILES

_PYTHON = ".py", ".ipynb"


class SourceFiles:
    """What can be told of files without running them. All paths are real ones."""

    def __init__(self, withheld: Collection[Path]) -> None:
        self._withheld = withheld
        self._outline = cache(_outline)
        self._holds_a_model = cache(self._search_for_a_model)

    def is_model(self, file: Path) -> bool:
        """Whether it has something to call or run. One that cannot be read may have."""
        if file.suffix.lower() not in MODEL_FILES:
            return False
        if file.suffix.lower() in compiled.SUFFIXES:
            with suppress(OSError):
                code = BracedCode(file.read_text("utf-8", "replace"))
                return code.has_main or bool(code.methods_taking_the_size())
        outline = self._outline(file)
        return outline is None or outline.has_a_model_form or bool(outline.entries)

    def helpers_among(self, files: Iterable[Path]) -> dict[Path, Path]:
        """In a student's folder: each file that a model uses, and that model."""
        helped: dict[Path, Path] = {}
        for file in filter(self.is_model, files):
            for helper in files_used(file, self._may_be_a_helper)[1:]:
                if helped.get(file) != helper:  # Of two that import each other, one is graded.
                    helped[helper] = file
        return helped

    def files_in_a_class(self, file: Path) -> list[Path]:
        """A loose file in a class gets what it imports, unless that is another student's work."""

        def may_import(path: Path) -> bool:
            return self._is_beside(file, path) and not self._holds_a_model(_top(file, path))

        return files_used(file, may_import, may_name=lambda path: False)

    def files_when_alone(self, file: Path) -> list[Path]:
        """A file that is graded alone gets what it imports, and the programs that it names."""

        def may_import(path: Path) -> bool:
            return self._is_beside(file, path) and self._may_be_a_helper(path)

        def may_name(path: Path) -> bool:
            is_code = is_program(path) or path.suffix.lower() in (*MODEL_FILES, *JAVA_FILES)
            return is_code and may_import(path)

        return files_used(file, may_import, may_name)

    def _is_beside(self, file: Path, path: Path) -> bool:
        """Whether `path` is in the file's folder, at any depth, and is not the lecturer's."""
        return file.parent in path.resolve().parents and path.resolve() not in self._withheld

    def _may_be_a_helper(self, file: Path) -> bool:
        """One that has `solutions`, or `build` and `search`, was written to be graded."""
        outline = self._outline(file)
        return outline is None or not outline.has_a_model_form

    def _search_for_a_model(self, path: Path) -> bool:
        if path.is_dir():
            return any(map(self.is_model, path.rglob("*")))
        return self.is_model(path)


def _top(file: Path, path: Path) -> Path:
    """The file or folder beside `file` that is, or holds, `path`."""
    return file.parent / path.resolve().relative_to(file.parent).parts[0]


def _outline(file: Path) -> Outline | None:
    """None unless it is Python that can be read."""
    with suppress(InputError, OSError):
        if file.suffix.lower() in _PYTHON:
            program = read_program(file)
            if len(program.source) <= MAX_SOURCE_BYTES:
                statements, errors = program.parsed()
                return None if errors else Outline(statements)
    return None
