"""Loads one model and calls it, announcing each phase so that the runner can time it."""

import atexit  # noqa: F401  Or the first temporary folder would import it on the clock.
import inspect
import reprlib
import sys
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from types import ModuleType
from typing import Any, NamedTuple

from queenslab._util.text import printable
from queenslab.core.answers import ClockCovers, Task
from queenslab.core.puzzle import ALL_RULES, CLASSIC, Columns, Puzzle, Solution
from queenslab.errors import UnsupportedError, require_one_of
from queenslab.models.contract import Effort, Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.registry import BACKENDS
from queenslab.runners.isolation.events import Emit, Phase, batched, import_off_the_clock
from queenslab.runners.loading.spec import Spec, lacking_rules


class Chosen(NamedTuple):
    """This model is the one at work. Like the next four events, it sets fields of the answer."""

    model: str
    answered_by: str | None = None


class Loaded(NamedTuple):
    reduced: bool
    model_version: str | None


class Timed(NamedTuple):
    clock: ClockCovers


class Noted(NamedTuple):
    """Something is amiss with the user's model, though it does not change the answer."""

    note: str

    @classmethod
    def of(cls, error: BaseException, cell: int | None, line: int | None) -> "Noted":
        place = f"cell {cell}, line {line}" if cell else f"line {line}"
        cause = printable(f"{type(error).__name__}: {getattr(error, 'msg', error)}", 200)
        return cls(f"{place} failed, and the model was used without it ({cause})")


class Sized(NamedTuple):
    size: Effort


@batched
class Found(NamedTuple):
    """A solution that was visited, for the checker. A fundamental `list` gives its class's size."""

    board: Solution
    class_size: int | None = None


class NoEntry(UnsupportedError):
    """The user's file has nothing to call, or does not show which to call."""


class Undecided(Exception):
    """The slices or conflicts that a question was allowed have run out."""


