"""Loads one model and calls it, announcing each phase so that the runner can time it."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

from queenslab.models.contract import Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.registry import USER_FILE
from queenslab.runners.tasks.jobs import Chosen, Emit, Phase, Sized
from queenslab.runners.tasks.spec import Spec


def load(name: str, emit: Emit) -> ModuleType:
    """Import a module of `queenslab.models`, off the clock."""
    module = f"queenslab.models.{name}"
    if module not in sys.modules:
        emit(Phase("load"))
        import_module(module)
        emit(Phase("build"))
    return sys.modules[module]


class Driver:
    def __init__(self, spec: Spec, settings: Settings, emit: Emit) -> None:
        self.info, self.settings, self.emit = spec.info, settings, emit
        self.effort: Counter[str] = Counter()
        self._spec = spec
        self._sized = False
        emit(Chosen(spec.text))

    @cached_property
    def _module(self) -> ModuleType:
        return load(self.info.name, self.emit)

    @cached_property
    def _options(self) -> Mapping[str, Any]:
        if self.info is not USER_FILE:
            return self._spec.options
        load_file = self._module.load
        self.emit(Phase("load"))
        return {"solutions": load_file(self._spec.text)}

    def search(self, puzzle: Reduced, visit: Visit, *, wants_all: bool = True) -> None:
        """Visit whole boards, givens included."""
        settings = replace(self.settings, wants_all=wants_all)
        model = self._build(puzzle)

        def visit_whole(columns: Sequence[int]) -> bool:
            return visit(puzzle.whole_board(columns))

        is_whole = self.info is USER_FILE or not puzzle.puzzle.queens
        self.effort.update(self._module.search(model, visit if is_whole else visit_whole, settings))

    def find_one(self, puzzle: Reduced) -> Sequence[int] | None:
        found: list[Sequence[int]] = []

        def keep(board: Sequence[int]) -> bool:
            found.append(board)
            return False

        self.search(puzzle, keep, wants_all=False)
        return found[0] if found else None

    def units(self, puzzle: Reduced) -> Units | None:
        """The model's own way to count, if it has one."""
        if not hasattr(self._module, "units"):
            return None
        units: Units = self._module.units(self._build(puzzle), self.settings)
        return units

    def _build(self, puzzle: Reduced) -> Any:
        build, options = self._module.build, self._options
        self.emit(Phase("build"))
        seen = puzzle.puzzle if self.info is USER_FILE else puzzle
        model = build(seen, **options)
        if hasattr(self._module, "size") and not self._sized:
            self._sized = True
            self.emit(Sized(self._module.size(model)))
        self.emit(Phase("solve"))
        return model
