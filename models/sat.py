"""N-queens as a Boolean formula, for the solvers bundled with PySAT.

Place n queens on an n by n board so that no two share a row, a column or a diagonal. Any given
queens are already placed: `puzzle.squares()` and `puzzle.lines()` hold only the squares that are
still open.

    queenslab solve 8 --queens "b4 d5" --model sat
    queenslab models sat > mine.py && queenslab compare 8 --models sat,mine.py
"""

from typing import NamedTuple

from pysat.card import CardEnc, EncType
from pysat.formula import IDPool
from pysat.solvers import Solver

from queenslab import Effort, Reduced, Settings, Square, Visit

ANY_ORDER = True  # A seed may shuffle the rows and their columns.


class Formula(NamedTuple):
    clauses: list[list[int]]
    queen: dict[Square, int]
    variables: int

    def placed(self, assignment: list[int]) -> list[Square]:
        """The queens of a satisfying assignment, in the order of their variables."""
        true = set(assignment)
        return [square for square, variable in self.queen.items() if variable in true]


class Queens(NamedTuple):
    solver: Solver
    formula: Formula


def encode(puzzle: Reduced, encoding: str = "seqcounter") -> Formula:
    # Variable queen[square] is true if a queen stands there. Helper variables come after these.
    queen = {square: number for number, square in enumerate(puzzle.squares(), start=1)}
    helpers = IDPool(start_from=len(queen) + 1)
    rows_and_columns, diagonals = puzzle.lines()
    # At least one queen in each row and column.
    clauses = [[queen[square] for square in line] for line in rows_and_columns]
    # At most one on any line.
    for line in rows_and_columns + diagonals:
        if len(line) > 1:
            literals = [queen[square] for square in line]
            at_most = CardEnc.atmost(
                literals, 1, vpool=helpers, encoding=getattr(EncType, encoding)
            )
            clauses += at_most.clauses
    return Formula(clauses, queen, helpers.top)


def build(puzzle: Reduced, solver: str = "minisat22", encoding: str = "seqcounter") -> Queens:
    formula = encode(puzzle, encoding)
    return Queens(Solver(name=solver, bootstrap_with=formula.clauses), formula)


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    formula = queens.formula
    with queens.solver as solver:
        while solver.solve():
            placed = formula.placed(solver.get_model())
            if not visit([column for _, column in placed]):
                break
            # Forbid these squares. Forbidding the whole assignment would let the same board
            # return with other values for the helper variables.
            solver.add_clause([-formula.queen[square] for square in placed])
        try:
            return dict(solver.accum_stats())
        except NotImplementedError:  # Kissat keeps no counters.
            return {}


def size(queens: Queens) -> Effort:
    return {"variables": queens.formula.variables, "clauses": len(queens.formula.clauses)}
