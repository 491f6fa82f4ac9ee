"""Someone's own model: a Python file that defines `solutions(n, queens)`.

It yields lists of columns, and `queens` is a list of (row, column) pairs. It sees the whole
puzzle and answers with whole boards, so that nothing here can hide its mistakes.
"""

import operator
import reprlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Set
from functools import partial
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.reduced import Reduced

Solutions = Callable[..., Any]


class NoSolutionsFunction(NameError):
    """The file runs, but defines nothing to call."""


class NotBoards(TypeError):
    """What came out of the function is not lists of columns."""


def _import_solutions(path: str) -> Solutions:
    """Import the file, and return its `solutions` function."""
    file = Path(path).resolve()
    # A real module, so that pickling works in it. A file called constraint.py must not hide the
    # library, so it gives up a name that is taken, and its folder goes last on the path.
    is_free = file.stem.isidentifier() and not (file.stem in sys.modules or find_spec(file.stem))
    spec = spec_from_file_location(file.stem if is_free else "queenslab_user_model", file)
    assert spec
    sys.path.append(str(file.parent))
    sys.argv[:] = [path]
    module = sys.modules[spec.name] = module_from_spec(spec)
    # Compiled afresh: cached bytecode can miss an edit made within the same second.
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
    solutions: Solutions | None = getattr(module, "solutions", None)
    if not callable(solutions):
        raise NoSolutionsFunction(f"{file.name} defines no function solutions(n, queens)")
    return solutions


class ModelFile:
    """Adapts the file's function to the contract of the built-in models."""

    def __init__(self, path: str) -> None:
        self._solutions = _import_solutions(path)

    def build(self, puzzle: Reduced) -> Solutions:
        return partial(self._solutions, puzzle.n, list(puzzle.puzzle.queens))

    def search(self, solutions: Solutions, visit: Visit, settings: Settings) -> Effort:
        for board in boards_of(solutions):
            if not visit(as_columns(board)):
                break
        return {}


def boards_of(solutions: Solutions) -> Iterator[Any]:
    """Call a built function. It may yield its boards, or return them all."""
    boards = solutions()
    if isinstance(boards, str) or not isinstance(boards, Iterable):
        raise NotBoards(f"solutions must yield its boards, but returned {reprlib.repr(boards)}")
    return iter(boards)


def as_columns(board: Any) -> list[int]:
    """A copy of a yielded board as plain numbers, or an error that shows it."""
    try:
        if not isinstance(board, Mapping | Set | str | bytes):
            return [operator.index(column) for column in board]
    except TypeError:
        pass
    hint = "; was one solution returned in place of all?" if isinstance(board, int) else ""
    raise NotBoards(f"a solution must be a list of column numbers, not {reprlib.repr(board)}{hint}")
