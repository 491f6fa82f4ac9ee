"""The files beside a model file that its code names."""

import ast
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

# Some file systems mark every file as executable.
_PROGRAM_SUFFIXES = "", ".exe", ".out", ".sh", ".py"
C_SUFFIXES = ".c", ".cpp", ".cc", ".cxx"
_SUFFIXES_WITH_INCLUDES = ".mzn", ".lp", ".asp", *C_SUFFIXES, ".h", ".hpp"
JAVA_FILES = ".java", ".class", ".jar"


def is_program(path: Path) -> bool:
    """A model that runs `./my-queens` is another model once that is rebuilt."""
    return os.access(path, os.X_OK) and path.suffix in _PROGRAM_SUFFIXES


def has_main(source: Path) -> bool:
    """For C, C++ and Java."""
    return bool(re.search(rb"\bmain\s*\(", source.read_bytes()))


def files_used(
    file: Path,
    may_import: Callable[[Path], bool] = lambda path: True,
    may_name: Callable[[Path], bool] = is_program,
) -> list[Path]:
    """The file itself, and then the modules that it imports and the files that its strings name.

    Those are followed in turn. The two tests say which files of each kind count.
    """
    from queenslab.runners.loading.notebooks import read_program  # Built-in models never need it.

    files = [file.resolve()]
    folder = files[0].parent

    def used_by(file: Path) -> Iterator[Path]:
        suffix = file.suffix.lower()
        if suffix in _SUFFIXES_WITH_INCLUDES:
            yield from filter(may_import, _included(file))
        elif suffix == ".java":
            yield from filter(may_import, _classes_used(file))
        elif suffix in ("", ".py", ".ipynb"):
            statements, _ = read_program(file).parsed()
            for statement in statements:
                for node in ast.walk(statement):
                    yield from filter(may_import, _imported(node, file, folder))
                    yield from filter(may_name, _named(node, folder))

    for each in files:  # A breadth-first search: the list grows meanwhile.
        with suppress(ValueError, OSError):  # Running it will say so.
            files += sorted(set(used_by(each)).difference(files))
    return files


def files_used_or_named(file: Path) -> list[Path]:
    """Also the data files that its strings name. Those may be huge, so they are not read."""
    named: list[Path] = []

    def may_read(path: Path) -> bool:
        named.append(path)
        return is_program(path)

    used = files_used(file, may_name=may_read)
    return [*used, *named]


def _included(file: Path) -> Iterator[Path]:
    for name in re.findall(r'include\s*"([^"\0]+)"', file.read_text("utf-8", "replace")):
        included = file.parent / name
        if os.path.isfile(included):
            yield included.resolve()
        if included.suffix in (".h", ".hpp"):  # Its source is compiled with the program.
            sources = (included.with_suffix(each) for each in C_SUFFIXES)
            yield from (x.resolve() for x in sources if os.path.isfile(x) and not has_main(x))


def _classes_used(file: Path) -> Iterator[Path]:
    """Java finds a class in the file of its name. One with a `main` is a program of its own."""
    words = set(re.findall(r"\w+", file.read_text("utf-8", "replace")))
    for other in file.parent.glob("*.java"):
        if other.stem in words and not has_main(other):
            yield other


def _imported(node: ast.AST, file: Path, folder: Path) -> Iterator[Path]:
    if isinstance(node, ast.Import):
        for alias in node.names:
            yield from _modules(folder, alias.name)
    elif isinstance(node, ast.ImportFrom) and node.level <= len(file.parents):
        start = file.parents[node.level - 1] if node.level else folder
        for alias in node.names:
            yield from _modules(start, f"{node.module or ''}.{alias.name}")


def _named(node: ast.AST, folder: Path) -> Iterator[Path]:
    """A string may be a file's name, or a command that runs a program or Java's files."""
    if not (isinstance(node, ast.Constant) and isinstance(node.value, str)):
        return
    words = node.value.split(" ")
    names = [node.value, words[0]]
    for word in words:
        if word.endswith(JAVA_FILES):
            names.append(word)
        elif word.isidentifier() and os.path.isfile(folder / f"{word}.class"):
            names += [each.name for each in folder.glob("*.class")]  # One source gives several.
    for start in Path.cwd(), folder:
        yield from ((start / name).resolve() for name in names if os.path.isfile(start / name))


def _modules(path: Path, dotted: str) -> Iterator[Path]:
    for name in filter(None, dotted.split(".")):
        path /= name
        yield from filter(Path.is_file, (path.with_suffix(".py"), path / "__init__.py"))
