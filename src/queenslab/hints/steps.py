"""A hint as the player sees it: one deduction, its sentence, and the squares to point at."""

from collections.abc import Sequence
from dataclasses import dataclass

from queenslab._util.codec import Plain
from queenslab.core.puzzle import Square
from queenslab.core.rules import Line
from queenslab.hints.deductions import Deduction, Technique
from queenslab.hints.position import Position, union
from queenslab.hints.wording import Inference, inferences, joined


@dataclass(frozen=True)
class HintStep(Plain):
    """One deduction. It places a queen, or only rules squares out."""

    technique: Technique
    text: str
    closes: tuple[Square, ...]
    """The open squares that it rules out. If it places a queen, those that she attacks."""
    places: Square | None
    lines: tuple[Line, ...]
    """Where to look. Each is a kind such as "row" or "region", and its number, counted from 0."""
    within: tuple[Line, ...]
    """The lines of another kind that the queens of `lines` must be in."""
    focus: tuple[Square, ...]
    """The open squares of `lines`."""
    supposed: tuple[Square, ...]
    """The queens that a queen on a square of `closes` would force, in turn."""
    inferences: tuple[Inference, ...]
    """The clauses of `text`. Only cases have more than one."""


def hint_step(alike: Sequence[Deduction], position: Position, queens: Sequence[Square]) -> HintStep:
    """The step for deductions that share a sentence. `queens` are all those on the board."""
    board = position.board
    first = alike[0]
    clauses = inferences(alike, board, queens)
    return HintStep(
        technique=first.technique,
        text=joined(clauses),
        closes=board.squares(union(each.closes for each in alike)),
        places=board.square(first.places) if first.places else None,
        lines=first.lines,
        within=first.within,
        focus=board.squares(board.mask(first.lines) & position.open),
        supposed=tuple(board.square(move.places) for move in first.follows if move.places),
        inferences=clauses,
    )
