"""Makes region puzzles of a wanted difficulty. Only easy ones have a region of one square."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from queenslab._util.stable_random import StableRandom
from queenslab.core.puzzle import Puzzle, Square
from queenslab.core.region_puzzles import connected_regions
from queenslab.generation.unique import UniquePuzzle, has_completion
from queenslab.hints.incremental_sat import IncrementalSat
from queenslab.hints.rating import Difficulty, Rating, number_of, rate
from queenslab.runners.isolation.events import Emit, Progress

_CHANGES_PER_SQUARE = 4  # How often the hill climbing tries each square.
_PATIENCE = 60
"""How many candidates in a row may be turned down. Each has been redrawn many times."""


def region_puzzles(
    n: int, wanted: Difficulty | None, rng: StableRandom, emit: Emit
) -> Iterator[UniquePuzzle]:
    """Different puzzles, until patience runs out."""
    seen: set[Puzzle] = set()
    failures = 0
    while failures < _PATIENCE:
        puzzle = connected_regions(n, rng.seed(), singles_first=wanted is not Difficulty.EASY)
        found = UniquePuzzle(puzzle, IncrementalSat(puzzle).completion() or (), rate(puzzle))
        if wanted is not None and not _gives_away(puzzle, wanted):
            found = _redrawn(found, wanted, rng)
        level = found.rating.difficulty
        is_wanted = wanted is None or level is wanted
        if found.puzzle in seen or not is_wanted or _gives_away(found.puzzle, level):
            failures += 1
            emit(Progress("candidates tried", failures, _PATIENCE))
        else:
            seen.add(found.puzzle)
            failures = 0
            yield found


def _gives_away(puzzle: Puzzle, level: Difficulty) -> bool:
    """Whether it has a region of one square, which only an easy puzzle may."""
    sizes = Counter(label for row in puzzle.regions for label in row)
    return level is not Difficulty.EASY and 1 in sizes.values()


def _redrawn(found: UniquePuzzle, wanted: Difficulty, rng: StableRandom) -> UniquePuzzle:
    """Hill climbing: move borders a square at a time, towards the wanted difficulty."""
    n = found.puzzle.n
    movable = [(r, c) for r, c in product(range(n), repeat=2) if found.solution[r] != c]
    for _ in range(_CHANGES_PER_SQUARE):
        for square in rng.shuffled(movable):
            if found.rating.difficulty is wanted:
                return found
            changed = _with_neighbours_label(found.puzzle, square, rng)
            if changed is None or _gives_away(changed, wanted):
                continue
            if has_completion(changed.adding([square])):  # A second solution would have to use it.
                continue
            rating = rate(changed)
            if _distance(rating, wanted) <= _distance(found.rating, wanted):
                found = UniquePuzzle(changed, found.solution, rating)
    return found


def _distance(rating: Rating, wanted: Difficulty) -> float:
    middle = number_of(wanted) + 0.5
    return abs(rating.score - middle)


def _with_neighbours_label(puzzle: Puzzle, square: Square, rng: StableRandom) -> Puzzle | None:
    """None if the square is on no border, or its region would fall apart without it."""
    labels = {(r, c): label for r, row in enumerate(puzzle.regions) for c, label in enumerate(row)}
    own = labels[square]
    others = sorted({labels[each] for each in _beside(square) if each in labels} - {own})
    own_region = {each for each, label in labels.items() if label == own and each != square}
    if not others or not _is_connected(own_region):
        return None
    labels[square] = rng.shuffled(others)[0]
    lines = range(puzzle.n)
    return replace(puzzle, regions=tuple(tuple(labels[r, c] for c in lines) for r in lines))


def _is_connected(squares: set[Square]) -> bool:
    reached = [min(squares)]
    for square in reached:  # A breadth-first search: the list grows as it is read.
        reached += [each for each in _beside(square) if each in squares and each not in reached]
    return len(reached) == len(squares)


def _beside(square: Square) -> list[Square]:
    row, column = square
    return [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]
