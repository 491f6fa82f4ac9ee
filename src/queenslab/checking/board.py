"""The independent checker. It shares no code with any model."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, combinations, islice
from operator import add, sub
from typing import Any

from queenslab._util.codec import Plain
from queenslab._util.text import counted
from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle, Solution, Square
from queenslab.errors import WrongAnswerError

MAX_NAMED = 10_000
"""At most this many attacking pairs, and as many other faults, are named."""

_ARRAY_ROWS = 50_000
"""From this size on, a board is checked with NumPy."""
_CHUNK_ROWS = 1 << 20
_KNIGHTS_MOVES = (1, 2), (2, 1)
"""Rows down, and columns to either side."""


@dataclass(frozen=True)
class Check(Plain):
    """What the checker found. `valid`: no rule is broken. `complete`: every row has a queen."""

    valid: bool
    complete: bool
    attacks: tuple[tuple[Square, Square], ...]
    faults: tuple[str, ...]
    """Each broken rule in words, the attacks included."""


def check_givens(puzzle: Puzzle) -> Check:
    """Check the queens that stand on the puzzle's own board, however few."""
    complete = len({row for row, _ in puzzle.queens}) == puzzle.n
    return _check_queens(puzzle, list(puzzle.queens), complete=complete)


def check_solution(puzzle: Puzzle, columns: Solution) -> Check:
    """Check that `columns` is a whole solution of the puzzle. Linear in n."""
    n = puzzle.n
    if len(columns) != n:
        return _no_board(f"the board has {counted(len(columns), 'row')}, not {n}")
    if is_solution(puzzle, columns):
        return Check(valid=True, complete=True, attacks=(), faults=())
    if min(columns) < 0 or max(columns) >= n:
        row = next(row for row, column in enumerate(columns) if not 0 <= column < n)
        return _no_board(f"({row},{columns[row]}) is off the board")
    missing = [
        f"the given queen on {square_name((row, column), n)} is missing"
        for row, column in puzzle.queens
        if columns[row] != column
    ]
    is_for_arrays = n >= _ARRAY_ROWS and not puzzle.has_regions_or_groups
    rows = _suspect_rows(puzzle, columns) if is_for_arrays else range(n)
    queens = [(row, int(columns[row])) for row in rows]
    return _check_queens(puzzle, queens, complete=True, faults=missing)


def _no_board(fault: str) -> Check:
    return Check(valid=False, complete=False, attacks=(), faults=(fault,))


def require_solution(puzzle: Puzzle, board: Solution, source: str = "the solver") -> None:
    """Raise WrongAnswerError, naming the source and the first fault, unless the board is valid."""
    if not is_solution(puzzle, board):
        fault = check_solution(puzzle, board).faults[0]
        raise WrongAnswerError(f"{source} returned an invalid board: {fault}")


def is_solution(puzzle: Puzzle, columns: Solution) -> bool:
    """`check_solution(...).valid`, without finding words for the faults."""
    n = puzzle.n
    if len(columns) != n or any(columns[row] != column for row, column in puzzle.queens):
        return False
    if puzzle.has_regions_or_groups:
        queens = [(row, int(column)) for row, column in enumerate(columns)]
        faults = chain(_attacking_pairs(puzzle, queens), _misplaced(puzzle, queens))
        is_on_board = min(columns) >= 0 and max(columns) < n
        return is_on_board and not any(chain(faults, _empty_groups(puzzle, queens)))
    if n >= _ARRAY_ROWS:
        import numpy as np

        board = np.asarray(columns)
        return bool(board.min() >= 0 and board.max() < n) and not _suspect_rows(puzzle, columns)
    sums = set(map(add, range(n), columns))
    differences = set(map(sub, range(n), columns))
    return (
        len(sums) == n
        and len(differences) == n
        and set(columns) == set(range(n))
        and sums.isdisjoint(puzzle.sums)
        and differences.isdisjoint(puzzle.differences)
        and not any(columns[row] == column for row, column in puzzle.blocks)
        and _keeps_extra_rule(puzzle, columns)
    )


