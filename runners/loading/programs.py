"""Drives a program as people write them: a function under any name, a method, or a script."""

import ast
import inspect
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from queenslab._util.text import printable
from queenslab.core.puzzle import Puzzle
from queenslab.core.rules import Rules
from queenslab.errors import UnsupportedError
from queenslab.models.contract import Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Phase
from queenslab.runners.loading.driver import AsGivenDriver, NoEntry
from queenslab.runners.loading.functions import Solutions, typed_options
from queenslab.runners.loading.importing import Clock, PythonFile, blaming
from queenslab.runners.loading.outline import SCRIPT
from queenslab.runners.loading.replies import NotBoards, Printed, Reply, columns_of, reply_in
from queenslab.runners.loading.spec import Spec


class ProgramDriver(AsGivenDriver):
    trusts_silence = False
    """Whether to take it untested that a program which gives nothing means "no solution"."""
    kept: list[tuple[Any, list[int]]] | None = None
    """If set, this gets each board that the program gives, with the columns read from it."""

    def __init__(
        self,
        spec: Spec,
        settings: Settings,
        clock: Clock,
        module: ModuleType,
        file: PythonFile | None,
        entry: str,
        printed: Printed,
    ) -> None:
        super().__init__(spec, settings, clock, module)
        self._clock, self._file, self._entry, self._printed = clock, file, entry, printed
        self._needs_reloading = self._is_optimizing = False
        self._waiting: Reply | None = None

    def units(self, puzzle: Reduced) -> Units | None:
        """Only its reply shows whether it counts, so that is kept for `search`."""
        reply = self._reply()
        total, self._waiting = reply.total, reply if reply.total is None else None
        return None if total is None else Units("stated-1", 1, lambda unit: total)

    def search(self, puzzle: Reduced, visit: Visit, *, wants_all: bool = True) -> None:
        reply, self._waiting = self._waiting or self._reply(), None
        with blaming(self._file):
            for board in reply.boards:
                columns = columns_of(board, puzzle.n, self._clock.stopped)
                if self.kept is not None:
                    self.kept.append((board, columns))
                if not visit(columns):
                    return
        # A program that is told the weights has only to give the cheapest board.
        if not (reply.is_all or (self._is_optimizing and reply.total is None)):
            gives = "one board" if reply.total is None else "a count"
            lacks = "all of the boards" if wants_all else "a board"
            raise UnsupportedError(f"the program gives {gives}, and not {lacks}")

    def _reply(self) -> Reply:
        reply = self._call(self.given, Phase("solve"))
        if not reply.is_silent or self.trusts_silence:
            return reply
        # Silence means "no solution" only from a program that speaks where there is one, and only
        # if any words that it printed are those that it prints then too.
        said = self._printed.text().strip()
        solvable = Puzzle(5 if self.given.is_classic else 11, rules=self.given.rules)
        with self._clock.stopped():
            other = self._call(solvable, Phase("load"))
        words = {word for word in said.split() if word.isalpha()}
        if other.is_silent or not words <= set(self._printed.text().split()):
            said = said and f", but prints: {printable(said, 200)}"
            raise NotBoards(f"the program gives no board and no count{said}")
        return reply

    def _call(self, puzzle: Puzzle, phase: Phase) -> Reply:
        self.emit(Phase("load"))
        call = self._script(puzzle) if self._entry == SCRIPT else self._function(puzzle)
        sys.stdout = self._printed.emptied()
        self.emit(phase)
        with blaming(self._file):
            value = call()
        with self._clock.stopped():
            return reply_in(value, self._printed.text, puzzle.n)

    def _function(self, puzzle: Puzzle) -> Callable[[], Any]:
        file, options = self._file, self.spec.options
        module = file.load(self._entry) if file and self._needs_reloading else self.module
        name, _, method = self._entry.partition(".")
        function = getattr(module, name)
        if method and not hasattr(function, method):
            raise NoEntry(f"the class {name} has no method {method}")
        if method and not inspect.signature(function).parameters:
            function, method = getattr(function(), method), ""
        weights = inspect.signature(function).parameters.get("weights")
        self._is_optimizing = bool(weights and puzzle.weights)
        if self._is_optimizing:
            function = partial(function, weights=list(map(list, puzzle.weights)))
        elif weights and weights.default is weights.empty:
            raise UnsupportedError("the program takes weights, and so only the task best")
        if method or not self._takes_givens(function):
            _require_empty(puzzle)
            self._needs_reloading = True  # It was written to be run once, and may keep state.
            call = partial(function, puzzle.n, **typed_options(function, 1, options))
            return (lambda: getattr(call(), method)()) if method else call
        keywords, closed = typed_options(function, 2, options), Rules(puzzle).closed_squares()
        further = list(inspect.signature(function).parameters)[2:]
        if "rules" in further and not puzzle.is_classic:
            keywords["rules"] = puzzle.rules
        if "blocked" in further:
            keywords["blocked"] = closed
        elif closed:
            raise UnsupportedError(
                "the file is told only the queens, not blocked squares or diagonals;"
                " define solutions(n, queens, blocked)"
            )
        return partial(function, puzzle.n, list(puzzle.queens), **keywords)

    def _takes_givens(self, function: Solutions) -> bool:
        """Under another name than `solutions`, a second parameter could mean anything."""
        every = inspect.signature(function).parameters
        parameters = [each for name, each in every.items() if name != "weights"]
        if self._entry != "solutions":
            return any(each.name == "queens" for each in parameters[1:2])
        return any(each.kind is each.VAR_POSITIONAL for each in parameters) or any(
            not isinstance(each.default, int) for each in parameters[1:2]
        )

    def _script(self, puzzle: Puzzle) -> Callable[[], None]:
        """It gets the size both as its argument and as its input."""
        file = self._file
        assert file
        _require_empty(puzzle)
        typed_options(lambda: None, 0, self.spec.options)
        reader, writer = os.pipe()
        os.write(writer, b"%d\n" % puzzle.n)
        os.close(writer)
        if reader:  # Otherwise the script has closed its input, and the pipe took that place.
            os.dup2(reader, 0)
            os.close(reader)
        sys.stdin, sys.argv[1:] = os.fdopen(0, closefd=False), [str(puzzle.n)]
        module, statements = file.new_module(), file.outline.statements
        vars(module)["input"] = lambda prompt="": print() or input()  # As a terminal ends the line.
        with suppress(Exception):  # Imports are off the clock. Each is made again in its turn.
            file.run((x for x in statements if isinstance(x, ast.Import | ast.ImportFrom)), module)

        def run() -> None:
            try:
                file.run(statements, module)
            except SystemExit as stop:
                if stop.code:
                    last = "".join(self._printed.text().strip().splitlines()[-1:])
                    said = printable(f"{stop.code!r}{last and f', after printing: {last}'}", 200)
                    raise UnsupportedError(f"the script exits with {said}") from None

        return run


def _require_empty(puzzle: Puzzle) -> None:
    if not puzzle.is_bare:
        raise UnsupportedError("the program takes only the size, so only empty boards")
