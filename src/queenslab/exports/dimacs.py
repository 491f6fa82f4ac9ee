"""The SAT model of a whole puzzle, givens included, as DIMACS CNF."""

from __future__ import annotations

from collections.abc import Iterable
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle
from queenslab.models.reduced import Reduced

if TYPE_CHECKING:
    from queenslab.models.sat import Formula


def whole_formula(puzzle: Puzzle, encoding: str) -> Formula:
    """The model's formula covers only the open squares. This adds a variable for each given.

    Without them, the formula of a puzzle whose givens break a rule could be satisfiable.
    """
    from queenslab.models.sat import Formula, encode

    formula = encode(reduced := Reduced(puzzle), encoding)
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
        *(
            f"c queen {number} {square[0]} {square[1]} {square_name(square, puzzle.n)}"
            for square, number in formula.queen.items()
        ),
        f"p cnf {formula.variables} {len(formula.clauses)}",
        # Without this line, a model counter would count the helpers' values too.
        " ".join(map(str, ["c p show", *formula.queen.values(), 0])),
        *(" ".join(map(str, [*clause, 0])) for clause in formula.clauses),
    ]
    return "\n".join([lines[0], _checksum(lines), *lines[1:], ""])


def is_as_written(path: Path) -> bool:
    """Whether the file is a formula of ours that no one has edited."""
    with path.open(errors="replace") as file:
        title, checksum = (file.readline(200).rstrip("\n") for _ in range(2))
        return checksum == _checksum(chain([title], (line.rstrip("\n") for line in file)))


def _checksum(lines: Iterable[str]) -> str:
    digest = sha256()
    for line in lines:
        digest.update(f"{line}\n".encode())
    return f"c checksum {digest.hexdigest()[:32]}"
