"""The simplest reason in words why a puzzle has no completion."""

from enum import IntEnum, auto
from functools import lru_cache
from typing import NamedTuple

from queenslab.checking.board import check_givens
from queenslab.core.puzzle import Puzzle
from queenslab.hints.cases import MAX_LENGTH, Cases
from queenslab.hints.deductions import Deduction, Technique, length_of
from queenslab.hints.position import Board
from queenslab.hints.reasoning import way_to_a_dead_end
from queenslab.hints.wording import Inference, inferences, joined

_MAX_CHAIN_LENGTH = 12  # Past this, a split into cases may be shorter.


class Depth(IntEnum):
    """How much reasoning a reason takes."""

    BROKEN_RULE = auto()
    WIPED_OUT = auto()
    """A line has no open square."""
    FORCED_MOVES = auto()
    RULING_OUT = auto()
    CASES = auto()


class Reason(NamedTuple):
    depth: Depth
    words: str
    inferences: tuple[Inference, ...] = ()


NO_ARGUMENT = Reason(Depth.CASES, "no short argument was found, and only search shows it")


@lru_cache(8)
def simplest_reason(puzzle: Puzzle, max_depth: Depth) -> Reason | None:
    """None if there is no short one of this depth or less."""
    if faults := check_givens(puzzle).faults:
        return Reason(Depth.BROKEN_RULE, faults[0])
    if max_depth is Depth.BROKEN_RULE:
        return None
    up_to = Technique.TRIAL if max_depth >= Depth.RULING_OUT else Technique.LAST_SQUARE
    board = Board(puzzle)
    steps = way_to_a_dead_end(board.start(), up_to)
    depth = _depth_of(steps)
    if depth > max_depth:
        return None
    if depth is Depth.CASES:
        arguments = Cases(board.start()).dead_end(), steps
        short = [each for each in arguments if each and length_of(each) <= MAX_LENGTH]
        steps = min(short, key=length_of, default=None)
    if steps is None:
        return None
    clauses = inferences(steps, board, puzzle.queens)
    return Reason(depth, joined(clauses), clauses)


def _depth_of(chain: list[Deduction] | None) -> Depth:
    if not chain:
        return Depth.CASES
    if all(step.technique is Technique.LAST_SQUARE for step in chain):
        return Depth.WIPED_OUT if len(chain) == 1 else Depth.FORCED_MOVES
    return Depth.RULING_OUT if length_of(chain) <= _MAX_CHAIN_LENGTH else Depth.CASES
