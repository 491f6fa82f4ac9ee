"""One SAT solver that is asked many questions, and keeps what it learns from each."""

from collections.abc import Sequence

from queenslab.core.puzzle import Columns
from queenslab.models.reduced import Reduced
from queenslab.runners.loading.driver import Undecided

SAT_IMPORTS = ("queenslab.models.sat",)
"""What a child that uses this loads before its clock starts."""
_MAX_CONFLICTS = 2**30


class SatSolver:
    def __init__(self, puzzle: Reduced, name: str, encoding: str = "seqcounter") -> None:
        from queenslab.models import sat

        self.puzzle, self.name = puzzle, name
        built = sat.build(puzzle, encoding, solver=name)
        self.solver, self.formula = built.solver, built.formula

    def ask(self, conflicts: int | None, assumptions: Sequence[int] = ()) -> Columns | None:
        """A whole board, or None if there is none. Raises `Undecided` past this many conflicts."""
        while True:
            # Once a limit has been set, plain solve() would report reaching it as "impossible".
            self.solver.conf_budget(min(conflicts or _MAX_CONFLICTS, _MAX_CONFLICTS))
            exists = self.solver.solve_limited(list(assumptions))
            if exists:
                placed = self.formula.placed(self.solver.get_model())
                return tuple(self.puzzle.whole_board([column for _, column in placed]))
            if exists is False:
                return None
            if conflicts:
                raise Undecided
