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

    def first_smaller(puzzle: Puzzle) -> Puzzle | None:
        # Smaller boards come first, since a large one with fewer constraints may take far longer.
        for candidate in chain(_cropped(puzzle), _with_fewer_constraints(puzzle)):
            if candidate not in tried:
                tried.add(candidate)
                if shows_fault(candidate):
                    return candidate
        return None

    while (smaller := first_smaller(puzzle)) is not None:
        puzzle = smaller
    return puzzle


def _cropped(puzzle: Puzzle) -> Iterator[Puzzle]:
    """Each corner, and the window at the first marked row and column, from small to large."""
    if puzzle.regions:  # A window would not have a region for each row.
        return
    marked = puzzle.queens + puzzle.blocks
    for size in _smaller_sizes(puzzle.n):
        last = puzzle.n - size
        for top, left in product((0, last), repeat=2):
            yield _window(puzzle, size, top, left)
        top = min([last, *(row for row, _ in marked)])
        left = min([last, *(column for _, column in marked)])
        yield _window(puzzle, size, top, left)


def _smaller_sizes(n: int) -> list[int]:
    """All the small ones, and then n less a half, a quarter, and so on."""
    sizes = {*range(1, _ALL_SIZES_UP_TO + 1), n - 2, n - 1}
    sizes.update(n - n // 2**halvings for halvings in range(1, n.bit_length()))
    return sorted(size for size in sizes if 0 < size < n)


def _window(puzzle: Puzzle, size: int, top: int, left: int) -> Puzzle:
    def inside(squares: Iterable[Square]) -> list[Square]:
        moved = ((row - top, column - left) for row, column in squares)
        return [(row, column) for row, column in moved if 0 <= row < size and 0 <= column < size]

    sums = (each - top - left for each in puzzle.sums)
    differences = (each - top + left for each in puzzle.differences)
    return Puzzle(
        size,
        queens=inside(puzzle.queens),
        blocks=inside(puzzle.blocks),
        sums=[each for each in sums if 0 <= each < 2 * size - 1],
        differences=[each for each in differences if abs(each) < size],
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
            fields: Any = {name: [] for name in _FIELDS}
            for name, constraint in kept:
                fields[name].append(constraint)
            yield replace(puzzle, **fields)
        step //= 2
