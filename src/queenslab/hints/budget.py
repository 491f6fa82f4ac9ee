"""Several questions to the solver's process, under one time limit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from queenslab.core.puzzle import Puzzle
from queenslab.hints.facts import HintFacts
from queenslab.hints.player import Game
from queenslab.runners.auto.sat_solver import SAT_IMPORTS
from queenslab.runners.isolation.calls import drain, stream
from queenslab.runners.isolation.events import Call, Emit, Ending, ignore
from queenslab.runners.isolation.limits import Limits


class Budget:
    """Each call may take the time that the earlier ones have left."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._spent = 0.0

    def left(self) -> Limits:
        if self._limits.seconds is None:
            return self._limits
        return replace(self._limits, seconds=max(self._limits.seconds - self._spent, 1e-3))

    def run(self, call: Call, emit: Emit = ignore) -> Ending:
        ending: Ending = drain(stream(call, self.left(), imports=SAT_IMPORTS), emit)
        self._spent += ending.seconds.total
        return ending

    def consult(self, guide: Callable[[Puzzle, Emit], None], game: Game) -> HintFacts:
        """What the guide reports of the game as it stands."""
        known = HintFacts(game.in_view)
        if not known.theorem:
            self.run(partial(guide, game.in_view), known.note)
        return known
