"""Someone's own model: a Python file that defines `solutions(n, queens)`.

It yields lists of columns, and `queens` is a list of (row, column) pairs. It sees the whole
puzzle and answers with whole boards, so that nothing here can hide its mistakes.
"""

import operator
import reprlib
import runpy
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

from queenslab.models.contract import Effort, Settings, Visit
from queenslab.puzzle import Puzzle

Solutions = Callable[..., Iterable[Any]]


def load(path: str) -> Solutions:
    """Run the file, and return its `solutions` function."""
    # Last on the path, so that a file called constraint.py does not hide the library.
    sys.path.append(str(Path(path).resolve().parent))
    solutions: Solutions | None = runpy.run_path(path).get("solutions")
    if not callable(solutions):
        raise NameError(f"{Path(path).name} defines no function solutions(n, queens)")
    return solutions


def build(puzzle: Puzzle, solutions: Solutions) -> Solutions:
    return partial(solutions, puzzle.n, list(puzzle.queens))


def search(solutions: Solutions, visit: Visit, settings: Settings) -> Effort:
    for board in solutions():
        if not visit(as_columns(board)):
            break
    return {}


def as_columns(board: Any) -> list[int]:
    """A copy of a yielded board as plain numbers, or a TypeError that shows it."""
    try:
        if not isinstance(board, dict | set | frozenset | bytes):
            return [operator.index(column) for column in board]
    except TypeError:
        pass
    raise TypeError(f"a solution must be a list of column numbers, not {reprlib.repr(board)}")
