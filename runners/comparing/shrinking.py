"""Delta debugging (Zeller and Hildebrandt, 2002) of a puzzle, over its size and constraints."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, product
from typing import Any

from queenslab.core.puzzle import Puzzle, Square

_FIELDS = "queens", "blocks", "sums", "differences", "at_most_one", "exactly_one"
_ALL_SIZES_UP_TO = 12


def shrunk(puzzle: Puzzle, shows_fault: Callable[[Puzzle], bool]) -> Puzzle:
    """A puzzle that shows the fault, and no longer does on losing a constraint or an edge."""
    tried = {puzzle}
    while True:
        # Smaller boards come first, since a large one with fewer constraints may take far longer.
        for candidate in chain(_cropped(puzzle), _with_fewer_constraints(puzzle)):
            if candidate not in tried:
                tried.add(candidate)
                if shows_fault(candidate):
                    puzzle = candidate
                    break
        else:
            return puzzle


def _cropped(puzzle: Puzzle) -> Iterator[Puzzle]:
    """Each corner, and the window at the first marked row and column, from small to large."""
    n, squares = puzzle.n, puzzle.queens + puzzle.blocks
    sizes = {*range(1, _ALL_SIZES_UP_TO + 1), *(n - (n >> k) for k in range(1, 30)), n - 2, n - 1}
    for size in sorted(size for size in sizes if 0 < size < n and not puzzle.regions):
        marked = [min([n - size, *(square[axis] for square in squares)]) for axis in (0, 1)]
        for top, left in *product((0, n - size), repeat=2), marked:
            yield _window(puzzle, size, top, left)


def _window(puzzle: Puzzle, size: int, top: int, left: int) -> Puzzle:
    def inside(squares: Iterable[Square]) -> list[Square]:
        return [(r - top, c - left) for r, c in squares if 0 <= r - top < size > c - left >= 0]

    return Puzzle(
        size,
        inside(puzzle.queens),
        inside(puzzle.blocks),
        [x - top - left for x in puzzle.sums if 0 <= x - top - left < 2 * size - 1],
        [x - top + left for x in puzzle.differences if abs(x - top + left) < size],
        rules=puzzle.rules,
        at_most_one=filter(None, map(inside, puzzle.at_most_one)),
        exactly_one=filter(None, map(inside, puzzle.exactly_one)),
        weights=[row[left : left + size] for row in puzzle.weights[top : top + size]],
    )


def _with_fewer_constraints(puzzle: Puzzle) -> Iterator[Puzzle]:
    """Without all of them, then without a half, a quarter, and so on down to one."""
    constraints = [(name, each) for name in _FIELDS for each in getattr(puzzle, name)]
    step = len(constraints)
    while step:
        for start in range(0, len(constraints), step):
            kept = constraints[:start] + constraints[start + step :]
            fields: Any = {name: [x for own, x in kept if own == name] for name in _FIELDS}
            yield replace(puzzle, **fields)
        step //= 2
