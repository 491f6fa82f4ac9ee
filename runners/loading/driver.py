"""Loads one model and calls it, announcing each phase so that the runner can time it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from math import inf
from typing import Any

from queenslab.core.puzzle import Puzzle
from queenslab.models.contract import Settings, Units, Visit
from queenslab.models.reduced import Reduced, Unreduced
from queenslab.runners.isolation.events import Emit, Phase
from queenslab.runners.loading.spec import Spec
from queenslab.runners.tasks.job import Chosen, Loaded, Sized


class OutOfSlices(Exception):
    """The question is undecided."""


class Driver:
    def __init__(self, spec: Spec, settings: Settings, emit: Emit) -> None:
        self.spec, self.settings, self.emit = spec, settings, emit
        self.effort: Counter[str] = Counter()
        self._sized = False
        self._slices, self._most_slices = 0, inf
        emit(Chosen(spec.text))

    @cached_property
    def _module(self) -> Any:
        module = self.spec.load(self.emit)
        version = None
        if hasattr(module, "version"):
            self.emit(Phase("load"))  # It may have to ask a program.
            version = module.version(**self.spec.options)
        self.emit(Loaded(not hasattr(module, "UNREDUCED"), version))
        self.emit(Phase("build"))
        return module

    def declares(self, name: str) -> bool:
        return bool(getattr(self._module, name, False))

    def reduce(self, puzzle: Puzzle) -> Reduced:
        """A built-in model need not be loaded for this, which may be all that the job takes."""
        return (Unreduced if self.spec.own and self.declares("UNREDUCED") else Reduced)(puzzle)

    def search(self, puzzle: Reduced, visit: Visit, *, wants_all: bool = True) -> None:
        """Visit whole boards, givens included."""
        settings = replace(self.settings, wants_all=wants_all, on_slice=self._on_slice)
        if settings.seed and self.declares("ANY_ORDER") and not self.declares("LEXICOGRAPHIC"):
            puzzle = puzzle.shuffled(settings.seed)
        model = self._build(puzzle)

        def visit_whole(columns: Sequence[int]) -> bool:
            return visit(puzzle.whole_board(columns))

        is_whole = isinstance(puzzle.rows, range)
        self.effort.update(self._module.search(model, visit if is_whole else visit_whole, settings))

    def find_one(self, puzzle: Reduced, slices: float = inf) -> Sequence[int] | None:
        """Raises `OutOfSlices` if the model works in slices, and needs more than these."""
        found: list[Sequence[int]] = []
        self._slices, self._most_slices = 0, slices

        def keep(board: Sequence[int]) -> bool:
            found.append(board)
            return False

        self.search(puzzle, keep, wants_all=False)
        if not found and self._slices >= slices:
            raise OutOfSlices
        return found[0] if found else None

    def _on_slice(self) -> bool:
        self._slices += 1
        return self._slices < self._most_slices

    def units(self, puzzle: Reduced) -> Units | None:
        """The model's own way to count, if it has one."""
        if not hasattr(self._module, "units"):
            return None
        units: Units = self._module.units(self._build(puzzle), self.settings)
        return units

    def _build(self, puzzle: Reduced) -> Any:
        build = self._module.build
        self.emit(Phase("build"))
        model = build(puzzle, **self.spec.options)
        if hasattr(self._module, "size") and not self._sized:
            self._sized = True
            self.emit(Sized(self._module.size(model)))
        self.emit(Phase("solve"))
        return model
