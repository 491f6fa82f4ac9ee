"""Names the mistake behind wrong answers, but only one that accounts for all that was seen."""

from collections.abc import Callable, Iterator
from itertools import accumulate, combinations, product
from typing import Literal, NamedTuple

from queenslab.core.puzzle import Columns, Puzzle, Square
from queenslab.core.symmetry import SYMMETRIES
from queenslab.grading.answer_key import expected
from queenslab.grading.attempts import Attempt, Attempts
from queenslab.grading.static_checks import StaticChecks

_CORNER_SQUARES = 3
"""A diagonal of at most so many squares is in a corner."""
_SIZE_WITH_MANY_SOLUTIONS = 7
"""Smaller boards have too few solutions to show which ones a model leaves out."""

Line = Literal["column", "rising diagonal", "falling diagonal"]


class Diagnosis(NamedTuple):
    mistake: str | None = None
    line: int | None = None


class Attack(NamedTuple):
    line: Line
    squares: int
    """How long that line is."""
    upper: Square
    lower: Square

    @property
    def rows_apart(self) -> int:
        return self.lower[0] - self.upper[0]


def attacks(board: Columns) -> Iterator[Attack]:
    n = len(board)
    for upper, lower in combinations(enumerate(board), 2):
        row, column = upper
        other_row, other_column = lower
        if column == other_column:
            yield Attack("column", n, upper, lower)
        elif row + column == other_row + other_column:
            yield Attack("rising diagonal", n - abs(row + column - (n - 1)), upper, lower)
        elif row - column == other_row - other_column:
            yield Attack("falling diagonal", n - abs(row - column), upper, lower)


def fits(board: Columns, n: int) -> bool:
    """Whether it has n rows, and each queen is on the board."""
    return len(board) == n and all(0 <= column < n for column in board)


# Each mistake, with the attacks that it overlooks.
_BLIND_SPOTS: list[tuple[str, Callable[[Attack], bool]]] = [
    ("missing-diagonal-direction", lambda attack: attack.line == "rising diagonal"),
    ("missing-diagonal-direction", lambda attack: attack.line == "falling diagonal"),
    ("missing-diagonals", lambda attack: attack.line != "column"),
    ("missing-columns", lambda attack: attack.line == "column"),
    ("neighbours-only", lambda attack: attack.rows_apart > 1),
    ("neighbours-only", lambda attack: attack.line != "column" and attack.rows_apart > 1),
]


def why_misshapen(attempts: Attempts, code: StaticChecks) -> Diagnosis:
    """For boards of the wrong length, or with a queen off the board."""
    if any(each.reused for each in attempts):
        return Diagnosis("shared-list")
    misshapen = [
        (each.puzzle.n, board)
        for each in attempts
        for board in each.invalid
        if not fits(board, each.puzzle.n)
    ]
    earlier = {board for each in attempts for board in each.boards if fits(board, each.puzzle.n)}
    if all(len(board) < n and board in earlier for n, board in misshapen):
        return Diagnosis("kept-state")
    if code.not_undone and all(len(board) > n for n, board in misshapen):
        return Diagnosis("forgotten-undo", code.not_undone)
    return Diagnosis()


def why_attacking(attempts: Attempts, code: StaticChecks) -> Diagnosis:
    seen = [(each, attack) for each in attempts for attack in attacks_in(each)]
    if any(each.reused and not each.reused.changed for each in attempts):
        return Diagnosis("shared-list")
    if all(map(_givens_are_attacked, attempts)):
        return Diagnosis("unchecked-givens")
    # Only on the empty boards, since the givens may have a mistake of their own.
    overlooked = [attack for each, attack in seen if each.puzzle.is_empty]
    for mistake, overlooks in _BLIND_SPOTS:
        if all(map(overlooks, overlooked)) and _behaves_as_if(overlooks, attempts):
            if mistake == "missing-diagonals" and code.late_binding:
                return _late_binding(code)
            return Diagnosis(mistake)
    in_corners = all(
        attack.line != "column" and attack.squares <= _CORNER_SQUARES for _, attack in seen
    )
    at_several_sizes = len({each.puzzle.n for each, _ in seen}) > 1
    has_tried_long_diagonals = any(each.puzzle.n > 5 and each.boards for each in attempts)
    if in_corners and at_several_sizes and has_tried_long_diagonals:
        return Diagnosis("missing-corner-diagonal")
    return _late_binding(code)


