"""`bitmask` for regions: each has one queen, and no two queens touch."""

from queenslab.models.reduced import Reduced
from queenslab.models.tuned.bitmask.engine import Engine
from queenslab.models.tuned.bitmask.plan import Plan
from queenslab.models.tuned.bitmask.splitting import Split, split_by_rows
from queenslab.models.tuned.compiled.compiling import helper, ones_if_zero, shift_right
from queenslab.models.tuned.compiled.partial_board import Extended, PartialBoard, Word

LEXICOGRAPHIC = True
SUPPORTED_RULES = ["regions"]


@helper
def _extend(plan: Plan, level: int, gap: int, board: PartialBoard, queen: Word) -> Extended:
    """The second word has a bit for each region that has its queen. The third is not needed."""
    row, next_row = plan.rows[level], plan.rows[level + 1]
    columns, taken = board[0] | queen, board[1]
    closed = columns
    if gap == 1:
        closed = closed | (queen << 1) | shift_right(queen, 1)
    for region in range(len(plan.last_rows)):
        here = plan.regions[row, region]
        if here:
            taken = taken | (~ones_if_zero(queen & here) & (1 << region))
        below = plan.regions[next_row, region] & plan.open_squares[level + 1]
        if below:
            is_empty = ones_if_zero(taken & (1 << region))
            closed = closed | (~is_empty & below)
            if plan.last_rows[region] == next_row:  # Its last chance: the queen must go there.
                closed = closed | (is_empty & ~below)
    return (columns, taken, board[2]), closed


def _split(puzzle: Reduced) -> Split:
    return split_by_rows(puzzle, len(puzzle.rows) - 2)


_engine = Engine("regions", _extend, _split)
build, search, units, size = _engine.build, _engine.search, _engine.units, _engine.size
