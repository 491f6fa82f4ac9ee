"""A solution of the empty board by rule, after Hoffman, Loessi and Moore (1969)."""

from array import array

from queenslab.models.contract import Effort, GaveUp, Settings, Visit
from queenslab.models.reduced import Reduced


def build(puzzle: Reduced) -> int:
    return puzzle.n


def search(n: int, visit: Visit, settings: Settings) -> Effort:
    if n in (2, 3):
        raise GaveUp("the rule covers n=1 and every n from 4")
    # The rule for an even board leaves the long diagonal free, so an odd one adds a corner queen.
    even = n - n % 2
    board = _staircases(even) if even % 6 != 2 else _wrapped_staircases(even)
    if n % 2:
        board.append(n - 1)
    visit(board)
    return {}


def _staircases(n: int) -> "array[int]":
    """Knight's moves down the odd columns, then down the even ones."""
    board = array("i", range(1, n, 2))
    board.extend(range(0, n, 2))
    return board


def _wrapped_staircases(n: int) -> "array[int]":
    """Knight's moves from the top row's middle, wrapping round. A half turn gives the rest."""
    board = array("i")
    start = n // 2 - 1
    upper = range(start, n, 2), range(start % 2, start, 2)
    for part in upper:
        board.extend(part)
    for part in reversed(upper):
        board.extend(range(n - 1 - part[-1], n - part[0], 2))
    return board
