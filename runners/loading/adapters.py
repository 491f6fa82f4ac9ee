"""Someone's own model: a Python file or a notebook in either of two forms, or a function.

`build` and `search` are those of a built-in model. `solutions(n, queens)` yields whole boards of
the puzzle as given, so that nothing here can hide its mistakes. It is adapted to the contract.
"""

import builtins
import inspect
import operator
import os
import reprlib
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import cache, partial
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec, module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from queenslab.core.rules import Rules
from queenslab.errors import InputError, UnsupportedError
from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.reduced import Reduced
from queenslab.runners.loading.functions import Function, Solutions
from queenslab.runners.loading.notebooks import read_program

_TRUTH = dict.fromkeys(("true", "on", "yes", "1"), True)
_TRUTH |= dict.fromkeys(("false", "off", "no", "0"), False)
_KINDS = {bool: "true or false", int: "a whole number", float: "a number"}


class NoSolutionsFunction(NameError):
    """The file runs, but defines nothing to call."""


class NotBoards(TypeError):
    """What came out of the function is not lists of columns."""


@cache  # Grading asks many questions of one process.
def load(own: Path | Function) -> "SolutionsFile | ContractFile":
    if isinstance(own, Function) or own.suffix == ".ipynb":
        vars(builtins)["display"] = lambda *shown, **options: None
        os.environ["MPLBACKEND"] = "agg"  # A plot must not wait in a window.
    if isinstance(own, Function):
        return SolutionsFile(own.unpack(), ModuleType(own.name))
    module = _import(own)
    if callable(getattr(module, "solutions", None)):
        return SolutionsFile(module.solutions, module)
    if all(callable(getattr(module, name, None)) for name in ("build", "search")):
        return ContractFile(module)
    raise NoSolutionsFunction(
        f"{own.name} defines no function solutions(n, queens), nor build and search"
    )


def _import(path: Path) -> ModuleType:
    file = path.resolve()
    # A real module, so that pickling works in it. A file called constraint.py must not hide the
    # library, so it gives up a name that is taken, and its folder goes last on the path.
    is_free = file.stem.isidentifier() and not (file.stem in sys.modules or find_spec(file.stem))
    name = file.stem if is_free else "queenslab_user_model"
    spec = spec_from_loader(name, SourceFileLoader(name, str(file)))
    assert spec
    sys.path.append(str(file.parent))
    sys.argv[:] = [str(path)]
    module = sys.modules[spec.name] = module_from_spec(spec)
    # Compiled afresh: cached bytecode can miss an edit made within the same second.
    exec(compile(read_program(file).source, file, "exec", dont_inherit=True), vars(module))
    return module


class ContractFile:
    """Passes on all that the file defines, and makes sure that what comes back can be recorded."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return getattr(self._module, name)

    def version(self, **options: str) -> str | None:
        stated = getattr(self._module, "version", getattr(self._module, "__version__", None))
        if callable(stated):
            stated = stated(**(options if inspect.signature(stated).parameters else {}))
        return str(stated)[:200] if isinstance(stated, str | int | float) else None

    def build(self, puzzle: Reduced, **options: str) -> Any:
        return self._module.build(puzzle, **_typed(self._module.build, 1, options))

    def search(self, model: Any, visit: Visit, settings: Settings) -> Effort:
        is_wanted = True

        def checked(board: Any) -> bool:
            nonlocal is_wanted
            is_wanted = is_wanted and visit(as_columns(board))
            return is_wanted

        return _counters(self._module.search(model, checked, settings))

    def size(self, model: Any) -> Effort:
        return _counters(self._module.size(model) if hasattr(self._module, "size") else None)


class SolutionsFile:
    UNREDUCED = True

    def __init__(self, solutions: Solutions, module: ModuleType) -> None:
        self._solutions, self.version = solutions, ContractFile(module).version
        self.file = solutions.__code__.co_filename if inspect.isfunction(solutions) else ""

    def build(self, puzzle: Reduced, **options: str) -> Solutions:
        given, keywords = puzzle.puzzle, _typed(self._solutions, 2, options)
        if "blocked" in list(inspect.signature(self._solutions).parameters)[2:]:
            keywords["blocked"] = Rules(given).closed_squares()
        elif given.blocks or given.sums or given.differences:
            raise UnsupportedError(
                "the file is told only the queens, not blocked squares or diagonals;"
                " define solutions(n, queens, blocked)"
            )
        return partial(self._solutions, given.n, list(given.queens), **keywords)

    def search(self, solutions: Solutions, visit: Visit, settings: Settings) -> Effort:
        for board in boards_of(solutions):
            if not visit(as_columns(board)):
                break
        return {}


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


def _counters(values: Any) -> Effort:
    try:
        return {str(name): round(number) for name, number in (values or {}).items()}
    except (AttributeError, TypeError):
        example = '{"nodes": 7}'
        raise TypeError(
            f"expected counters such as {example}, not {reprlib.repr(values)}"
        ) from None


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
