"""The questions that a model must answer. Their answers come from no student's model."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal

from queenslab.checking.board import is_solution, require_solution
from queenslab.core.answers import Status, Task
from queenslab.core.puzzle import Columns, Puzzle, Square
from queenslab.errors import InputError, require_between
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.solving import answer
from queenslab.runners.tasks.job import Job

DEFAULT_SIZES = range(1, 9)
MAX_GRADED_SIZE = 200
MAX_LISTED_ROWS = 12
"""With more empty rows than this, only a first solution is asked for."""
_LARGER = (10, 6), (12, 7), (16, 8), (10, 10)  # A size, and its empty rows.
_LARGER_SECONDS = 2.0
_KEY_SECONDS = 60.0

Reference = Callable[[Puzzle], Sequence[Columns]]


@dataclass(frozen=True)
class Question:
    puzzle: Puzzle
    task: Task
    limits: Limits
    part: Hashable
    """A part of the exam earns its share of the mark if all of its questions are right."""
    boards: Sequence[Columns] | None = None
    """Every solution in order, unless there are too many."""
    count: int | None = None
    """None where there are some, and no one asks how many."""
    first: Columns | None = None
    extra: Literal["blocked", "larger", None] = None
    """It is left out for a model that takes no blocked squares, or that is too slow for it."""


def exam_of_sizes(
    sizes: Iterable[int] | None,
    only_empty: bool,
    task: Task,
    limits: Limits,
    reference: Reference | None,
) -> Iterator[Question]:
    """Smallest first, so that the first to fail is the smallest counterexample."""
    if isinstance(sizes, str | int):
        raise InputError(f"sizes must be numbers in a list or a range, not {sizes!r}")
    chosen = set()
    for n in DEFAULT_SIZES if sizes is None else sizes:
        require_between("a size to grade", n, 1, MAX_GRADED_SIZE)
        chosen.add(n)
    if not chosen:
        raise InputError("name at least one size")
    for n in sorted(chosen):
        board = _some_solution(n, reference)
        puzzles = dict.fromkeys(Puzzle(n, x) for x in ([[]] if only_empty else _givens(n, board)))
        for puzzle in sorted(puzzles, key=lambda puzzle: len(puzzle.queens)):
            # Alone, sizes 2 and 3 would give marks to a model that never finds a board.
            yield question(puzzle, task, limits, n > 3 and (n, puzzle.is_empty), reference)
        for puzzle in _blocked(n, board) if 3 < n <= MAX_LISTED_ROWS and not only_empty else ():
            yield replace(question(puzzle, task, limits, (n, False), reference), extra="blocked")
    short = replace(limits, seconds=min(_LARGER_SECONDS, limits.seconds or _LARGER_SECONDS))
    for n, empty in _LARGER if sizes is None and not reference else ():
        givens = _some_solution(n, None)[: n - empty]
        if not (givens and only_empty):
            yield replace(question(Puzzle(n, givens), task, short, "larger", None), extra="larger")


def question(
    puzzle: Puzzle, task: Task, limits: Limits, part: Hashable, reference: Reference | None
) -> Question:
    if reference or puzzle.n - len(puzzle.queens) <= MAX_LISTED_ROWS:
        boards = (reference or expected)(puzzle)
        return Question(puzzle, task, limits, part, boards, len(boards), next(iter(boards), None))
    task = Task.SOLVE if task is Task.LIST else task
    key = answer(Job(puzzle, task, limits=Limits(_KEY_SECONDS)))
    if not key.answered:
        raise InputError(f"{task} {puzzle.describe()} cannot be graded: our search {key.reason}")
    count = 0 if key.status is Status.IMPOSSIBLE else key.count
    return Question(puzzle, task, limits, part, None, count, key.solution)


def _givens(n: int, board: list[Square]) -> Iterator[list[Square]]:
    yield []
    if n <= MAX_LISTED_ROWS:
        yield [(0, 0)]
    if n < 4:
        return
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


def _blocked(n: int, board: list[Square]) -> Iterator[Puzzle]:
    yield Puzzle(n, blocks=[board[0]])
    yield Puzzle(n, [board[1]], [board[-1], (n - 1, n - 1)])
    yield Puzzle(n, [board[0]], [board[0]])


def _some_solution(n: int, reference: Reference | None) -> list[Square]:
    """For the givens to come from. Under a reference's rule, it is one of the reference's own."""
    if n <= MAX_LISTED_ROWS:
        every = (reference and reference(Puzzle(n))) or expected(Puzzle(n))
        return [*enumerate(every[len(every) // 3] if every else ())]
    # The classic staircases of knight's moves, mended where n leaves 2 or 3 over six.
    odd, even = [*range(1, n, 2)], [*range(0, n, 2)]
    if n % 6 == 2:
        even = [2, 0, *even[3:], 4]
    elif n % 6 == 3:
        odd, even = [*odd[1:], 1], [*even[2:], 0, 2]
    rows = {column: row for row, column in enumerate(odd + even)}
    board = tuple(n - 1 - rows[column] for column in range(n))  # Turned, to be less well known.
    require_solution(Puzzle(n), board, "the construction")
    return [*enumerate(board)]


@cache
def expected(puzzle: Puzzle) -> list[Columns]:
    """In order, by a plain search of its own and the checker. Only for a few empty rows."""
    n, given, found = puzzle.n, dict(puzzle.queens), []
    board = [given.get(row, -1) for row in range(n)]
    empty = [row for row in range(n) if row not in given]

    def extend(depth: int, columns: int, sums: int, differences: int) -> None:
        if depth == len(empty):
            found.append(tuple(board))
            return
        row = empty[depth]
        safe = ~(columns | sums >> row | differences >> n - row) & (1 << n) - 1
        while safe:
            bit = safe & -safe
            safe ^= bit
            board[row] = bit.bit_length() - 1
            extend(depth + 1, columns | bit, sums | bit << row, differences | bit << n - row)

    lines = (
        {1 << c + slope * r + n * (slope < 0) for r, c in given.items()} for slope in (0, 1, -1)
    )
    extend(0, *map(sum, lines))
    return [board for board in found if is_solution(puzzle, board)]
