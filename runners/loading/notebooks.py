"""A Jupyter notebook as one Python program."""

import ast
import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from queenslab.errors import InputError

MODEL_SUFFIXES = (".py", ".ipynb")
_HAS_PYTHON_BODY = re.compile(r"%%(time|capture|prun)\b|%%writefile\b.*?(?P<module>\w+)\.py$")
_TIMED = re.compile(r"([\w, ]+=\s*)?%time (.*)")
_MAGIC = re.compile(r"([\w, ]+=\s*)?[%!?].*|.*\?|(pip|conda|cd|ls)\b.*")


class Program(NamedTuple):
    source: bytes
    places: tuple[tuple[int, int], ...] = ()
    """For each line of a notebook, its cell and its line there. Both count from 1."""

    def place(self, line: int | None) -> tuple[int | None, int | None]:
        if not (line and self.places):
            return None, line
        return self.places[min(line, len(self.places)) - 1]


def read_program(path: Path) -> Program:
    """A Python file as it is, or a notebook's code cells in order, without their magics."""
    if path.suffix != ".ipynb":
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
        for number, line in enumerate(_without_magics(re.split(r"\r\n?|\n", text)), start=1)
    }
    return Program("\n".join(lines.values()).encode(errors="replace"), tuple(lines))


def _without_magics(lines: list[str]) -> Iterator[str]:
    """A line is a magic only if Python refuses it: elsewhere `%` goes on a formula or a string."""
    first = next((line for line in lines if line.strip()), "")
    magic = _HAS_PYTHON_BODY.match(first.strip())
    if first.strip().startswith("%%") and not magic:
        return
    if magic and magic["module"]:  # No file is written, yet a later cell may import it.
        modules = "__import__('sys').modules"
        lines[lines.index(first)] = f"{modules}['{magic['module']}'] = {modules}[__name__]"
    while number := _refused_line("\n".join(lines)):
        line = lines[min(number, len(lines)) - 1]
        code = line.lstrip()
        if number > len(lines) or not _MAGIC.fullmatch(code.rstrip()):
            break
        indent = line.removesuffix(code)
        timed = _TIMED.match(code)
        kept = timed.expand(r"\1\2") if timed else indent and "pass"
        lines[number - 1] = indent + kept
    yield from lines


def _refused_line(text: str) -> int | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return getattr(error, "lineno", None)
    return None