def why_givens_are_lost(attempts: Attempts, code: StaticChecks) -> Diagnosis:
    on_empty = {each.puzzle.n: set(each.boards) for each in _empty(attempts)}
    given = [each for each in attempts if each.puzzle.queens and each.finished and each.lists_all]
    given = [each for each in given if each.puzzle.n in on_empty and not each.puzzle.blocks]
    if not any(each.invalid for each in given):
        return Diagnosis()
    if all(set(each.boards) == on_empty[each.puzzle.n] for each in given):
        return Diagnosis("ignored-givens")
    # Givens that share a column would, when swapped, share a row, which models treat variously.
    given = [each for each in given if not _givens_share_a_column(each.puzzle)]
    if all(set(each.boards) == set(expected(_transposed(each.puzzle))) for each in given):
        return Diagnosis("swapped-givens")
    return _late_binding(code)


def why_missing(attempts: Attempts, code: StaticChecks) -> Diagnosis:
    solvable = [x for x in attempts if x.finished and x.lists_all and x.question.count]
    empty = {each.puzzle.n: each for each in _empty(solvable) if each.puzzle.n > 1}
    has_evidence = max(empty, default=0) >= _SIZE_WITH_MANY_SOLUTIONS
    if has_evidence and not any(each.invalid for each in _empty(attempts)):
        if all(len(set(each.boards)) == 1 for each in solvable):
            return Diagnosis("first-only")
        largest = empty[max(empty)]
        misses_half = len(largest.missing) >= len(largest.boards)
        if misses_half and all(map(_has_every_class, empty.values())):
            return Diagnosis("symmetry-breaking")
    return _from_code(code)


def why_repeated(attempts: Attempts, code: StaticChecks) -> Diagnosis:
    smallest = attempts[0]
    if smallest.puzzle.n == 1 and smallest.repeated and smallest.overflowed:
        return Diagnosis("endless-repeat")
    if any(each.invalid for each in attempts) or any(each.missing for each in attempts):
        return Diagnosis()
    return Diagnosis("helper-variables" if code.uses_solver else None)


def why_miscounted(attempts: Attempts, code: StaticChecks) -> Diagnosis:
    counted = [each for each in attempts if each.count is not None]
    running_totals = list(accumulate(each.question.count or 0 for each in counted))
    is_running_total = [each.count for each in counted] == running_totals
    has_evidence = sum(each.miscounts for each in counted) > 1
    return Diagnosis("kept-state" if is_running_total and has_evidence else None)


def attacks_in(attempt: Attempt) -> Iterator[Attack]:
    for board in attempt.invalid:
        if fits(board, attempt.puzzle.n):
            yield from attacks(board)


def _givens_are_attacked(attempt: Attempt) -> bool:
    """Whether every board with an attack has one that involves a given queen."""
    involved = (
        {queen for attack in attacks(board) for queen in (attack.upper, attack.lower)}
        for board in attempt.invalid
        if fits(board, attempt.puzzle.n)
    )
    return all(queens.intersection(attempt.puzzle.queens) for queens in involved if queens)


def _late_binding(code: StaticChecks) -> Diagnosis:
    """That mistake if the code has it, and otherwise none."""
    return Diagnosis("late-binding-lambda", code.late_binding) if code.late_binding else Diagnosis()


def _from_code(code: StaticChecks) -> Diagnosis:
    """Where the answers show no pattern, and the code has just one."""
    if code.late_binding and not code.not_undone:
        return _late_binding(code)
    if code.not_undone and not code.late_binding:
        return Diagnosis("forgotten-undo", code.not_undone)
    return Diagnosis()


def _empty(attempts: Attempts) -> list[Attempt]:
    """Those that ended, of the empty boards on which every solution is asked for."""
    return [x for x in attempts if x.puzzle.is_empty and x.finished and x.lists_all]


def _givens_share_a_column(puzzle: Puzzle) -> bool:
    return len({column for _, column in puzzle.queens}) < len(puzzle.queens)


def _transposed(puzzle: Puzzle) -> Puzzle:
    return Puzzle(puzzle.n, [(column, row) for row, column in puzzle.queens])


def _behaves_as_if(overlooks: Callable[[Attack], bool], attempts: Attempts) -> bool:
    """Whether the small boards came out exactly as this blind spot predicts."""

    def predicted(n: int) -> set[Columns]:
        every_board = product(range(n), repeat=n)
        return {board for board in every_board if all(map(overlooks, attacks(board)))}

    small = [each for each in _empty(attempts) if each.puzzle.n in (4, 5)]
    return bool(small) and all(set(each.boards) == predicted(each.puzzle.n) for each in small)


def _has_every_class(attempt: Attempt) -> bool:
    """Whether each missing solution is a rotation or reflection of one that was found."""
    images = {symmetry.solution(board) for board in attempt.boards for symmetry in SYMMETRIES}
    return images.issuperset(attempt.missing)
