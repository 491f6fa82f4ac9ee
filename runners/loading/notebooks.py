"""A Python file or a Jupyter notebook as one program."""

import ast
import json
import re
import textwrap
import warnings
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from queenslab.errors import InputError

_HAS_PYTHON_BODY = re.compile(r"%%(time|capture|prun)\b|%%writefile\b.*?(?P<module>\w+)\.py$")
_TIMED = re.compile(r"([\w, ]+=\s*)?%time (.*)")
_MAGIC = re.compile(r"([\w, ]+=\s*)?[%!?].*|.*\?|(pip|conda|cd|ls)\b.*")
_PROMPT = re.compile(r"(?m)^(?:>>>|\.\.\.|In \[\d+\]:| +\.\.\.:)(?: |$)")


class Program(NamedTuple):
    source: bytes
    places: tuple[tuple[int, int], ...] = ()
    """For each line of a notebook, its cell and its line there. Both count from 1."""

    @property
    def is_notebook(self) -> bool:
        return bool(self.places)

    def place(self, line: int | None) -> tuple[int | None, int | None]:
        """The cell of this line of `source`, if it has one, and its line there."""
        if not (line and self.places):
            return None, line
        return self.places[min(line, len(self.places)) - 1]

    def parsed(self) -> tuple[list[ast.stmt], list[SyntaxError]]:
        """The statements, and the errors. One spoils a whole file, but only its own cell."""
        statements: list[ast.stmt] = []
        errors = []
        sources = self._cells() if self.is_notebook else [self.source]
        for parsed in map(_parsed, sources):
            if isinstance(parsed, SyntaxError):
                errors.append(parsed)
            else:
                statements += parsed
        return statements, errors

    def _cells(self) -> Iterator[bytes]:
        """Each has blank lines for those before it, so that its own keep their numbers."""
        lines = self.source.split(b"\n")
        start = 0
        for _, places in groupby(self.places, key=lambda place: place[0]):
            end = start + len(list(places))
            yield b"\n" * start + b"\n".join(lines[start:end])
            start = end


def read_program(path: Path) -> Program:
    """A file as it is, or a notebook's code cells in order, without their magics."""
    if path.suffix.lower() != ".ipynb":
        return Program(path.read_bytes())
    try:
        cells = [
            "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            for cell in json.loads(path.read_bytes())["cells"]
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path.name} is not a Jupyter notebook") from None
    lines = {
        (cell, number): line
        for cell, text in enumerate(cells, start=1)
        for number, line in enumerate(_as_python(re.sub(r"\r\n?", "\n", text)), start=1)
    }
    return Program("\n".join(lines.values()).encode(errors="replace"), tuple(lines))


def _as_python(text: str) -> list[str]:
    """The lines of a cell. There are none if a cell magic says that it is not Python."""
    if isinstance(_parsed(text), SyntaxError):
        text = textwrap.dedent(text)
        if _PROMPT.match(text.lstrip()):
            text = _PROMPT.sub("", text)
    lines = text.split("\n")
    first = next((line for line in lines if line.strip()), "")
    magic = _HAS_PYTHON_BODY.match(first.strip())
    if first.strip().startswith("%%") and not magic:
        return []
    if magic and magic["module"]:  # No file is written, yet a later cell may import it.
        modules = "__import__('sys').modules"
        lines[lines.index(first)] = f"{modules}['{magic['module']}'] = {modules}[__name__]"
    while (index := _first_magic(lines)) is not None:
        _remove_magic(lines, index)
    return lines


def _first_magic(lines: list[str]) -> int | None:
    """A line is a magic only if Python refuses it: elsewhere `%` goes on a formula or a string."""
    error = _parsed("\n".join(lines))
    if not isinstance(error, SyntaxError) or not error.lineno or error.lineno > len(lines):
        return None
    index = error.lineno - 1
    return index if _MAGIC.fullmatch(lines[index].strip()) else None


def _remove_magic(lines: list[str], index: int) -> None:
    """The code under `%time` stays. The other lines keep their numbers."""
    line = lines[index]
    code = line.lstrip()
    indent = line.removesuffix(code)
    if timed := _TIMED.match(code):
        lines[index] = indent + timed.expand(r"\1\2")
        return
    lines[index] = f"{indent}pass" if indent else ""  # A block must not become empty.
    while line.endswith("\\") and index + 1 < len(lines):  # The magic goes on in the next line.
        index += 1
        line = lines[index]
        lines[index] = ""


def _parsed(source: str | bytes) -> list[ast.stmt] | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError) as error:
        return SyntaxError(str(error))
