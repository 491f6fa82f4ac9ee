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

    def place(self, line: int | None) -> tuple[int | None, int | None]:
        if not (line and self.places):
            return None, line
        return self.places[min(line, len(self.places)) - 1]

    def parsed(self) -> tuple[list[ast.stmt], list[SyntaxError]]:
        """The statements, and the errors. One spoils a whole file, but only its own cell."""
        lines, start, cells = self.source.split(b"\n"), 0, []
        for _, places in groupby(self.places, key=lambda place: place[0]):
            end = start + len(list(places))
            cells.append(b"\n" * start + b"\n".join(lines[start:end]))
            start = end
        found = list(map(_parsed, cells or [self.source]))
        statements = [each for cell in found if isinstance(cell, list) for each in cell]
        return statements, [cell for cell in found if isinstance(cell, SyntaxError)]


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


def _as_python(text: str) -> Iterator[str]:
    """A line is a magic only if Python refuses it: elsewhere `%` goes on a formula or a string."""
    if isinstance(_parsed(text), SyntaxError):
        text = textwrap.dedent(text)
        text = _PROMPT.sub("", text) if _PROMPT.match(text.lstrip()) else text
    lines = text.split("\n")
    first = next((line for line in lines if line.strip()), "")
    magic = _HAS_PYTHON_BODY.match(first.strip())
    if first.strip().startswith("%%") and not magic:
        return
    if magic and magic["module"]:  # No file is written, yet a later cell may import it.
        modules = "__import__('sys').modules"
        lines[lines.index(first)] = f"{modules}['{magic['module']}'] = {modules}[__name__]"
    while number := getattr(_parsed("\n".join(lines)), "lineno", None):
        line = lines[min(number, len(lines)) - 1]
        code = line.lstrip()
        if number > len(lines) or not _MAGIC.fullmatch(code.rstrip()):
            break
        indent = line.removesuffix(code)
        timed = _TIMED.match(code)
        lines[number - 1] = indent + (timed.expand(r"\1\2") if timed else indent and "pass")
        while line.endswith("\\") and not timed and number < len(lines):
            line, lines[number], number = lines[number], "", number + 1
    yield from lines


def _parsed(source: str | bytes) -> list[ast.stmt] | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error if isinstance(error, SyntaxError) else SyntaxError(str(error))
