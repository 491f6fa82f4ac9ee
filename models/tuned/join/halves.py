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
    int64,
    kernel,
)
from queenslab.models.tuned.compiled.lanes import load, store
from queenslab.models.tuned.compiled.partial_board import extend_classic
from queenslab.models.tuned.compiled.sweep import (
    LEFTWARD,
    LEVEL,
    RIGHTWARD,
    UNTRIED,
    Sweep,
    next_leaves,
    start,
)
from queenslab.models.tuned.join.edges import ANY_PATTERN, PARTS, is_lower, keep_to_part
from queenslab.models.tuned.join.matching import (
    LANES,
    MARK,
    OTHER_LIST,
    SECOND,
    Workspace,
    count_matches,
)

UPPER, LOWER, WEIGHT, PATTERN = range(4)
"""The fields of a deal."""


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
def _begin(sweep: Sweep, half: Half, columns: int, deal: Array, part: int) -> None:
    """Start on one of the parts that `edges.py` cuts the half's partial boards into."""
    for level, squares in enumerate(half.open_squares):
        sweep.open_squares[level] = squares & columns
        sweep.gaps[level] = half.gaps[level]
    if deal[PATTERN] != ANY_PATTERN:
        keep_to_part(sweep.open_squares, len(half.open_squares), deal[PATTERN], part)
    start(sweep, len(half.open_squares))


@helper
def _extract_bits(masks: Array, wanted: int) -> Array:
    """Keep only the `wanted` bits of each mask, and pack them together at its low end."""
    masks = masks & wanted
    while wanted & (wanted + 1):
        below = wanted & ~(wanted + 1)  # The bits under the lowest gap.
        masks = (masks & below) | ((masks >> 1) & ~below)
        wanted = (wanted & below) | ((wanted >> 1) & ~below)
    return masks


@helper
def _make_keys(
    sweep: Sweep,
    half: Half,
    columns: int,
    deal: Array,
    part: int,
    space: Workspace,
    left_at: int,
    right_at: int,
) -> tuple[int, int]:
    """Write the keys of about `space.keys_at_once` more partial boards, going on from `part`.

    Returns how many, which is 0 at the end, and the part that it got to.
    """
    keys, stack, levels = space.keys, sweep.stack, len(half.open_squares)
    leaf, gap = (levels - 1) * LEVEL, half.gaps[levels - 1]
    parts = 1 if deal[PATTERN] == ANY_PATTERN else PARTS
    made = 0
    while made < space.keys_at_once and part < parts:
        leaves = next_leaves(sweep, levels, extend_classic, None)
        mark = MARK if parts > 1 and is_lower(part) else 0
        for at in range(0, leaves, LANES):
            queen = load(stack, leaf + UNTRIED + at)
            leftward = (load(stack, leaf + LEFTWARD + at) | queen) >> gap
            rightward = load(stack, leaf + RIGHTWARD + at) | queen
            store(keys, left_at + made + at, _extract_bits(leftward, half.leftward) | mark)
            store(keys, right_at + made + at, _extract_bits(rightward, half.rightward))
        made += leaves
        if leaves == 0:
            part += 1
            if part < parts:
                _begin(sweep, half, columns, deal, part)
    return made, part


@kernel
def count_pairs(
    space: Workspace, above: Sweep, below: Sweep, upper: Half, lower: Half, deals: Table
) -> int:
    """Add up each deal's solutions times its weight. `deals` comes from `share_of_deals`."""
    total = 0
    for deal in deals:
        upper_part = int64(-1)  # Both sweeps are over, so each goes straight on to part 0.
        while True:
            uppers, upper_part = _make_keys(
                above, upper, deal[UPPER], deal, upper_part, space, 0, SECOND
            )
            if not uppers:
                break
            lowers = lower_part = int64(-1)
            while lowers:  # A leftward diagonal of one half is a rightward one of the other.
                lowers, lower_part = _make_keys(
                    below,
                    lower,
                    deal[LOWER],
                    deal,
                    lower_part,
                    space,
                    SECOND + OTHER_LIST,
                    OTHER_LIST,
                )
                if lowers:
                    has_marks = deal[PATTERN] != ANY_PATTERN
                    total += deal[WEIGHT] * count_matches(space, uppers, lowers, has_marks)
    return total
