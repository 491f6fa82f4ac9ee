"""Shares a number of puzzles out among sizes and difficulties."""

from collections import deque
from collections.abc import Iterator, Sequence

from queenslab._util.stable_random import StableRandom
from queenslab.core.puzzle import Columns, Puzzle
from queenslab.generation.regions import region_puzzles
from queenslab.generation.unique import UniquePuzzle, unique_puzzles
from queenslab.hints.rating import Difficulty
from queenslab.runners.isolation.events import Emit


def make_puzzles(
    boards: Sequence[Puzzle],
    count: int,
    levels: Sequence[Difficulty | None],
    seed: int,
    emit: Emit,
    *,
    has_regions: bool = False,
) -> None:
    """Each level gets an equal share, which the sizes make in turn.

    A size that lacks a level leaves its turns to the others.
    """
    rng = StableRandom(seed)
    answers: dict[int, set[Columns]] = {empty.n: set() for empty in boards}

    def source(empty: Puzzle, level: Difficulty | None) -> Iterator[UniquePuzzle]:
        if has_regions:
            return region_puzzles(empty.n, level, rng, emit)
        return unique_puzzles(empty, level, rng, answers[empty.n], emit)

    for level, share in zip(levels, shares(count, len(levels)), strict=True):
        waiting = deque(source(empty, level) for empty in boards)
        made = 0
        while waiting and made < share:
            current = waiting.popleft()
            if found := next(current, None):
                emit(found)
                made += 1
                waiting.append(current)


def shares(count: int, parts: int) -> list[int]:
    """As equal as can be, with the larger ones first."""
    share, left_over = divmod(count, parts)
    return [share + 1 if part < left_over else share for part in range(parts)]
