"""A SAT solver's assignment to the formula that `export` writes."""

import re
from collections.abc import Iterator, Sequence

from queenslab.core.puzzle import Puzzle, Square
from queenslab.errors import InputError
from queenslab.notations.parsed import Line, ParsedBoard, ReadOptions, quoted, refuse_too_many

LITERALS = re.compile(r"v ++-?[1-9]|(?=.*-[2-9])\[?-?1,? -?2,? -?3,? -?4\b")
"""The start of `v` lines, or of the bare literals that MiniSat and PySAT print."""


def read_literals(lines: Sequence[Line], reading: ReadOptions) -> list[ParsedBoard]:
    boards: list[ParsedBoard] = []
    literals: list[int] = []
    for line in lines:
        for word in re.findall(r"[^\s,\[\]]+", line.text.removeprefix("v")):
            if not re.fullmatch(r"-?\d{1,9}", word):
                raise line.error(f"{quoted(word)} is not a literal")
            if int(word):
                literals.append(int(word))
            else:
                boards.append(_board(literals, reading))
                literals = []
    if literals and lines[0].text.startswith("v"):
        raise lines[-1].error("the v lines are cut short: they must end with 0")
    return [*boards, _board(literals, reading)] if literals else boards


def _board(literals: list[int], reading: ReadOptions) -> ParsedBoard:
    true = sorted({literal for literal in literals if literal > 0})
    variables = max(map(abs, literals), default=0)
    if len(set(map(abs, literals))) < len(literals):
        raise InputError("a variable has two values; end each assignment with 0")
    puzzle = reading.puzzle or Puzzle(reading.n or _size(true, variables))
    squares = list(_open_squares(puzzle))
    if len(true) < len(literals) and variables < len(squares):
        raise InputError(
            f"these {variables:,} variables are too few for the export of {puzzle.describe()};"
            " give the puzzle that was exported as --puzzle"
        )
    placed = [squares[variable - 1] for variable in true if variable <= len(squares)]
    note = f"read the literals as a model of `export {puzzle.n}`; for another, give --puzzle"
    board = Puzzle(puzzle.n, [*puzzle.queens, *placed])
    is_guess = reading.puzzle is None or (puzzle.is_empty and len(placed) != puzzle.n)
    return ParsedBoard(board, notation="literals", note=note if is_guess else None)


def _size(true: list[int], variables: int) -> int:
    """The one n for which the first n * n variables have a queen in each row and column."""
    fits = [
        n
        for n in range(4 if variables > 1 else 1, len(true) + 1)
        if (n == len(true) or true[n] > n * n)
        and all((true[row] - 1) // n == row for row in range(n))
        and len({variable % n for variable in true[:n]}) == n
    ]
    if len(fits) != 1:
        raise InputError("literals do not give the board: add the exported size or --puzzle")
    return fits[0]


def _open_squares(puzzle: Puzzle) -> Iterator[Square]:
    """The squares of variables 1, 2, ...: row by row, those that are not attacked or blocked."""
    taken_rows, taken_columns = ({queen[axis] for queen in puzzle.queens} for axis in (0, 1))
    refuse_too_many((puzzle.n - len(taken_rows)) * (puzzle.n - len(taken_columns)))
    sums = {row + column for row, column in puzzle.queens}.union(puzzle.sums)
    differences = {row - column for row, column in puzzle.queens}.union(puzzle.differences)
    blocks = set(puzzle.blocks)
    columns = [column for column in range(puzzle.n) if column not in taken_columns]
    for row in (row for row in range(puzzle.n) if row not in taken_rows):
        for column in columns:
            if not (row + column in sums or row - column in differences or (row, column) in blocks):
                yield row, column
