"""Lists the upper and the lower half boards for each deal of the columns, and joins them.

Both halves are searched from the board's edge toward the cut. A partial board's key is two masks,
one for each direction, of its queens' diagonals that go on into the other half. So an upper and a
lower partial board make a solution if their keys have no bit in common.
"""

from typing import NamedTuple

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Table,
    Words,
    helper,
    kernel,
)
from queenslab.models.tuned.compiled.lanes import load, store
from queenslab.models.tuned.compiled.sweep import (
    LEFTWARD,
    LEVEL,
    RIGHTWARD,
    UNTRIED,
    Sweep,
    next_leaves,
    start,
)
from queenslab.models.tuned.join.matching import LANES, ROOM, SECOND, Workspace, count_matches


class Half(NamedTuple):
    open_squares: Words
    """A mask for each row, from the edge inward."""
    gaps: Words
    """The distance from each row to the next. The last is to the other half's innermost row."""
    leftward: int
    """The leftward diagonals that reach the other half, by their columns in its innermost row."""
    rightward: int
    """The rightward ones, by column in this half's innermost row: the other half's `leftward`."""


@helper
def _begin(sweep: Sweep, half: Half, columns: int) -> None:
    for level, squares in enumerate(half.open_squares):
        sweep.open_squares[level], sweep.gaps[level] = squares & columns, half.gaps[level]
    start(sweep, len(half.open_squares))


@helper
def _extract_bits(masks: Array, wanted: int) -> Array:
    """Keep only the `wanted` bits of each mask, and pack them together at its low end."""
    masks = masks & wanted
    while wanted & wanted + 1:
        below = wanted & ~(wanted + 1)  # The bits under the lowest gap.
        masks, wanted = masks & below | masks >> 1 & ~below, wanted & below | wanted >> 1 & ~below
    return masks


@helper
def _make_part(sweep: Sweep, half: Half, space: Workspace, left_at: int, right_at: int) -> int:
    """Write the keys of about `space.part` more partial boards. Returns how many: 0 at the end."""
    keys, stack, levels = space.keys, sweep.stack, len(half.open_squares)
    leaf, gap = (levels - 1) * LEVEL, half.gaps[levels - 1]
    made, leaves = 0, -1
    while leaves and made < space.part:
        leaves = next_leaves(sweep, levels)
        for at in range(0, leaves, LANES):
            queen = load(stack, leaf + UNTRIED + at)
            leftward = (load(stack, leaf + LEFTWARD + at) | queen) >> gap
            rightward = load(stack, leaf + RIGHTWARD + at) | queen
            store(keys, left_at + made + at, _extract_bits(leftward, half.leftward))
            store(keys, right_at + made + at, _extract_bits(rightward, half.rightward))
        made += leaves
    return made


@kernel
def count_pairs(
    space: Workspace, above: Sweep, below: Sweep, upper: Half, lower: Half, deals: Table
) -> int:
    """Add up each deal's solutions times its weight. `deals` comes from `share_of_deals`."""
    total = 0
    for deal in range(len(deals)):
        _begin(above, upper, deals[deal, 0])
        uppers = _make_part(above, upper, space, 0, SECOND)
        while uppers:
            _begin(below, lower, deals[deal, 1])
            lowers = -1
            while lowers:  # A leftward diagonal of one half is a rightward one of the other.
                lowers = _make_part(below, lower, space, SECOND + ROOM, ROOM)
                total += deals[deal, 2] * count_matches(space, uppers, lowers) if lowers else 0
            uppers = _make_part(above, upper, space, 0, SECOND)
    return total
