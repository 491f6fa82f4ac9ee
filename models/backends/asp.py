"""Runs an answer set program on clingo: grounding, its objective, and listing its answer sets."""

import clingo

from queenslab import Effort, GaveUp, Reduced, Settings, UnsupportedError, Visit

ANY_ORDER = True
OPTIMIZES = True


class Queens:
    """A grounded program that shows an atom queen(Row, Column) for each empty row."""

    def __init__(self, facts: list[str], program: str, puzzle: Reduced) -> None:
        self.rows = list(puzzle.rows)
        self.has_weights = bool(puzzle.weights)
        objective = []
        if puzzle.weights:  # Each answer set is then cheaper than the last.
            objective = [f"weight({r},{c},{puzzle.weights[r][c]})." for r, c in puzzle.squares()]
            objective.append("#minimize { W,R : queen(R,C), weight(R,C,W) }.")
        self.control = clingo.Control(["--models=0"])
        self.control.add("base", [], " ".join(facts + objective) + program)
        self.control.ground([("base", [])])


def version() -> str:
    return f"clingo {clingo.__version__}"


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    stopped = False

    def on_model(model: clingo.Model) -> bool:
        nonlocal stopped
        if not queens.has_weights and model.cost:  # It would list only the boards that improve.
            raise UnsupportedError(
                "the model has an objective of its own; give the puzzle weights, and use best"
            )
        placed = (atom.arguments for atom in model.symbols(shown=True))
        board = {row.number: column.number for row, column in placed}
        stopped = not visit([board[row] for row in queens.rows])
        return not stopped

    is_exhausted = queens.control.solve(on_model=on_model).exhausted
    counters = queens.control.statistics["solving"]["solvers"]
    effort = {"decisions": int(counters["choices"]), "conflicts": int(counters["conflicts"])}
    if not is_exhausted and not stopped:
        raise GaveUp("clingo did not finish its search", effort)
    return effort


def size(queens: Queens) -> Effort:
    return {"atoms": len(queens.control.symbolic_atoms)}
