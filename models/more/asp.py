"""N-queens as an answer set program, for clingo.

Place n queens on an n by n board so that no two share a row, a column or a diagonal. Any given
queens are already placed: only the squares that are still open become facts.

    queenslab solve 8 --queens "b4 d5" --model asp
    queenslab models asp > mine.py && queenslab compare 8 --models asp,mine.py
"""

from typing import NamedTuple

import clingo

from queenslab import Effort, GaveUp, Reduced, Settings, Visit

ANY_ORDER = True  # A seed may shuffle the rows and their columns.
SUPPORTED_RULES = "any"
OPTIMIZES = True  # If the puzzle has weights.
RULES = """
% Exactly one queen in each empty row, and in each empty column.
{ queen(R,C) : open(R,C) } = 1 :- row(R).
:- column(C), not { queen(R,C) } = 1.

% At most one on each diagonal.
sum(R,C,R+C) :- open(R,C).
difference(R,C,R-C) :- open(R,C).
:- sum(_,_,D), 2 { queen(R,C) : sum(R,C,D) }.
:- difference(_,_,D), 2 { queen(R,C) : difference(R,C,D) }.

#show queen/2.
"""
ANY_RULES = """
% Other rules come down to lines, which have exactly one queen or at most one.
{ queen(R,C) : open(R,C) } = 1 :- row(R).
:- needed(L), not { queen(R,C) : on(L,R,C) } = 1.
:- line(L), 2 { queen(R,C) : on(L,R,C) }.

#defined line/1.
#show queen/2.
"""


class Queens(NamedTuple):
    control: clingo.Control
    rows: list[int]


def version() -> str:
    return f"clingo {clingo.__version__}"


def build(puzzle: Reduced) -> Queens:
    facts = [f"row({row})." for row in puzzle.rows]
    facts += [f"column({column})." for column in puzzle.columns]
    facts += [f"open({row},{column})." for row, column in puzzle.squares()]
    exactly_one, at_most_one = ([], []) if puzzle.is_classic else puzzle.lines()
    for index, line in enumerate(exactly_one + at_most_one):
        facts.append(f"{'needed' if index < len(exactly_one) else 'line'}({index}).")
        facts += [f"on({index},{row},{column})." for row, column in line]
    if puzzle.weights:  # Each answer set is then cheaper than the last.
        facts += [f"weight({r},{c},{puzzle.weights[r][c]})." for r, c in puzzle.squares()]
        facts.append("#minimize { W,R : queen(R,C), weight(R,C,W) }.")
    control = clingo.Control(["--models=0"])
    control.add("base", [], " ".join(facts) + (RULES if puzzle.is_classic else ANY_RULES))
    control.ground([("base", [])])
    return Queens(control, list(puzzle.rows))


def search(queens: Queens, visit: Visit, settings: Settings) -> Effort:
    stopped = False

    def on_model(model: clingo.Model) -> bool:
        nonlocal stopped
        placed = (atom.arguments for atom in model.symbols(shown=True))
        board = {row.number: column.number for row, column in placed}
        stopped = not visit([board[row] for row in queens.rows])
        return not stopped

    if not queens.control.solve(on_model=on_model).exhausted and not stopped:
        raise GaveUp("clingo did not finish its search")
    counters = queens.control.statistics["solving"]["solvers"]
    return {"decisions": int(counters["choices"]), "conflicts": int(counters["conflicts"])}


def size(queens: Queens) -> Effort:
    return {"atoms": len(queens.control.symbolic_atoms)}
