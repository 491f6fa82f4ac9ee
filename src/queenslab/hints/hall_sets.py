"""Lines of one kind whose queens must go into as many lines of another kind, or into fewer.

These are the sets of Hall's marriage theorem. A matching finds them without trying every subset.
"""

from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

from queenslab.core.rules import Line
from queenslab.hints.position import Position, union

_MAX_LINES = 12
"""A person sees no larger set, and it would not fit in a sentence."""

Crossings = dict[Line, list[Line]]
"""For each line of one kind, the lines of another that share an open square with it."""


class HallSet(NamedTuple):
    lines: tuple[Line, ...]
    within: tuple[Line, ...]
    """They hold all the open squares of `lines`."""


def crossings(position: Position) -> Iterator[Crossings]:
    """For every two kinds of line, either way round."""
    for lines, others in permutations(position.kinds, 2):
        outside = ~union(others.values())  # Groups need not cover the board.
        yield {
            line: [other for other, squares in others.items() if squares & left]
            for line, left in lines.items()
            if not left & outside
        }


def hall_sets(position: Position) -> Iterator[HallSet]:
    """The smallest set round each line. Some may come twice."""
    for crossed in crossings(position):
        partners: dict[Line, Line] = {}
        for line in crossed:
            _match(line, crossed, partners, set())
        for line in crossed:
            if found := _closure(line, crossed, partners):
                yield found


def _match(line: Line, crossed: Crossings, partners: dict[Line, Line], seen: set[Line]) -> bool:
    """Give the line a crossing line of its own, along an augmenting path."""
    unmatched_first = sorted(crossed[line], key=lambda other: other in partners)
    for other in unmatched_first:
        if other not in seen:
            seen.add(other)
            if other not in partners or _match(partners[other], crossed, partners, seen):
                partners[other] = line
                return True
    return False


def _closure(start: Line, crossed: Crossings, partners: dict[Line, Line]) -> HallSet | None:
    """Add each crossing line and its partner, in turn. None if they come to no small set."""
    lines = [start]
    within: set[Line] = set()
    for line in lines:  # A breadth-first search: the list grows as it is read.
        new = set(crossed[line]) - within
        if len(lines) > _MAX_LINES or any(other not in partners for other in new):
            return None
        within |= new
        lines += (partners[other] for other in new if partners[other] != start)
    return HallSet(tuple(sorted(lines)), tuple(sorted(within)))
