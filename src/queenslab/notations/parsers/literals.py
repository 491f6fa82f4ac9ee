"""A SAT solver's assignment to the formula that `export` writes."""

from collections.abc import Iterator, Sequence
from itertools import product

from queenslab.core.puzzle import Puzzle
from queenslab.core.rules import Rules
from queenslab.errors import InputError
from queenslab.notations.lines import Line
from queenslab.notations.parsed import Notation, Reading, ReadOptions, quoted, refuse_too_many
from queenslab.notations.scanner import Kind, whole_number


def read_literals(lines: Sequence[Line], options: ReadOptions) -> Iterator[Reading]:
    """`v` lines, or the bare literals that MiniSat and PySAT print."""
    start = [str(item) for item in lines[0].items[:4]]
    is_bare = [x.lstrip("-") for x in start] == ["1", "2", "3", "4"] and "-" in "".join(start[1:])
    is_v_line = start[:1] == ["v"] and lines[0].shape[1:2] == (Kind.NUMBER,)
    if not (is_bare or is_v_line):
        return
    literals = []
    for line in lines:
        for item in line.cells:
            if (literal := whole_number(item)) is not None:
                literals.append(literal)
            elif item != "v":
                raise line.error(f"{quoted(item)} is not a literal")
    if literals[-1] == 0:
        literals.pop()
    elif not is_bare:
        raise lines[-1].error("the v lines are cut short: they must end with 0")
    yield Reading.of(Notation.LITERALS, _board(literals, options))


def _board(literals: list[int], options: ReadOptions) -> Puzzle:
    true = sorted({literal for literal in literals if literal > 0})
    variables = max(map(abs, literals), default=0)
    if len(set(map(abs, literals))) < len(literals):
        raise InputError("a variable has two values; give one assignment at a time")
    puzzle = options.puzzle or Puzzle(options.n or _size(true, variables))
    rows = set(range(puzzle.n)) - {row for row, _ in puzzle.queens}
    columns = set(range(puzzle.n)) - {column for _, column in puzzle.queens}
    refuse_too_many(len(rows) * len(columns))
    # Variables 1, 2, ... are the squares that are not attacked or blocked, row by row.
    is_open = Rules(puzzle).is_open
    squares = [square for square in product(sorted(rows), sorted(columns)) if is_open(*square)]
    placed = [squares[variable - 1] for variable in true if variable <= len(squares)]
    is_short = len(true) < len(literals) and variables < len(squares)
    if is_short or (puzzle.is_empty and len(placed) != puzzle.n):
        raise InputError(
            f"these {variables:,} variables do not fit the export of {puzzle.describe()};"
            " give the puzzle that was exported as --puzzle"
        )
    return Puzzle(puzzle.n, [*puzzle.queens, *placed])


def _size(true: list[int], variables: int) -> int:
    """The one n for which the first n * n variables have a queen in each row and column."""
    smallest = 4 if variables > 1 else 1
    fits = [
        n
        for n in range(smallest, len(true) + 1)
        if (n == len(true) or true[n] > n * n)
        and all((true[row] - 1) // n == row for row in range(n))
        and len({variable % n for variable in true[:n]}) == n
    ]
    if len(fits) != 1:
        raise InputError("literals do not give the board: add the exported size or --puzzle")
    return fits[0]
