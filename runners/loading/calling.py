"""Calls a user's Python function or method in this process."""

import inspect
import io
import operator
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cached_property, partial
from types import ModuleType
from typing import Any

from queenslab.core.puzzle import Puzzle
from queenslab.core.rules import Rules
from queenslab.errors import UnsupportedError
from queenslab.runners.isolation.events import Phase
from queenslab.runners.loading.clock import Clock
from queenslab.runners.loading.driver import NoEntry, Timed
from queenslab.runners.loading.functions import Solutions, typed_options
from queenslab.runners.loading.importing import PythonFile, blaming
from queenslab.runners.loading.printed import printed_reply
from queenslab.runners.loading.programs import Called, OnlyEmptyBoards, gives_boards, solvable_like
from queenslab.runners.loading.replies import (
    MAX_PRINTED,
    PrintsTooMuch,
    Reply,
    Wanted,
    returned_boards,
)


class FunctionProgram:
    """A `Program` whose `entry` is a function's name, or "CLASS.METHOD"."""

    timed = Timed("calls")

    def __init__(
        self,
        module: ModuleType | None,
        entry: str,
        options: Mapping[str, str],
        clock: Clock,
        file: PythonFile | None = None,
    ) -> None:
        """Without a `module`, the file is loaded when it is first needed."""
        if module is not None:
            self._module = module
        self._entry = entry
        self._name, _, self._method = entry.partition(".")
        self._options = options
        self._clock = clock
        self._file = file
        self._needs_reloading = False
        self._has_returned_boards = False

    @cached_property
    def _module(self) -> ModuleType:
        assert self._file
        return self._file.load(self._entry)

    def optimizes(self, puzzle: Puzzle) -> bool:
        return "weights" in self._parameters and bool(puzzle.weights)

    def called(self, puzzle: Puzzle) -> Called:
        arguments, keywords = self._arguments(puzzle)
        shown = [*map(repr, arguments), *(f"{name}={each!r}" for name, each in keywords.items())]
        name, method = self._name, self._method
        if not method:
            return Called(f"{name}({', '.join(shown)})")
        if self._is_made_with_size:
            return Called(f"{name}({', '.join(shown)}).{method}()")
        return Called(f"{name}().{method}({', '.join(shown)})")

    def run(self, puzzle: Puzzle, wanted: Wanted, seed: int) -> Reply:
        value, printed = self._call(puzzle, Phase("solve"))
        with self._clock.stopped():
            if _is_boards(value):
                return returned_boards(value, puzzle.n)
            gives_nothing = value is None or value is False
            if gives_nothing and printed:
                self.sample(puzzle, wanted)  # That shows whether it returns its boards.
            if gives_nothing and self._has_returned_boards:
                return Reply()
            prints_boards = partial(gives_boards, self, puzzle)
            return _reply(value, printed, puzzle.n, wanted, prints_boards)

    def sample(self, puzzle: Puzzle, wanted: Wanted) -> Reply | None:
        solvable = solvable_like(puzzle)
        with suppress(Exception), self._clock.stopped():
            value, printed = self._call(solvable, Phase("load"))
            if _is_boards(value):
                return returned_boards(value, solvable.n)
            return _reply(value, printed, solvable.n, wanted, prints_boards=lambda: False)
        return None

    def _call(self, puzzle: Puzzle, phase: Phase) -> tuple[Any, bytes]:
        """What it returns, and what it prints."""
        if self._file and self._needs_reloading:
            self._module = self._file.load(self._entry)
        # A file that calls its own function was written to be run once, so it may keep state.
        is_run_once = self._file is not None and self._file.outline.calls_when_run(self._entry)
        self._needs_reloading = is_run_once and not self._takes_givens
        arguments, keywords = self._arguments(puzzle)
        function = getattr(self._module, self._name)
        is_made_with_size = self._is_made_with_size
        if self._method and not is_made_with_size:
            function = getattr(function(), self._method)
        printed = capture_printing()
        self._clock(phase)
        with blaming(self._file):
            value = function(*arguments, **keywords)
            if is_made_with_size:
                value = getattr(value, self._method)()
        sys.stdout.flush()
        if _is_boards(value):
            self._has_returned_boards = True
        return value, printed.getvalue()

    def _arguments(self, puzzle: Puzzle) -> tuple[list[Any], dict[str, Any]]:
        parameters = self._parameters
        arguments: list[Any] = [puzzle.n, list(puzzle.queens)] if self._takes_givens else [puzzle.n]
        keywords = typed_options(self._function, self._options, skipped=len(arguments))
        if self.optimizes(puzzle):
            keywords["weights"] = list(map(list, puzzle.weights))
        elif "weights" in parameters and parameters["weights"].default is inspect.Parameter.empty:
            raise UnsupportedError("the program takes weights, and so only the task best")
        if not self._takes_givens:
            if not puzzle.is_bare:
                raise OnlyEmptyBoards
            return arguments, keywords
        further = list(parameters)[2:]
        closed = Rules(puzzle).closed_squares()
        if "rules" in further and not puzzle.is_classic:
            keywords["rules"] = puzzle.rules
        if "blocked" in further:
            keywords["blocked"] = closed
        elif closed:
            raise UnsupportedError(
                "the file is told only the queens, not blocked squares or diagonals;"
                " define solutions(n, queens, blocked)"
            )
        return arguments, keywords

    @property
    def _is_made_with_size(self) -> bool:
        """Whether the entry is a method, of a class that takes the size."""
        if not self._method:
            return False
        return bool(inspect.signature(getattr(self._module, self._name)).parameters)

    @property
    def _function(self) -> Solutions:
        """What takes the size, for its signature."""
        function_or_class: Solutions = getattr(self._module, self._name)
        if self._method and not hasattr(function_or_class, self._method):
            raise NoEntry(f"the class {self._name} has no method {self._method}")
        if not self._method or self._is_made_with_size:
            return function_or_class
        method: Solutions = getattr(function_or_class, self._method)
        takes_self = inspect.isfunction(inspect.getattr_static(function_or_class, self._method))
        return partial(method, None) if takes_self else method

    @property
    def _parameters(self) -> Mapping[str, inspect.Parameter]:
        return inspect.signature(self._function).parameters

    @property
    def _takes_givens(self) -> bool:
        """Under another name than `solutions`, a second parameter could mean anything."""
        parameters = [each for name, each in self._parameters.items() if name != "weights"]
        second = parameters[1] if len(parameters) > 1 else None
        if self._entry != "solutions":
            return second is not None and second.name == "queens" and not self._is_made_with_size
        if any(each.kind is each.VAR_POSITIONAL for each in parameters):
            return True
        # One with a number for its default is something else, as in `solutions(n, row=0)`.
        return second is not None and not isinstance(second.default, int)


