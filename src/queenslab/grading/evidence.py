"""What a model's failures have in common. Each sentence is true of all that were seen."""

from collections import Counter
from collections.abc import Callable, Iterator
from math import factorial
from typing import get_args

from queenslab._util.text import counted
from queenslab.core.puzzle import Columns
from queenslab.grading.attempts import Attempts
from queenslab.grading.mistakes import Line, attacks_in

_FEATURES: dict[str, Callable[[Columns], bool]] = {
    "in the first column of the first row": lambda board: board[0] == 0,
    "in the last column of the first row": lambda board: board[0] == len(board) - 1,
    "in the first column of the last row": lambda board: board[-1] == 0,
    "in the last column of the last row": lambda board: board[-1] == len(board) - 1,
    "where row equals column": lambda board: any(row == c for row, c in enumerate(board)),
}
_COPIES_BY_EMPTY_ROWS: dict[str, Callable[[int], int]] = {
    "k!": factorial,
    "k": lambda rows: max(rows, 1),
    "2^k": lambda rows: 2**rows,
}
_ENOUGH_FOR_A_PATTERN = 3


def of_attacks(failed: Attempts, attempts: Attempts) -> Iterator[str]:
    seen = [(each.puzzle, attack) for each in failed for attack in attacks_in(each)]
    lines = sorted({attack.line for _, attack in seen})
    if len(lines) < len(get_args(Line)):
        yield f"Every attack is along a {' or a '.join(lines)}"
    # Givens that clash are a matter of their own, and a small board leaves no choice of rows.
    placed = [
        (puzzle, attack)
        for puzzle, attack in seen
        if attack.upper not in puzzle.queens or attack.lower not in puzzle.queens
    ]
    if not any(puzzle.n > 3 for puzzle, _ in placed):
        return
    gaps = {attack.rows_apart for _, attack in placed}
    if gaps == {1}:
        yield "Attacks are only between neighbouring rows"
    elif len(gaps) > 1 and 1 not in gaps:
        yield "Attacks are never between neighbouring rows"
    if all(attack.upper[0] == 0 for _, attack in placed):
        yield "The first row's queen is in every attack"
    if all(attack.lower[0] == puzzle.n - 1 for puzzle, attack in placed):
        yield "The last row's queen is in every attack"


def of_missing(failed: Attempts, attempts: Attempts) -> Iterator[str]:
    answered = [each for each in attempts if each.boards]
    largest = max((each.puzzle.n for each in answered), default=0)
    totals = {len(each.boards) for each in failed}
    are_listed = all(each.lists_all for each in failed)
    if not answered:
        yield "It gives no board for any puzzle"
    elif largest < failed[-1].puzzle.n:
        yield f"It gives no board for any puzzle past n={largest}"
    elif totals == {0}:
        yield "Where it fails, it gives no board at all"
    elif are_listed and len(failed) > 1 and len(totals) == 1:
        yield f"It stops after {counted(totals.pop(), 'board')}"
    missing = {board for each in failed for board in each.missing if len(board) > 1}
    found = {board for each in answered for board in each.boards if len(board) > 1}
    if not (are_listed and found) or len(missing) < _ENOUGH_FOR_A_PATTERN:
        return
    for where, has in _FEATURES.items():
        if all(map(has, missing)) and not any(map(has, found)):
            yield f"It misses only, and always, solutions with a queen {where}"


def of_repeats(failed: Attempts, attempts: Attempts) -> Iterator[str]:
    seen = {
        (each.puzzle.n - len(each.puzzle.queens), copies)
        for each in attempts
        if each.finished
        for copies in Counter(each.boards).values()
    }
    if len(seen) < _ENOUGH_FOR_A_PATTERN:
        return
    numbers = {copies for _, copies in seen}
    if len(numbers) == 1 and numbers != {1}:
        yield f"Each board comes {numbers.pop()} times"
    for formula, predicted in _COPIES_BY_EMPTY_ROWS.items():
        if all(copies == predicted(rows) for rows, copies in seen):
            yield f"Each board comes {formula} times, where k is the number of empty rows"


def extent(failed: Attempts, attempts: Attempts) -> str:
    sizes = ", ".join(str(n) for n in dict.fromkeys(each.puzzle.n for each in failed))
    words = f"Seen on {len(failed)} of {counted(len(attempts), 'puzzle')}, at n={sizes}"
    if all(each.puzzle.queens for each in failed):
        words += ", and only with givens"
    return words
