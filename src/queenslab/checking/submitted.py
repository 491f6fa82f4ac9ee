"""Checking someone's board, alone or against its puzzle."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Unpack

from queenslab.checking.board import MAX_NAMED, Check, check_givens, check_solution
from queenslab.core.names import square_name
from queenslab.core.puzzle import Puzzle
from queenslab.errors import InputError
from queenslab.notations import Choices, ParsedBoard, PuzzleLike, as_answers, as_puzzle, one_of


def check(board: PuzzleLike, puzzle: PuzzleLike | None = None, **choices: Unpack[Choices]) -> Check:
    """Whether a board breaks no rule (`valid`), and whether every row has a queen (`complete`).

    The board may be in any notation. With `puzzle`, it must also keep that puzzle's given queens
    and stay off its blocked squares and excluded diagonals.

    >>> check([1, 3, 0, 2]).valid
    True
    >>> check("b4 d6", n=8).faults
    ('d6 and b4 attack each other along a diagonal',)
    """
    rules = None if puzzle is None else as_puzzle(puzzle, **choices)
    answer = one_of(as_answers(board, rules, **choices))
    if not isinstance(board, Puzzle):  # Nothing of that can have been misread.
        require_a_queen([answer], rules)
    return check_board(answer, rules)


def require_a_queen(boards: Sequence[ParsedBoard], puzzle: Puzzle | None) -> None:
    """A board with no queen would pass, but its queens may have been taken for other things."""
    lacks_the_givens = puzzle is not None and bool(puzzle.queens)  # That is a fault to report.
    if not lacks_the_givens and not any(board.has_queen for board in boards):
        raise InputError(
            "found no queen, so there is nothing to check; in a grid a queen is Q or 1,"
            " and another mark needs --mark queen"
        )


def check_board(board: ParsedBoard, puzzle: Puzzle | None) -> Check:
    """`check`, for a board that has been read, and a puzzle of the same size."""
    own = board.puzzle
    if board.columns is not None and board.is_whole:
        return check_solution(with_rules(own, puzzle, keep_givens=True), board.columns)
    placed = with_rules(board.as_puzzle(), puzzle, keep_givens=False)
    found = check_givens(placed)
    missing = sorted(set(puzzle.queens).difference(placed.queens)) if puzzle else []
    faults = [f"the given queen on {square_name(q, own.n)} is missing" for q in missing[:MAX_NAMED]]
    return replace(found, valid=found.valid and not faults, faults=(*found.faults, *faults))


def with_rules(own: Puzzle, puzzle: Puzzle | None, *, keep_givens: bool) -> Puzzle:
    """What a board says of its own puzzle, joined with the puzzle that it answers."""
    if puzzle is None:
        return own
    label_pairs = set(zip(chain(*own.regions), chain(*puzzle.regions), strict=False))
    if len(label_pairs) == own.n:  # The same regions, as a picture labels them.
        own = replace(own, regions=puzzle.regions, colours=())
    return own.joined(puzzle if keep_givens else replace(puzzle, queens=()))
