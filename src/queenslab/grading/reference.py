"""The lecturer's own model as the source of the right answers."""

from functools import cache
from pathlib import Path

from queenslab.checking.board import check_solution, is_solution
from queenslab.core.answers import Task
from queenslab.core.puzzle import Columns, Puzzle
from queenslab.errors import InputError
from queenslab.grading.exam import MAX_LISTED_ROWS, Question, Reference
from queenslab.grading.model_process import ModelProcess
from queenslab.runners.isolation.limits import Limits

_MAX_BOARDS = 200_000
_LIMITS = Limits(seconds=60)


def checked_reference(process: ModelProcess, name: str | Path) -> Reference:
    """Its rule is unknown to us, so two things are checked: its boards keep the puzzle's rules,
    and with givens they are those of its empty board that agree with the givens."""

    def refuse(puzzle: Puzzle, cause: str) -> InputError:
        return InputError(f"the reference {name} fails on {puzzle.describe()}: {cause}")

    @cache
    def boards_of(puzzle: Puzzle) -> list[Columns]:
        attempt = process.ask(Question(puzzle, Task.LIST, _LIMITS, part=None), _MAX_BOARDS)
        faults = [each for each in attempt.incidents if each.fails]
        implied = implied_by_empty_board(puzzle)
        takes_only_the_size = [each.kind for each in faults] == ["unsupported"]
        if implied is not None and takes_only_the_size:
            return implied
        if faults:
            raise refuse(puzzle, faults[0].message)
        if attempt.invalid:
            board = attempt.invalid[0]
            raise refuse(puzzle, f"in {list(board)}, {check_solution(puzzle, board).faults[0]}")
        if attempt.repeated:
            raise refuse(puzzle, f"it gives {list(attempt.repeated[0])} twice")
        boards = sorted(attempt.boards)
        if len(boards) >= _MAX_BOARDS:
            raise refuse(puzzle, f"it has more than {_MAX_BOARDS:,} solutions")
        if implied is not None and set(boards) != set(implied):
            board = min(set(boards) ^ set(implied))
            raise refuse(puzzle, f"it gives {list(board)} here or on the empty board, not on both")
        return boards

    def implied_by_empty_board(puzzle: Puzzle) -> list[Columns] | None:
        """None if the puzzle is no narrower case of an empty board that can be listed."""
        if puzzle.is_bare or puzzle.regions or puzzle.n > MAX_LISTED_ROWS:
            return None
        empty = Puzzle(puzzle.n, rules=puzzle.rules)
        return [board for board in boards_of(empty) if is_solution(puzzle, board)]

    return boards_of
