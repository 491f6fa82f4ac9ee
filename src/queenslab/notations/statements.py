"""Lines such as `blocked: a1` or `sums: 4 7`, each read as the part of a puzzle that it states."""

from dataclasses import replace
from typing import Any

from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError, require_between
from queenslab.notations.choice import only_reading
from queenslab.notations.lines import Line, Role
from queenslab.notations.parsed import Notation, ParsedBoard, Reading, ReadOptions, located, quoted
from queenslab.notations.scanner import Kind, kind_of, whole_number

MATRICES = Role.REGIONS, Role.WEIGHTS
_GROUPS = Role.AT_MOST_ONE, Role.EXACTLY_ONE
_SQUARES = Role.QUEENS, Role.INIT, Role.BLOCKS, *_GROUPS
STATEMENTS = *_SQUARES, *MATRICES, Role.SUMS, Role.DIFFERENCES, Role.DIAGS


def number_on(line: Line) -> int:
    """The number that a line such as `n=8` states, or the size of a matrix."""
    if line.role in MATRICES:
        if not line.cells:
            raise line.refusal("has no rows")
        return len(line.cells)
    number = whole_number(line.cells[0]) if len(line.cells) == 1 else None
    if number is None:
        raise line.refusal("needs one whole number")
    return number


def read_statement(line: Line, n: int, diagonals: int | None) -> Reading:
    with located(f"line {line.number}"):
        if line.role in _SQUARES:
            return _squares(line, n)
        fields: dict[str, Any]
        if line.role is Role.DIAGS:
            fields = _diagonals(line, n, diagonals)
        elif line.role in MATRICES:
            fields = {line.role.value: line.cells}
        else:  # What is no number stays, for the puzzle to name it.
            fields = {
                line.role.value: [
                    x if whole_number(x) is None else whole_number(x) for x in line.cells
                ]
            }
        return Reading.of(Notation.STATEMENT, Puzzle(n, **fields))


def _squares(line: Line, n: int) -> Reading:
    if line.is_one(Kind.NUMBER) and not line.bracket:
        raise InputError(f"{line.items[0]} is not a square; write b4, or a pair like (3,3)")
    squares = (
        only_reading([line], ReadOptions(n)) if line.cells else Reading.of(Notation.SIZE, Puzzle(n))
    )
    role = Role.QUEENS if line.role is Role.INIT else line.role
    is_csplib = line.role is Role.INIT or "letting" in line.label.lower()

    def in_base(base: int) -> ParsedBoard:
        if is_csplib:  # Its blocks count from 1, and its queens from 0.
            base = 1 if role is Role.BLOCKS else 0
        placed = squares.in_base(base).as_puzzle().queens
        fields: dict[str, Any] = {role.value: [placed] if role in _GROUPS else placed}
        return ParsedBoard(Puzzle(n, **fields))

    return replace(squares, in_base=in_base, base=None if is_csplib else squares.base)


def _diagonals(line: Line, n: int, keep: int | None) -> dict[str, list[int]]:
    """CSPLib writes [d,1] for the sum d, and [d,0] for the difference d - n + 1."""
    require_between("--diagonals", keep or 0, 0, len(line.cells))
    sums, differences = list[int](), list[int]()
    for item in line.cells[:keep]:
        numbers = list(map(whole_number, item)) if kind_of(item) is Kind.LIST else []
        match numbers:
            case [int(d), 1] if 0 <= d <= 2 * n - 2:
                sums.append(d)
            case [int(d), 0] if 0 <= d <= 2 * n - 2:
                differences.append(d - n + 1)
            case _:
                form = f"each is [d,0] or [d,1], d from 0 to {2 * n - 2}"
                raise InputError(f"diags has {quoted(item)}; {form}")
    return {"sums": sums, "differences": differences}