def _keeps_extra_rule(puzzle: Puzzle, columns: Solution) -> bool:
    """Whether a classic solution also keeps the rule that a torus or superqueens add."""
    if puzzle.is_classic:
        return True
    n, board = puzzle.n, list(map(int, columns))  # NumPy's small integers would overflow.
    if puzzle.rules == "toroidal":
        sums = {(row + column) % n for row, column in enumerate(board)}
        differences = {(row - column) % n for row, column in enumerate(board)}
        return len(sums) == len(differences) == n
    return all(
        {across, -across}.isdisjoint(map(sub, board, board[down:]))
        for down, across in _KNIGHTS_MOVES
    )


def get_ready_for(n: int) -> None:
    """A large board takes NumPy, which can be imported while the search is still going."""
    if n >= _ARRAY_ROWS:
        import_module("numpy")


def _suspect_rows(puzzle: Puzzle, columns: Solution) -> list[int]:
    """Rows whose queens break a rule, found in a few bytes a row. Empty if there is none."""
    import numpy as np

    n = puzzle.n
    board = np.asarray(columns)
    suspects = {row for row, column in puzzle.blocks if board[row] == column}
    suspects.update(_rows_on_crowded_lines(board, slope=0))
    for slope, excluded in (
        (1, list(puzzle.sums)),
        (-1, [n - 1 - difference for difference in puzzle.differences]),
    ):
        if puzzle.rules == "toroidal":
            suspects.update(_rows_on_crowded_lines(board, slope, wraps=True))
        # Queens on one diagonal are on one wrapped diagonal too, but an excluded one never wraps.
        if puzzle.rules != "toroidal" or excluded:
            suspects.update(_rows_on_crowded_lines(board, slope, excluded))
    if puzzle.rules == "superqueens":
        suspects.update(islice(_rows_a_knights_move_apart(board), 4 * MAX_NAMED))
    return sorted(suspects)


def _rows_on_crowded_lines(
    board: Any, slope: int, excluded: Sequence[int] = (), *, wraps: bool = False
) -> list[int]:
    """Some of the rows whose queens share a line of this slope, or stand on an excluded one.

    A line's number is column + slope * row. With the slope -1, n - 1 is added to keep it from 0 up.
    """
    import numpy as np

    n, excluded = len(board), list(excluded)
    offset = n - 1 if slope < 0 else 0

    def lines() -> Iterator[tuple[int, Any]]:
        for start in range(0, n, _CHUNK_ROWS):
            chunk = board[start : start + _CHUNK_ROWS].astype(np.int64)
            chunk += slope * np.arange(start, start + len(chunk)) + offset
            if wraps:
                np.subtract(chunk, n, out=chunk, where=chunk >= n)
            yield start, chunk

    taken = np.zeros(2 * n, dtype=np.bool_)
    taken[excluded] = True
    for _, chunk in lines():
        taken[chunk] = True
    if np.count_nonzero(taken) == n + len(excluded):
        return []
    taken[:] = False
    taken[excluded] = True
    crowded: list[int] = []
    for _, chunk in lines():
        ordered = np.sort(chunk)
        repeats = ordered[1:][ordered[1:] == ordered[:-1]]
        crowded += np.union1d(repeats, chunk[taken[chunk]])[:MAX_NAMED].tolist()
        taken[chunk] = True
    on_crowded = (
        start + row
        for start, chunk in lines()
        for row in np.flatnonzero(np.isin(chunk, crowded[:MAX_NAMED])).tolist()
    )
    # One row more than there are crowded lines already puts two rows on one line.
    return list(islice(on_crowded, 4 * MAX_NAMED))


