"""What `queenslab compare` runs when it is given no puzzle."""

from typing import NamedTuple

from queenslab.puzzle import Puzzle
from queenslab.results import Task


class TourStop(NamedTuple):
    title: str
    puzzle: Puzzle
    task: Task


def tour() -> list[TourStop]:
    diagonals = [(row, column) for row in range(10) for column in (row, 9 - row)]
    knights_walk = [(row, 2 * row + 1) for row in range(12)]
    return [
        TourStop("The classic board", Puzzle(8), Task.COUNT),
        TourStop("Two rows more", Puzzle(10), Task.COUNT),
        TourStop("The first solution in dictionary order", Puzzle(12), Task.FIRST),
        TourStop("Row order starts to struggle", Puzzle(22), Task.SOLVE),
        TourStop("Nauck's puzzle of 1850", Puzzle(8, [(3, 3), (4, 1)]), Task.LIST),
        TourStop(
            "Two queens at peace that leave no way on", Puzzle(8, [(0, 0), (1, 2)]), Task.SOLVE
        ),
        TourStop("Both long diagonals blocked", Puzzle(10, blocks=diagonals), Task.LIST),
        TourStop("Half of the queens given", Puzzle(24, knights_walk), Task.SOLVE),
    ]
