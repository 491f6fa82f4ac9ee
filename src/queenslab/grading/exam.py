"""The questions that a model must answer. Their answers come from no student's model."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from queenslab._util.stable_random import MAX_SEED
from queenslab.checking.board import cost_of
from queenslab.checking.published import has_solution
from queenslab.core.answers import Status, Task
from queenslab.core.families import random_weights
from queenslab.core.puzzle import Columns, Puzzle, Square, puzzle_id
from queenslab.errors import InputError, require_between
from queenslab.grading.answer_key import constructed_solution, expected
from queenslab.runners.isolation.limits import Limits
from queenslab.runners.solving import answer
from queenslab.runners.tasks.job import Job

DEFAULT_SIZES = range(1, 9)
MAX_GRADED_SIZE = 200
MAX_LISTED_ROWS = 12
"""With more empty rows than this, only a first solution is asked for."""
_LARGER = (10, 6), (12, 7), (16, 8), (10, 10)  # A size, and its empty rows.
_LARGER_SECONDS = 2.0
_ANSWER_KEY_SECONDS = 60.0
_SHARED_PART = "size 1, and the sizes with no solution"

Reference = Callable[[Puzzle], Sequence[Columns]]
"""Gives a puzzle's solutions under the lecturer's own rule, in order."""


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
    solution: Columns | None = None
    """A solution: for `first` the first, and for `best` one of the cheapest."""
    extra: Literal["blocked", "larger", None] = None
    """It is left out for a model that takes no blocked squares, or that is too slow for it."""


def exam_of_sizes(
    sizes: Iterable[int] | None,
    rules: str,
    only_empty: bool,
    task: Task,
    limits: Limits,
    reference: Reference | None,
) -> Iterator[Question]:
    """Smallest first, so that the first to fail is the smallest counterexample."""
    for n in _sizes(sizes, rules):
        empty = Puzzle(n, rules=rules)
        board = _some_solution(empty, reference)
        if only_empty:
            yield question(empty, task, limits, _part_of(empty), reference)
            continue
        distinct = dict.fromkeys(empty.adding(givens) for givens in _givens(n, board))
        for puzzle in sorted(distinct, key=lambda puzzle: len(puzzle.queens)):
            yield question(puzzle, task, limits, _part_of(puzzle), reference)
        if 4 <= n <= MAX_LISTED_ROWS:
            for puzzle in _blocked(empty, board):
                asked = question(puzzle, task, limits, _part_of(puzzle), reference)
                yield replace(asked, extra="blocked")
    if sizes is None and reference is None:
        yield from _larger_questions(rules, only_empty, task, limits)


def _part_of(puzzle: Puzzle) -> Hashable:
    """Each size has a part for its empty board, and one for its other puzzles."""
    # Alone, a size with no solution would give marks to a model that never finds a board.
    if puzzle.n == 1 or has_solution(puzzle.n, puzzle.rules) is False:
        return _SHARED_PART
    return puzzle.n, puzzle.is_bare


def _larger_questions(
    rules: str, only_empty: bool, task: Task, limits: Limits
) -> Iterator[Question]:
    short = replace(limits, seconds=min(_LARGER_SECONDS, limits.seconds or _LARGER_SECONDS))
    for n, empty_rows in _LARGER:
        if only_empty and empty_rows < n:
            continue
        empty = Puzzle(n, rules=rules)
        puzzle = empty.adding(_some_solution(empty, reference=None)[: n - empty_rows])
        asked = question(puzzle, task, short, part="larger", reference=None)
        yield replace(asked, extra="larger")


def _sizes(sizes: Iterable[int] | None, rules: str) -> list[int]:
    if sizes is None:  # Under some rules, none of the usual sizes has a solution.
        smallest_solvable = next(n for n in range(4, 20) if has_solution(n, rules))
        return sorted({*DEFAULT_SIZES, smallest_solvable})
    if isinstance(sizes, str | int):
        raise InputError(f"sizes must be numbers in a list or a range, not {sizes!r}")
    chosen = set()
    for n in sizes:
        require_between("a size to grade", n, 1, MAX_GRADED_SIZE)
        chosen.add(n)
    if not chosen:
        raise InputError("name at least one size")
    return sorted(chosen)


def question(
    puzzle: Puzzle, task: Task, limits: Limits, part: Hashable, reference: Reference | None
) -> Question:
    """The question about this puzzle, with its right answer."""
    if task is Task.BEST and not puzzle.weights:
        seed = int(puzzle_id(puzzle), 16) % MAX_SEED
        puzzle = puzzle.joined(random_weights(puzzle.n, seed))
    if reference or puzzle.n - len(puzzle.queens) <= MAX_LISTED_ROWS:
        boards = _all_solutions(replace(puzzle, weights=()), reference)
        if task is Task.BEST:
            solution = min(boards, key=partial(cost_of, puzzle), default=None)
        else:
            solution = boards[0] if boards else None
        return Question(puzzle, task, limits, part, boards, count=len(boards), solution=solution)
    if task is Task.LIST:
        task = Task.SOLVE
    key = answer(Job(puzzle, task, limits=Limits(_ANSWER_KEY_SECONDS)))
    if not key.answered:
        raise InputError(f"{task} {puzzle.describe()} cannot be graded: our search {key.reason}")
    count = 0 if key.status is Status.IMPOSSIBLE else key.count
    return Question(puzzle, task, limits, part, count=count, solution=key.solution)


def _all_solutions(puzzle: Puzzle, reference: Reference | None) -> Sequence[Columns]:
    return reference(puzzle) if reference else expected(puzzle)


def _givens(n: int, board: list[Square]) -> Iterator[list[Square]]:
    """The sets of givens for one size. Most are taken from `board`, which is a solution."""
    yield []
    if n <= MAX_LISTED_ROWS:
        yield [(0, 0)]
    if n < 4:
        return
    yield from ([board[row]] for row in (0, n // 2, n - 1))
    yield [board[1], board[-1]]
    if n <= MAX_LISTED_ROWS:
        yield [(0, 0), (1, 2)]  # At peace, yet on most small boards with no completion.
        yield [(1, 1), (n - 1, 1)]  # They share a column.
        yield [(0, 1), (2, 3)]  # They share a diagonal.
        yield [(row, n - 1 - row) for row in range(n)]  # Full, with one kind of attack.
        yield [*board[:-1], (n - 1, board[0][1])]  # Only the last given spoils it.
    else:
        yield board[:-10]
        yield [*board[1:-6], (0, board[1][1])]  # Two share a column.
    yield board[1:]
    yield board


def _blocked(empty: Puzzle, board: list[Square]) -> Iterator[Puzzle]:
    yield empty.adding(blocks=[board[0]])
    yield empty.adding([board[1]], blocks=[board[-1], (empty.n - 1, empty.n - 1)])
    yield empty.adding([board[0]], blocks=[board[0]])


def _some_solution(empty: Puzzle, reference: Reference | None) -> list[Square]:
    """For the givens to come from: one under the assignment's rules, or else a classic one."""
    if empty.n > MAX_LISTED_ROWS:
        return list(enumerate(constructed_solution(empty.n)))
    boards = _all_solutions(empty, reference) or expected(Puzzle(empty.n))
    if not boards:
        return []
    return list(enumerate(boards[len(boards) // 3]))
