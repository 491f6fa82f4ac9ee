"""The puzzles that a model must answer, and their answers, which come from no model."""

from collections.abc import Iterable, Iterator
from functools import cache

from queenslab.checking.board import is_solution, require_solution
from queenslab.core.puzzle import Columns, Puzzle, Square
from queenslab.errors import InputError, require_between

DEFAULT_SIZES = range(1, 9)
MAX_GRADED_SIZE = 200
MAX_LISTED_ROWS = 12
"""With more empty rows than this, only a first solution is asked for."""


def grading_puzzles(sizes: Iterable[int] = DEFAULT_SIZES) -> tuple[Puzzle, ...]:
    """Smallest first, so that the first to fail is the smallest counterexample."""
    if isinstance(sizes, str | int):
        raise InputError(f"sizes must be numbers in a list or a range, not {sizes!r}")
    found: dict[Puzzle, None] = {}
    for n in sizes:
        require_between("a size to grade", n, 1, MAX_GRADED_SIZE)
        found |= dict.fromkeys(Puzzle(n, givens) for givens in _givens(n))
    if not found:
        raise InputError("name at least one size")
    return tuple(sorted(found, key=lambda puzzle: (puzzle.n, len(puzzle.queens))))


def is_listed(puzzle: Puzzle) -> bool:
    """Whether every solution is asked for. Each puzzle that is not listed has one."""
    return puzzle.n - len(puzzle.queens) <= MAX_LISTED_ROWS


def _givens(n: int) -> Iterator[list[Square]]:
    yield []
    if n <= MAX_LISTED_ROWS:
        yield [(0, 0)]
    if n < 4:
        return
    board = list(enumerate(_some_solution(n)))
    yield from ([board[row]] for row in (0, n // 2, n - 1))
    yield [board[1], board[-1]]
    if n <= MAX_LISTED_ROWS:
        yield [(0, 0), (1, 2)]  # At peace, yet on most small boards with no completion.
        yield [(1, 1), (n - 1, 1)]
        yield [(0, 1), (2, 3)]
        yield [(row, n - 1 - row) for row in range(n)]  # Full, with one kind of attack.
        yield [*board[:-1], (n - 1, board[0][1])]  # Only the last given spoils it.
    else:
        yield board[:-10]
        yield [*board[1:-6], (0, board[1][1])]  # Two share a column.
    yield board[1:]
    yield board


def _some_solution(n: int) -> Columns:
    if n <= MAX_LISTED_ROWS:
        every = expected(Puzzle(n))
        return every[len(every) // 3]
    # The classic staircases of knight's moves, mended where n leaves 2 or 3 over six.
    odd, even = [*range(1, n, 2)], [*range(0, n, 2)]
    if n % 6 == 2:
        even = [2, 0, *even[3:], 4]
    elif n % 6 == 3:
        odd, even = [*odd[1:], 1], [*even[2:], 0, 2]
    rows = {column: row for row, column in enumerate(odd + even)}
    board = tuple(n - 1 - rows[column] for column in range(n))  # Turned, to be less well known.
    require_solution(Puzzle(n), board, "the construction")
    return board


@cache
def expected(puzzle: Puzzle) -> list[Columns]:
    """In order, by a plain search of its own and the checker. Only for a listed puzzle."""
    n, given, found = puzzle.n, dict(puzzle.queens), []
    open_columns = [1 << given[row] if row in given else (1 << n) - 1 for row in range(n)]

    def extend(board: Columns, columns: int, left: int, right: int) -> None:
        if len(board) == n:
            found.append(board)
            return
        safe = open_columns[len(board)] & ~(columns | left | right)
        while safe:
            bit = safe & -safe
            safe ^= bit
            column = bit.bit_length() - 1
            extend((*board, column), columns | bit, (left | bit) >> 1, (right | bit) << 1)

    extend((), 0, 0, 0)
    return [board for board in found if is_solution(puzzle, board)]
