"""`bitmask` for superqueens, who also attack by a knight's move."""

from queenslab.models.tuned.bitmask.engine import Engine
from queenslab.models.tuned.bitmask.plan import Plan
from queenslab.models.tuned.bitmask.splitting import split_by_borders
from queenslab.models.tuned.compiled.compiling import helper, shift_right
from queenslab.models.tuned.compiled.partial_board import (
    Extended,
    PartialBoard,
    Word,
    extend_classic,
)

LEXICOGRAPHIC = True
SUPPORTED_RULES = ["superqueens"]


@helper
def _extend(plan: Plan, level: int, gap: int, board: PartialBoard, queen: Word) -> Extended:
    """The fourth word has the last queen, if she stands just above the next row."""
    (columns, leftward, rightward), closed = extend_classic(plan, level, gap, board, queen)
    one_row_up = two_rows_up = queen & 0
    if gap == 1:
        one_row_up, two_rows_up = queen, board[3]
    elif gap == 2:
        two_rows_up = queen
    closed = closed | (one_row_up << 2) | shift_right(one_row_up, 2)
    closed = closed | (two_rows_up << 1) | shift_right(two_rows_up, 1)
    return (columns, leftward, rightward, one_row_up), closed


_engine = Engine("superqueens", _extend, split_by_borders)
build, search, units, size = _engine.build, _engine.search, _engine.units, _engine.size
