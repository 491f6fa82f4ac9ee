"""Splits a puzzle with little slack into cases, by exactly which diagonals its queens take.

`budget.py` bounds what the diagonals cost, and its terms are used here. When the slack is
small, few sets of diagonals meet the three known totals exactly, and they can be listed. A case is
the puzzle restricted to one such set in each direction, so a solution lies in exactly one case. In
a case every open diagonal must hold a queen, which prunes far more than any bound.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.lookahead.line_state import SQUARES_TOTAL
from queenslab.models.tuned.lookahead.line_tables import Tables

_MAX_DIAGONALS = 128
_MAX_SLACK_PER_WIDTH = 50  # Past this there are surely too many sets.
_PARTIAL_SETS_PER_CASE = 50


class _Window(NamedTuple):
    offsets: Array
    inside: Array
    """Whether each diagonal is in the window."""
    low: int
    width: int
    shortfall: int
    """How much less than the known total the window's offsets add up to."""

    def least_squares(self) -> int:
        """The total of squared offsets if changes were free."""
        in_window = int((self.offsets[self.inside] ** 2).sum())
        return in_window + (2 * self.low + self.width) * self.shortfall

    def least_cost(self, added: Array) -> Array:
        """The least that further changes cost, once those so far add `added` to the total."""
        residue = (self.shortfall - added) % self.width
        return residue * (self.width - residue)


class _Sets(NamedTuple):
    used: Array
    """`used[i, j]` says whether set i has diagonal j."""
    cost: Array


def cases(tables: Tables, max_cases: int) -> Iterator[Array] | None:
    """The open squares that each case allows. None if there are too many cases to list."""
    pairs = pairs_of_sets(tables, max_cases)
    if pairs is None:
        return None
    rising, falling = _diagonals_of_squares(tables)
    return (one[rising] & other[falling] for one, other in pairs)


def _diagonals_of_squares(tables: Tables) -> list[Array]:
    return [tables.lines.of_square[:, 2 + side] - tables.lines.starts[side] for side in range(2)]


def pairs_of_sets(tables: Tables, max_cases: int) -> Iterator[tuple[Array, Array]] | None:
    """For each case and direction, a Boolean for each live diagonal, in order of offset."""
    rising, falling = _window(tables, 0), _window(tables, 1)
    if rising is None or falling is None:
        return iter(())
    budget = tables.totals[SQUARES_TOTAL] - rising.least_squares() - falling.least_squares()
    sets = _list_both(rising, falling, budget, max_cases * _PARTIAL_SETS_PER_CASE)
    if sets is None:
        return None
    # A pair spends the whole budget. And since s + d = 2 * column - (n - 1) for each queen, as
    # many s are odd as d + n - 1 are. So the two sets of a pair have the same key.
    rising_sets, falling_sets = sets
    odd_rising = rising_sets.used @ (rising.offsets % 2)
    odd_falling = falling_sets.used @ ((falling.offsets + tables.lines.n - 1) % 2)
    rising_keys = rising_sets.cost * (_MAX_DIAGONALS + 1) + odd_rising
    falling_keys = (budget - falling_sets.cost) * (_MAX_DIAGONALS + 1) + odd_falling
    order = np.argsort(falling_keys, kind="stable")
    starts, ends = np.searchsorted(falling_keys[order], [rising_keys, rising_keys + 1])
    if (ends - starts).sum() > max_cases:
        return None
    return (
        (rising_sets.used[index], falling_sets.used[partner])
        for index in np.flatnonzero(ends > starts)
        for partner in order[starts[index] : ends[index]]
    )


def _list_both(
    rising: _Window, falling: _Window, budget: int, max_sets: int
) -> tuple[_Sets, _Sets] | None:
    if any(
        len(window.offsets) > _MAX_DIAGONALS or budget > _MAX_SLACK_PER_WIDTH * window.width
        for window in (rising, falling)
    ):
        return None
    # Listing one direction gives its exact least cost, which leaves less of the budget for the
    # other. If the first list grows too long, start with the other direction.
    for one, other in (falling, rising), (rising, falling):
        first = _list_sets(one, budget - other.least_cost(0), max_sets)
        if first is None:
            continue
        least_of_first = first.cost.min(initial=abs(budget) + 1)
        second = _list_sets(other, budget - least_of_first, max_sets)
        if second is None:
            return None
        return (first, second) if one is rising else (second, first)
    return None


def _window(tables: Tables, direction: int) -> _Window | None:
    """None if no set of diagonals, one for each queen, has the total."""
    queens, total, n = tables.queens, tables.totals[direction], tables.lines.n
    start = tables.lines.starts[direction]
    live = _diagonals_of_squares(tables)[direction].max() + 1
    offsets = tables.lines.offset[start : start + live]
    sums = np.convolve(offsets, np.ones(queens, dtype=np.int64), "valid")
    if len(offsets) < queens or not sums[0] <= total <= sums[-1]:
        return None
    first = int(np.searchsorted(sums, total, "right")) - 1
    low, high = offsets[first], np.append(offsets, n)[first + queens]
    inside = (low <= offsets) & (offsets < high)
    return _Window(offsets, inside, int(low), int(high - low), total - int(sums[first]))


def _list_sets(window: _Window, budget: int, max_sets: int) -> _Sets | None:
    """Each set with the right size and total within the budget. None past `max_sets` candidates."""
    past_low = window.offsets - window.low
    weights = np.abs(past_low * (past_low - window.width))
    words, bits = np.divmod(np.arange(len(weights)), 64)
    # An entry for each set of changes: its cost, what it adds to the total and to the number of
    # diagonals, and two words with a bit for each change.
    partial = np.zeros((1, 5), dtype=np.int64)
    for index in np.argsort(-weights, kind="stable"):  # Costly ones first, to keep the list short.
        sign = -1 if window.inside[index] else 1
        change = np.array([weights[index], sign * past_low[index], sign, 0, 0])
        change[3 + words[index]] = 1 << bits[index]
        cost, added = partial[:, 0] + change[0], partial[:, 1] + change[1]
        partial = np.concatenate(
            [partial, partial[cost + window.least_cost(added) <= budget] + change]
        )
        if len(partial) > max_sets:
            return None
    cost, added, gained = partial[:, :3].T
    exact = partial[(gained == 0) & (added == window.shortfall) & (cost <= budget)]
    changed = np.unpackbits(
        exact[:, 3:].astype("<i8", order="C").view(np.uint8), axis=1, bitorder="little"
    )
    return _Sets(changed[:, : len(weights)].view(np.bool_) ^ window.inside, exact[:, 0])
