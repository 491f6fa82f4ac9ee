"""Adapts someone's own code to the contract that the tasks are written against.

A file may have `build` and `search`, as a built-in model has. Or it has the simple form,
`solutions(n, queens)`, which gets the puzzle as given, so that nothing here hides its mistakes.
"""

import inspect
import operator
import reprlib
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from typing import Any

from queenslab.core.puzzle import Columns, Puzzle, Solution
from queenslab.core.rules import Rules
from queenslab.errors import InputError, UnsupportedError
from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Emit, Phase
from queenslab.runners.loading.driver import Driver, Found
from queenslab.runners.loading.functions import Solutions
from queenslab.runners.loading.importing import module_of
from queenslab.runners.loading.spec import Spec

_TRUTH = dict.fromkeys(("true", "on", "yes", "1"), True)
_TRUTH |= dict.fromkeys(("false", "off", "no", "0"), False)
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


class NoSolutionsFunction(NameError):
    """The file runs, but defines nothing to call."""


class NotBoards(TypeError):
    """What came out of the function is not lists of columns."""


def driver_for(spec: Spec, settings: Settings, emit: Emit) -> Driver:
    if spec.own is None:
        return Driver(spec, settings, emit)
    emit(Phase("load"))
    module, kind = module_of(spec.own), FileDriver
    if callable(getattr(module, "solutions", None)):
        kind = SimpleFormDriver
    elif not all(callable(getattr(module, name, None)) for name in ("build", "search")):
        raise NoSolutionsFunction(
            f"{spec.own.name} defines no function solutions(n, queens), nor build and search"
        )
    driver = kind(spec, settings, emit, module)
    assert driver.module  # Its version is recorded even if the givens settle the puzzle.
    return driver


class FileDriver(Driver):
    """Gives options their types, and takes nothing that comes back on trust."""

    def _build(self, puzzle: Reduced) -> Any:
        return self.module.build(puzzle, **_typed(self.module.build, 1, self.spec.options))

    def _search(self, model: Any, visit: Visit, settings: Settings) -> Effort:
        is_wanted = True

        def checked(board: Any) -> bool:
            nonlocal is_wanted
            is_wanted = is_wanted and visit(as_columns(board))
            return is_wanted

        return super()._search(model, checked, settings)


class _AsGiven(Reduced):
    """Nothing is settled for the model, so it looks like an empty board to the tasks."""

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__(Puzzle(puzzle.n))
        self.given = puzzle


class SimpleFormDriver(FileDriver):
    gets_reduced = False
    gives_first = True

    def reduce(self, puzzle: Puzzle) -> Reduced:
        return _AsGiven(puzzle)

    def boards(self, puzzle: Puzzle) -> Iterator[Any]:
        """What the function yields or returns, in whatever form."""
        solutions = self.module.solutions
        keywords = _typed(solutions, 2, self.spec.options)
        closed = Rules(puzzle).closed_squares()
        if "blocked" in list(inspect.signature(solutions).parameters)[2:]:
            keywords["blocked"] = closed
        elif closed:
            raise UnsupportedError(
                "the file is told only the queens, not blocked squares or diagonals;"
                " define solutions(n, queens, blocked)"
            )
        self.emit(Phase("solve"))
        boards = solutions(puzzle.n, list(puzzle.queens), **keywords)
        if isinstance(boards, str) or not isinstance(boards, Iterable):
            raise NotBoards(f"solutions must yield its boards, but returned {reprlib.repr(boards)}")
        return iter(boards)

    def search(self, puzzle: Reduced, visit: Visit, *, wants_all: bool = True) -> None:
        assert isinstance(puzzle, _AsGiven)
        all(visit(as_columns(board)) for board in self.boards(puzzle.given))

    def find_first(self, puzzle: Reduced) -> Solution | None:
        """It cannot be asked narrower questions, so it has to list every solution."""
        smallest: list[Columns] = []

        def keep(board: Solution) -> bool:
            self.emit(Found(tuple(board)))
            smallest[:] = [min([*smallest, tuple(board)])]
            return True

        self.search(puzzle, keep)
        return smallest[0] if smallest else None

    def units(self, puzzle: Reduced) -> None:
        return None


def _typed(function: Solutions, skipped: int, options: Mapping[str, str]) -> dict[str, Any]:
    """Each value as the type of its parameter's default, or without one as it looks."""
    parameters = list(inspect.signature(function).parameters.values())[skipped:]
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    known = {each.name: each.default for each in parameters if each.name != "blocked"}
    values: dict[str, Any] = {}
    for name, text in options.items():
        if name not in known and not takes_any:
            choices = f"choose from {', '.join(known)}" if known else "it takes none"
            raise InputError(f"the file has no option {name!r}; {choices}")
        wanted = type(known.get(name))
        kinds = [wanted] if wanted in (bool, int, float, str) else [int, float, bool, str]
        for kind in kinds:
            with suppress(ValueError, KeyError):
                values[name] = _TRUTH[text.lower()] if kind is bool else kind(text)
                break
        else:
            raise InputError(f"the option {name} takes {_KINDS[wanted]}, not {text!r}")
    return values


def as_columns(board: Any) -> list[int]:
    """A copy of a yielded board as plain numbers, or an error that shows it."""
    try:
        if not isinstance(board, Mapping | Set | str | bytes):
            return [operator.index(column) for column in board]
    except TypeError:
        pass
    hint = "; was one solution returned in place of all?" if isinstance(board, int) else ""
    raise NotBoards(f"a solution must be a list of column numbers, not {reprlib.repr(board)}{hint}")


def in_any_notation(board: Any, n: int) -> list[int] | None:
    """Each row's column, if the reader finds one whole board in a value such as a matrix."""
    from queenslab.notations import parse_puzzle

    if isinstance(board, Set) and not all(isinstance(each, tuple) for each in board):
        return None  # A set of numbers has no order.
    text = board if isinstance(board, str) else repr(getattr(board, "tolist", lambda: board)())
    with suppress(InputError):
        queens = parse_puzzle(text, n=n, mark="queen").queens
        if [row for row, _ in queens] == list(range(n)):
            return [column for _, column in queens]
    return None
