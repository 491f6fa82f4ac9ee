"""A solution of the empty board by rule.

The classic rule is that of Hoffman, Loessi and Moore (1969), and the toroidal one Pólya's (1918).
"""

from array import array

from queenslab.core.theorems import impossible_by_theorem
from queenslab.models.contract import Effort, GaveUp, Settings, Visit
from queenslab.models.reduced import Reduced

SUPPORTED_RULES = ["classic", "toroidal"]


def build(puzzle: Reduced) -> Reduced:
    return puzzle


def search(puzzle: Reduced, visit: Visit, settings: Settings) -> Effort:
    if puzzle.is_classic:
        visit(_classic(puzzle.n))
    elif impossible_by_theorem(puzzle.puzzle):
        raise GaveUp("on a torus the rule covers every n that is no multiple of 2 or 3")
    else:
        visit(_toroidal(puzzle.n))
    return {}


def _toroidal(n: int) -> "array[int]":
    """Row r has column 2r modulo n.

    Its diagonals are then 3r and -r. Like the columns, they all differ if n is coprime to 6.
    """
    board = array("i", range(0, n, 2))
    board.extend(range(1, n, 2))
    return board


def _classic(n: int) -> "array[int]":
    if n in (2, 3):
        raise GaveUp("the rule covers n=1 and every n from 4")
    # The rule for an even board leaves the long diagonal free, so an odd one adds a corner queen.
    even = n - n % 2
    board = _staircases(even) if even % 6 != 2 else _wrapped_staircases(even)
    if n % 2:
        board.append(n - 1)
    return board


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
