"""`bitmask` on a torus, where the diagonals wrap round the edges."""

from queenslab.models.tuned.bitmask.engine import Engine
from queenslab.models.tuned.bitmask.plan import Plan
from queenslab.models.tuned.bitmask.slopes import split_by_slopes
from queenslab.models.tuned.compiled.compiling import helper, natural, ones_if_zero, shift_right
from queenslab.models.tuned.compiled.partial_board import Extended, PartialBoard, Word

LEXICOGRAPHIC = True
SUPPORTED_RULES = ["toroidal"]


@helper
def _rotated(word: Word, places: int, n: int) -> Word:
    """Towards the higher columns. It leaves stray bits past column n - 1."""
    return (word << places) | shift_right(word, n - places)


@helper
def _extend(plan: Plan, level: int, gap: int, board: PartialBoard, queen: Word) -> Extended:
    """The words are those of the classic rules, rotated where those are shifted."""
    on_board = shift_right(-1, 64 - plan.n)
    columns = board[0] | queen
    leftward = _rotated(board[1] | queen, plan.n - gap, plan.n) & on_board
    rightward = _rotated(board[2] | queen, gap, plan.n) & on_board
    child = columns, leftward, rightward
    closed = columns | leftward | rightward
    return child, closed | _ones_if_dead(plan, level + 1, child, closed)


@helper
def _ones_if_dead(plan: Plan, level: int, board: PartialBoard, closed: Word) -> Word:
    """Forward checking: whether a later row or an empty column has no open square left.

    That does not pay on a classic board. Here it does, since no diagonal ever leaves the board.
    """
    columns, leftward, rightward = board
    wanted = plan.open_squares[level]
    covered = columns | (~closed & wanted)
    is_dead = columns & 0
    for later in range(level + 1, len(plan.rows)):
        distance = plan.rows[natural(later)] - plan.rows[level]
        attacked = columns | _rotated(leftward, plan.n - distance, plan.n)
        attacked = attacked | _rotated(rightward, distance, plan.n)
        free = ~attacked & plan.open_squares[natural(later)]
        is_dead = is_dead | ones_if_zero(free)
        covered = covered | free
        wanted |= plan.open_squares[natural(later)]
    return is_dead | ~ones_if_zero(~covered & wanted)


_engine = Engine("toroidal", _extend, split_by_slopes)
build, search, units, size = _engine.build, _engine.search, _engine.units, _engine.size
