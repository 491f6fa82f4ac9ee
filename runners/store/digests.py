"""Tells one version of a model file from another, so that their work is not mixed."""

import ast
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from queenslab._util.codec import digest_of
from queenslab.runners.loading.functions import Function
from queenslab.runners.loading.notebooks import read_program
from queenslab.runners.loading.spec import parse_spec

# Some file systems mark every file as executable.
_PROGRAM_SUFFIXES = "", ".exe", ".out", ".sh", ".py"


class Digests(NamedTuple):
    """A built-in model has neither."""

    model_digest: str | None = None
    imports_digest: str | None = None
    """Of the modules beside the file that it imports and the programs that it names, if any."""

    def continues(self, saved: "Digests") -> bool:
        """The first release saved no digest of the imports."""
        return saved in (self, Digests(self.model_digest))


NO_DIGESTS = Digests()


def model_digests(model: str, function: Function | None = None) -> Digests:
    if function:
        return Digests(digest_of(function.pickled))
    if not isinstance(file := parse_spec(model).own, Path):
        return NO_DIGESTS
    files = [file.resolve()]
    for each in files:
        files += sorted(set(_imported(each, files[0].parent)).difference(files))
    own, *imports = (digest_of(read_program(each).source) for each in files)
    return Digests(own, digest_of("".join(imports).encode()) if imports else None)


def _imported(file: Path, folder: Path) -> Iterator[Path]:
    with suppress(SyntaxError, ValueError, RecursionError, IndexError):  # Running it will say so.
        for node in ast.walk(ast.parse(read_program(file).source)):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield from _modules(folder, alias.name)
            elif isinstance(node, ast.ImportFrom):
                start = file.parents[node.level - 1] if node.level else folder
                for alias in node.names:
                    yield from _modules(start, f"{node.module or ''}.{alias.name}")
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield from _programs(node.value.partition(" ")[0], folder)


def _programs(name: str, folder: Path) -> Iterator[Path]:
    """A model that runs `./my-queens` is another model once that is rebuilt."""
    for path in Path.cwd() / name, folder / name:
        if os.path.isfile(path) and os.access(path, os.X_OK) and path.suffix in _PROGRAM_SUFFIXES:
            yield path.resolve()


def _modules(path: Path, dotted: str) -> Iterator[Path]:
    for name in filter(None, dotted.split(".")):
        path /= name
        yield from filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py"))
