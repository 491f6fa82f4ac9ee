"""A partial board as a few words, and how a rule adds a queen to it.

Bit c of a word stands for column c. The first word has the columns that are taken. A rule uses
two or three more, to remember what the queens attack. All are 0 on a board with no queens.

A search fills some rows from the top down, one on each *level*. It calls a rule's helper as

    child, closed = extend(plan, level, gap, board, queen)

`queen` is one bit, in the row of `level`, and the next level's row is `gap` rows further down.
`child` is the board with that queen, in as many words as the rule uses. `closed` has the squares of
the next row that the child cannot take. `plan` holds whatever else the rule needs to know.

Each word is a number or a vector of them, so that one helper serves both the search that goes
board by board and the sweep.
"""

from collections.abc import Callable
from typing import Any

from queenslab.models.tuned.compiled.compiling import helper, shift_right

Word = Any
PartialBoard = tuple[Word, ...]
Extended = tuple[PartialBoard, Word]
Extend = Callable[[Any, int, int, PartialBoard, Word], Extended]


@helper
def extend_classic(plan: Any, level: int, gap: int, board: PartialBoard, queen: Word) -> Extended:
    """The second and third words have the two directions' diagonals, as the next row sees them."""
    columns = board[0] | queen
    leftward = shift_right(board[1] | queen, gap)
    rightward = (board[2] | queen) << gap
    return (columns, leftward, rightward), columns | leftward | rightward
