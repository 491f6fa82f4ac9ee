"""How hard a puzzle with one completion is for a person."""

from enum import StrEnum
from math import floor
from typing import NamedTuple

from queenslab.core.puzzle import Puzzle
from queenslab.hints.deductions import Technique
from queenslab.hints.position import Board, Position, bits, union
from queenslab.hints.reasoning import simplest_deductions


class Difficulty(StrEnum):
    """The hardest reasoning that a puzzle needs. docs/techniques.md defines each."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    EXPERT = "expert"


class Rating(NamedTuple):
    difficulty: Difficulty
    score: float
    """From 1 to 4 for the difficulty, and a fraction that grows with the work."""

    def describe(self) -> str:
        return f"Difficulty: {self.difficulty}, score {self.score:.3f}"


_LEVELS = {
    Technique.LAST_SQUARE: Difficulty.EASY,
    Technique.CONFINED: Difficulty.EASY,
    Technique.ATTACKS_ALL: Difficulty.MEDIUM,
    Technique.SET: Difficulty.HARD,
    Technique.CROWDING: Difficulty.HARD,
    Technique.NEIGHBOURS: Difficulty.HARD,
    Technique.TRIAL: Difficulty.HARD,
    Technique.CASES: Difficulty.EXPERT,
}
_LEVELS_WITH_REGIONS = _LEVELS | {Technique.TRIAL: Difficulty.EXPERT}
"""That game's players expect to need no trial, and nine public levels in ten need none."""
_WEIGHTS = {
    Technique.LAST_SQUARE: 1,
    Technique.CONFINED: 2,
    Technique.ATTACKS_ALL: 3,
    Technique.SET: 6,
    Technique.CROWDING: 10,
    Technique.NEIGHBOURS: 10,
    Technique.TRIAL: 20,
    Technique.CASES: 80,
}
_WORK_FOR_A_HALF = 200  # This much work adds 0.5 to the score.


class _Round(NamedTuple):
    technique: Technique
    queens_left: int
    """Before the round."""


def rate(puzzle: Puzzle) -> Rating:
    """The work of a round is its technique's weight, times the queens that are still to place."""
    rounds = _rounds(puzzle, Technique.TRIAL)
    levels = (_levels(puzzle)[technique] for technique, _ in rounds)
    hardest = max(levels, key=number_of, default=Difficulty.EASY)
    work = sum(_WEIGHTS[technique] * queens_left for technique, queens_left in rounds)
    thousandths = floor(1000 * work / (work + _WORK_FOR_A_HALF))
    return Rating(hardest, round(number_of(hardest) + thousandths / 1000, 3))


def number_of(level: Difficulty) -> int:
    """The whole part of its scores."""
    return list(Difficulty).index(level) + 1


def is_solved_at(level: Difficulty, puzzle: Puzzle) -> bool:
    """Whether the techniques of a level below expert fill the board."""
    techniques = [technique for technique, own in _levels(puzzle).items() if own is level]
    rounds = _rounds(puzzle, up_to=techniques[-1])
    return all(each.technique is not Technique.CASES for each in rounds)


def _levels(puzzle: Puzzle) -> dict[Technique, Difficulty]:
    return _LEVELS_WITH_REGIONS if puzzle.regions else _LEVELS


def _rounds(puzzle: Puzzle, up_to: Technique) -> list[_Round]:
    """The rounds that fill the board. If the techniques get stuck, the last round is CASES.

    A round takes all that the simplest technique shows, so turning the board changes nothing.
    """
    position = Board(puzzle).start()
    rounds: list[_Round] = []
    while position.lines:
        found = simplest_deductions(position, up_to)
        if not found:
            return [*rounds, _Round(Technique.CASES, _queens_left(position))]
        rounds.append(_Round(found[0].technique, _queens_left(position)))
        position = position.without(union(step.closes for step in found))
        for queen in bits(union(step.places for step in found)):
            position = position.with_queen(queen)
    return rounds


def _queens_left(position: Position) -> int:
    return len([kind for kind, _ in position.lines if kind == "row"])
