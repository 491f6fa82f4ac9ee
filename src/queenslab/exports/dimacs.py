"""The SAT model of a whole puzzle, givens included, as DIMACS CNF."""

from collections.abc import Iterable
from hashlib import sha256
from importlib import import_module
from itertools import chain
from pathlib import Path

from queenslab._util.saving import Origin
from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle
from queenslab.models.backends.formula import Formula
from queenslab.models.reduced import Reduced
from queenslab.runners.loading.spec import parse_spec


def whole_formula(puzzle: Puzzle, encoding: str) -> Formula:
    """The model's formula covers only the open squares. This adds a variable for each given.

    Without them, the formula of a puzzle whose givens break a rule could be satisfiable.
    """
    model = parse_spec(f"sat:encoding={encoding}")
    reduced = Reduced(puzzle)
    formula: Formula = import_module(model.module).encode(reduced, **model.keywords)
    given = {queen: number for number, queen in enumerate(puzzle.queens, formula.variables + 1)}
    clauses = [[number] for number in given.values()]
    clauses += ([-given[queen]] for queen, _ in reduced.rules.misplaced())
    clauses += ([-given[one], -given[other]] for one, other, _ in reduced.rules.clashes())
    return Formula(formula.clauses + clauses, formula.queen | given, formula.variables + len(given))


def dimacs_text(puzzle: Puzzle, formula: Formula, encoding: str) -> str:
    lines = [
        f"c N-queens completion, {puzzle.describe()}; at-most-one encoding: {encoding}",
        "c Each line 'c queen VARIABLE ROW COLUMN NAME' maps a variable to a square,",
        "c counted from 0 with row 0 on top. All other variables are helpers.",
        "c Givens are unit clauses. Other squares that are attacked or blocked have no variable.",
        *_variables(puzzle, formula),
        f"p cnf {formula.variables} {len(formula.clauses)}",
        # Without this line, a model counter would count the helpers' values too.
        " ".join(map(str, ["c p show", *formula.queen.values(), 0])),
        *(" ".join(map(str, [*clause, 0])) for clause in formula.clauses),
    ]
    lines.insert(1, _checksum(lines))
    return "\n".join([*lines, ""])


def wcnf_text(puzzle: Puzzle, formula: Formula) -> str:
    """The formula with weights, in the format of the MaxSAT Evaluations since 2022.

    Its weights must be positive, so each row's are raised until none is negative.
    """
    least = [min(0, *row) for row in puzzle.weights]
    soft = ((puzzle.weights[r][c] - least[r], number) for (r, c), number in formula.queen.items())
    lines = [
        f"c N-queens of least weight, {puzzle.describe()}",
        f"c A board's cost is that of the soft clauses plus {sum(least)}.",
        "c Each line 'c queen VARIABLE ROW COLUMN NAME' maps a variable to a square, from 0.",
        *_variables(puzzle, formula),
        *(" ".join(map(str, ["h", *clause, 0])) for clause in formula.clauses),
        *(f"{weight} {-number} 0" for weight, number in soft if weight),
    ]
    return "\n".join([*lines, ""])


def _variables(puzzle: Puzzle, formula: Formula) -> Iterable[str]:
    for square, number in formula.queen.items():
        yield f"c queen {number} {square[0]} {square[1]} {square_name(square, puzzle.n)}"


def origin_of_formula(path: Path) -> Origin:
    """Whether the file is as we wrote it. If so, its second line is a checksum of the others."""
    with path.open(errors="replace") as file:
        title, checksum = (file.readline(200).rstrip("\n") for _ in range(2))
        others = chain([title], (line.rstrip("\n") for line in file))
        return Origin.COMMAND if checksum == _checksum(others) else Origin.USER


def _checksum(lines: Iterable[str]) -> str:
    digest = sha256()
    for line in lines:
        digest.update(f"{line}\n".encode())
    return f"c checksum {digest.hexdigest()[:32]}"