class Driver:
    """For a module that keeps models/contract.py."""

    gets_reduced = True
    assumed_rules: Sequence[str] = ()
    """If set, a user's model is taken to have these, whatever it says."""

    def __init__(self, spec: Spec, settings: Settings, emit: Emit, module: Any = None) -> None:
        self.spec, self.settings, self.emit = spec, settings, emit
        self._own_module = module
        self.effort: Counter[str] = Counter()
        self._sized = False
        self._slices = 0
        self._most_slices = inf
        emit(Chosen(spec.text, spec.answered_by))

    @cached_property
    def module(self) -> Any:
        """Imported only when it is needed: the givens may settle the puzzle."""
        module = self._own_module or import_off_the_clock(self.spec.module, self.emit)
        self.emit(Loaded(self.gets_reduced, self._stated_version(module)))
        self.emit(Phase("build"))
        return module

    def _stated_version(self, module: Any) -> str | None:
        stated = getattr(module, "version", getattr(module, "__version__", None))
        stated = stated or getattr(backend_of(module), "version", None)
        if callable(stated):
            self.emit(Phase("load"))  # It may have to ask a program.
            takes_options = bool(inspect.signature(stated).parameters)
            stated = stated(**self.spec.options) if takes_options else stated()
        return str(stated)[:200] if isinstance(stated, str | int | float) else None

    def offered(self, name: str) -> Any:
        """An optional part of the contract, from the model's file or else from its backend."""
        return getattr(self.module, name, getattr(backend_of(self.module), name, None))

    def refusal(self, puzzle: Puzzle, task: Task) -> str | None:
        """Why it cannot take the job, where that shows only once it is loaded."""
        return None

    def reduce(self, puzzle: Puzzle) -> Reduced:
        if self.spec.own and (lack := lacking_rules(self._own_rules(), puzzle)):
            advice = f"if it has them, add :rules={puzzle.rules_needed[0]} or set SUPPORTED_RULES"
            raise UnsupportedError(f"the model {lack}; {advice}")
        return self._reduce(puzzle)

    def _reduce(self, puzzle: Puzzle) -> Reduced:
        return Reduced(puzzle)

    def _own_rules(self) -> Sequence[str]:
        """Those that a user's model is said to have, by an option or in its file."""
        option = self.spec.options.get("rules")
        said = option if option in ALL_RULES else getattr(self.module, "SUPPORTED_RULES", CLASSIC)
        names = [said] if isinstance(said, str) else list(said)
        if names == ["any"]:
            names = list(ALL_RULES)
        for name in names:
            require_one_of("SUPPORTED_RULES", name, ALL_RULES)
        return self.assumed_rules or names

    def search(self, puzzle: Reduced, visit: Visit, *, wants_all: bool = True) -> None:
        """Visit whole boards, givens included."""
        settings = replace(self.settings, wants_all=wants_all, on_slice=self._on_slice)
        if settings.seed and self.offered("ANY_ORDER") and not self.gives_first:
            puzzle = puzzle.shuffled(settings.seed)
        started = time.perf_counter()
        model = self._built(puzzle)
        if settings.seconds:
            spent = time.perf_counter() - started
            settings = replace(settings, seconds=settings.seconds - spent)

        def visit_whole(columns: Sequence[int]) -> bool:
            return visit(puzzle.whole_board(columns))

        is_whole = isinstance(puzzle.rows, range)
        self.effort.update(self._search(model, visit if is_whole else visit_whole, settings))

    def optimize(self, puzzle: Reduced, visit: Visit, on_bound: Callable[[int], None]) -> None:
        """Visit boards, of which one is the cheapest. Without an optimizer, that takes them all."""
        self.settings = replace(self.settings, on_bound=on_bound)
        self.search(puzzle, visit, wants_all=not self.offered("OPTIMIZES"))

    def find_one(self, puzzle: Reduced, slices: float = inf) -> Solution | None:
        """Raises `Undecided` if the model works in slices, and needs more than these."""
        return self.find_wanted(puzzle, slices, lambda board: True)

    def find_wanted(
        self, puzzle: Reduced, slices: float, is_wanted: Callable[[Solution], bool]
    ) -> Solution | None:
        """`find_one`, passing over the solutions that are not wanted."""
        found: list[Solution] = []
        self._slices = 0
        self._most_slices = slices

        def keep(board: Solution) -> bool:
            if is_wanted(board):
                found.append(board)
            return not found

        self.search(puzzle, keep, wants_all=False)
        if not found and self._slices >= slices:
            raise Undecided
        return found[0] if found else None

    @property
    def gives_first(self) -> bool:
        """Whether `find_first` gives the lexicographically first solution."""
        said = self.offered("LEXICOGRAPHIC")
        return bool(said(**self.spec.keywords) if callable(said) else said)

    def find_first(self, puzzle: Reduced) -> Solution | None:
        return self.find_one(puzzle)

    def units(self, puzzle: Reduced) -> Units | None:
        """The model's own way to count, if it has one."""
        units = self.offered("units")
        return None if units is None else units(self._built(puzzle), self.settings)

    def _on_slice(self) -> bool:
        self._slices += 1
        return self._slices < self._most_slices

    def _built(self, puzzle: Reduced) -> Any:
        size = self.offered("size")
        self.emit(Phase("build"))
        model = self._build(puzzle)
        if callable(size) and not self._sized:
            self._sized = True
            self.emit(Sized(as_counters(size(model))))
        self.emit(Phase("solve"))
        return model

    def _build(self, puzzle: Reduced) -> Any:
        return self.module.build(puzzle, **self.spec.keywords)

    def _search(self, model: Any, visit: Visit, settings: Settings) -> Effort:
        return as_counters(self.module.search(model, visit, settings))


class AsGivenDriver(Driver):
    """For a user's model that gets the puzzle as it was given, so that nothing hides a mistake."""

    gets_reduced = False
    gives_first = True

    def _reduce(self, puzzle: Puzzle) -> Reduced:
        """Nothing is settled for the model, so to the tasks it looks like an empty board."""
        if puzzle.has_regions_or_groups:
            raise UnsupportedError("only a file with build and search is told regions and groups")
        self.given = puzzle
        return Reduced(Puzzle(puzzle.n, weights=puzzle.weights))

    def find_first(self, puzzle: Reduced) -> Solution | None:
        """It cannot be asked narrower questions, so it has to list every solution."""
        smallest: Columns | None = None

        def keep(board: Solution) -> bool:
            nonlocal smallest
            columns = tuple(board)
            self.emit(Found(columns))
            if smallest is None or columns < smallest:
                smallest = columns
            return True

        self.search(puzzle, keep)
        return smallest


def backend_of(module: Any) -> ModuleType | None:
    """The one in models/backends/ from which this model has its `search`, or its `build`."""
    for name in "search", "build":
        home = str(getattr(getattr(module, name, None), "__module__", ""))
        if home.startswith(f"{BACKENDS}."):
            return sys.modules[home]
    return None


def as_counters(values: Any) -> Effort:
    """What a model returned, in a form that can be recorded."""
    try:
        return {str(name): round(number) for name, number in (values or {}).items()}
    except (AttributeError, TypeError):
        shown = reprlib.repr(values)
        raise TypeError(f'expected counters such as {{"nodes": 7}}, not {shown}') from None
