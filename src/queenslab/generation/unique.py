"""Makes puzzles with one completion and no superfluous given.

Only the solver's yes or no steers the choices, never which board it happens to find. A seed
therefore gives the same puzzle whatever the solver's version.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from queenslab._util.stable_random import StableRandom
from queenslab.core.families import random_completion
from queenslab.core.puzzle import Columns, Puzzle, Square
from queenslab.hints.incremental_sat import IncrementalSat
from queenslab.hints.rating import Difficulty, Rating, is_solved_at, rate
from queenslab.models.reduced import Reduced
from queenslab.runners.isolation.events import Emit, Progress

_TRIES_PER_SOLUTION = 8  # Orders in which to take one solution's queens away.
_TRIES_FOR_NEW_SOLUTION = 30  # After this many, the board is taken to have no unused solution.


class UniquePuzzle(NamedTuple):
    puzzle: Puzzle
    solution: Columns
    rating: Rating


def patience(n: int) -> int:
    """How many candidates in a row may be turned down. Larger boards cost more each."""
    return max(200, min(1_000, 20_000 // n))


def unique_puzzles(
    empty: Puzzle, wanted: Difficulty | None, rng: StableRandom, answers: set[Columns], emit: Emit
) -> Iterator[UniquePuzzle]:
    """Different puzzles on this board, until patience runs out. Their `answers` are noted."""
    seen: set[Puzzle] = set()
    failures = 0
    while failures < patience(empty.n):
        solution = _fresh_solution(empty, rng, answers)
        for _ in range(_TRIES_PER_SOLUTION):
            found = _thin_out(empty, solution, wanted, rng)
            if found and found.puzzle not in seen:
                seen.add(found.puzzle)
                answers.add(solution)
                yield found
                failures = 0
                break
            failures += 1
        else:
            emit(Progress("candidates tried", failures, patience(empty.n)))


def _fresh_solution(empty: Puzzle, rng: StableRandom, used: set[Columns]) -> Columns:
    """Two puzzles on a sheet should not share an answer, until the answers run short."""
    for _ in range(_TRIES_FOR_NEW_SOLUTION):
        if (solution := _random_solution(empty, rng)) not in used:
            return solution
    used.clear()
    return solution


def _random_solution(empty: Puzzle, rng: StableRandom) -> Columns:
    """Scatter as many queens as usually leave a completion, then add others while one remains."""
    n = empty.n
    empty_rows = 13 + n // 7
    board = None
    while board is None:
        start = random_completion(n, max(0, n - empty_rows), rng.seed())
        solver = IncrementalSat(start if empty.is_classic else empty)
        board = solver.completion()
    chosen: list[Square] = []
    for row, column in rng.shuffled(solver.squares):
        wish = [*chosen, (row, column)]
        if board[row] == column:
            chosen = wish
        elif other := solver.completion(wish):
            chosen = wish
            board = other
    return board


def _thin_out(
    empty: Puzzle, solution: Columns, wanted: Difficulty | None, rng: StableRandom
) -> UniquePuzzle | None:
    """Take queens away in random order. None if the result is not what is wanted."""
    order = rng.shuffled(enumerate(solution))
    puzzle = empty.adding(order)
    if wanted is not None and wanted is not Difficulty.EXPERT:
        puzzle = _without_spare(puzzle, order, lambda fewer, _: is_solved_at(wanted, fewer))
        # A queen that these techniques need may still be superfluous to a search.
        if any(_is_implied(_minus(puzzle, queen), queen) for queen in puzzle.queens):
            return None
    else:
        puzzle = _without_spare(puzzle, order, _is_implied)
    rating = rate(puzzle)
    if wanted is not None and rating.difficulty is not wanted:
        return None
    return UniquePuzzle(puzzle, solution, rating)


def _without_spare(
    puzzle: Puzzle, order: list[Square], is_spare: Callable[[Puzzle, Square], bool]
) -> Puzzle:
    """`is_spare` is asked of each queen in turn, with the puzzle that is left without her."""
    for queen in order:
        fewer = _minus(puzzle, queen)
        if is_spare(fewer, queen):
            puzzle = fewer
    return puzzle


def _minus(puzzle: Puzzle, queen: Square) -> Puzzle:
    return replace(puzzle, queens=tuple(other for other in puzzle.queens if other != queen))


def _is_implied(puzzle: Puzzle, queen: Square) -> bool:
    """Whether every completion has this queen."""
    return not has_completion(puzzle.adding(blocks=[queen]))


def has_completion(puzzle: Puzzle) -> bool:
    return not Reduced(puzzle).obstacle() and IncrementalSat(puzzle).completion() is not None
