"""`minconflicts` for superqueens, which also attack by a knight's move."""

from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.tuned.compiled.compiling import helper, kernel, natural
from queenslab.models.tuned.minconflicts.model import Start, build, search_with
from queenslab.models.tuned.minconflicts.repair import RepairState, fill, is_free_classic

__all__ = ["build", "search"]

SUPPORTED_RULES = ["superqueens"]


@helper
def _is_free(board: RepairState, row: int, column: int) -> bool:
    if not is_free_classic(board, row, column):
        return False
    near, last = max(row - 2, 0), min(row + 2, board.n - 1)
    while near <= last:
        # A knight's move is one square one way and two the other.
        if abs((near - row) * (board.placed[natural(near)] - column)) == 2:
            return False
        near += 1
    return True


@kernel
def _fill(board: RepairState, patience: int) -> int:
    return fill(board, patience, _is_free)


def search(start: Start, visit: Visit, settings: Settings) -> Effort:
    return search_with(_fill, start, visit, settings)
