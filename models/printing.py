"""What a model's file does when it is run by itself."""

from collections.abc import Callable, Sequence
from typing import Any

from queenslab.core.puzzle import Puzzle, Solution
from queenslab.models.contract import GaveUp, Settings, Visit
from queenslab.models.reduced import Reduced


def print_solution(
    build: Callable[[Reduced], Any], search: Callable[[Any, Visit, Settings], Any], puzzle: Puzzle
) -> None:
    """Run a model in this process, and print its first board, or with weights its cheapest.

    The board is the model's own, and is not checked: `queenslab check` reads what is printed.
    """
    from queenslab.notations import format_board  # Late, since every model imports this file.

    reduced = Reduced(puzzle)
    boards: list[Solution] = []

    def visit(columns: Sequence[int]) -> bool:
        boards.append(reduced.whole_board(columns))
        return bool(puzzle.weights)  # Only then may a later board be better.

    def cost(board: Solution) -> int:
        return sum(puzzle.weights[row][column] for row, column in enumerate(board))

    if obstacle := reduced.obstacle():
        print(f"No solution: {obstacle}.")
        return
    try:
        if reduced.rows:
            search(build(reduced), visit, Settings(wants_all=False))
        else:
            visit([])
    except GaveUp as gave_up:
        print(f"Unknown: {gave_up}.")
        return
    if not boards:
        print("No solution.")
    else:
        print(format_board(puzzle, min(boards, key=cost) if puzzle.weights else boards[0]))