def _rows_a_knights_move_apart(board: Any) -> Iterator[int]:
    """The upper and the lower row of each such pair of queens."""
    import numpy as np

    for down, across in _KNIGHTS_MOVES:
        for start in range(0, len(board), _CHUNK_ROWS):
            chunk = board[start : start + _CHUNK_ROWS + down].astype(np.int64)
            for row in np.flatnonzero(np.abs(chunk[down:] - chunk[:-down]) == across).tolist():
                yield start + row
                yield start + row + down


def cost_of(puzzle: Puzzle, columns: Solution) -> int:
    """The total weight of a board's squares."""
    return sum(weights[column] for weights, column in zip(puzzle.weights, columns, strict=True))


def _check_queens(
    puzzle: Puzzle, queens: list[Square], *, complete: bool, faults: Iterable[str] = ()
) -> Check:
    attacks: dict[tuple[Square, Square], str] = {}
    for one, other, way in islice(_attacking_pairs(puzzle, queens), MAX_NAMED):
        attacks.setdefault((one, other), way)
    words = [
        f"{square_name(one, puzzle.n)} and {square_name(other, puzzle.n)} attack each other {way}"
        for (one, other), way in sorted(attacks.items())
    ]
    others = chain(faults, _misplaced(puzzle, queens))
    if complete:
        others = chain(others, _empty_groups(puzzle, queens))
    words += islice(others, MAX_NAMED)
    return Check(not words, complete, tuple(sorted(attacks)), tuple(words))


def _attacking_pairs(puzzle: Puzzle, queens: list[Square]) -> Iterator[tuple[Square, Square, str]]:
    """Two queens attack each other if they have something in common, or stand a leap apart."""
    n = puzzle.n
    shared: list[tuple[str, Callable[[int, int], object]]]
    shared = [("along a row", lambda r, c: r), ("along a column", lambda r, c: c)]
    leaps: dict[Square, str] = {}
    if puzzle.regions:
        shared.append(("in region {}", lambda r, c: puzzle.regions[r][c]))
        leaps = dict.fromkeys([(1, -1), (1, 1)], "by touching")
    else:
        shared += [("along a diagonal", add), ("along a diagonal", sub)]
    if puzzle.rules == "toroidal":
        way = "along a diagonal that wraps round the toroidal board"
        shared += [(way, lambda r, c: (r + c) % n), (way, lambda r, c: (r - c) % n)]
    if puzzle.rules == "superqueens":
        leaps = dict.fromkeys([(1, -2), (1, 2), (2, -1), (2, 1)], "by a superqueen's knight's move")
    for way, common in shared:
        alike = defaultdict(list)
        for queen in queens:
            alike[common(*queen)].append(queen)
        for value, squares in alike.items():
            yield from ((one, other, way.format(value)) for one, other in combinations(squares, 2))
    if puzzle.is_classic:
        return
    placed = set(queens)
    for (down, across), way in leaps.items():
        targets = ((queen, (queen[0] + down, queen[1] + across)) for queen in queens)
        yield from ((one, other, way) for one, other in targets if other in placed)
    for kind in "at_most_one", "exactly_one":
        for number, group in enumerate(getattr(puzzle, kind), 1):
            for one, other in combinations([square for square in group if square in placed], 2):
                yield one, other, f"in {kind} group {number}"


def _empty_groups(puzzle: Puzzle, queens: list[Square]) -> Iterator[str]:
    """Faults of a whole board. An empty region needs no word: another then has two queens."""
    if not puzzle.exactly_one:
        return
    placed = set(queens)
    for number, group in enumerate(puzzle.exactly_one, 1):
        if placed.isdisjoint(group):
            yield f"exactly_one group {number} has no queen"


def _misplaced(puzzle: Puzzle, queens: Iterable[Square]) -> Iterator[str]:
    blocks, sums, differences = set(puzzle.blocks), set(puzzle.sums), set(puzzle.differences)
    for row, column in queens:
        if (row, column) in blocks:
            yield f"the queen on {square_name((row, column), puzzle.n)} is on a blocked square"
        elif row + column in sums or row - column in differences:
            yield f"the queen on {square_name((row, column), puzzle.n)} is on an excluded diagonal"