class _Printed(io.BytesIO):
    """Keeps the start of what is printed, however much that is."""

    def write(self, data: Any) -> int:
        return super().write(data) if self.tell() <= MAX_PRINTED else len(data)

    def close(self) -> None:
        """A function may close its output, and be called again."""


_PRINTED = _Printed()
_STREAM = io.TextIOWrapper(_PRINTED, "utf-8", "replace")


def capture_printing() -> io.BytesIO:
    """From now on. It is always one stream, since a file may keep `sys.stdout` as it loads."""
    sys.stdout = _STREAM
    _STREAM.flush()
    _PRINTED.seek(0)
    _PRINTED.truncate()
    return _PRINTED


def _is_boards(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def _reply(
    value: Any, printed: bytes, n: int, wanted: Wanted, prints_boards: Callable[[], bool]
) -> Reply:
    """For a function that returns no boards. A number that it returns is its total."""
    if isinstance(value, str):
        return printed_reply(value, n, wanted, prints_boards)
    is_number = hasattr(value, "__index__") and not isinstance(value, bool)
    total = max(operator.index(value), 0) if is_number else None
    if total is not None and wanted is Wanted.TOTAL:
        return Reply(total=total)
    text = printed.decode(errors="replace")
    if len(printed) > MAX_PRINTED:
        raise PrintsTooMuch(text)
    reply = printed_reply(text, n, wanted, prints_boards)
    stopped_at_one = total == 1 and not reply.is_all
    if total is None or stopped_at_one:
        return reply
    return reply._replace(total=total, is_silent=False)
