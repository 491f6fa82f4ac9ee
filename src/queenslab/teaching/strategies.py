"""Searches that tell each step as they take it."""

import random
from collections.abc import Iterator
from enum import StrEnum

from queenslab.puzzle import Square, in_line
from queenslab.teaching.steps import Action, Step

Domains = dict[int, list[int]]
"""The columns still open in each empty row, from the top row down."""

MAX_STARTS = 100
_IDLE_MOVES_A_ROW = 3


class Strategy(StrEnum):
    PLAIN = "plain"
    FORWARD = "forward"
    SMALLEST = "smallest"
    MINCONFLICTS = "minconflicts"


TITLES = {
    Strategy.PLAIN: "Plain backtracking",
    Strategy.FORWARD: "Forward checking",
    Strategy.SMALLEST: "Smallest domain first",
    Strategy.MINCONFLICTS: "Min-conflicts repair",
}


def search(strategy: Strategy, domains: Domains, seed: int) -> Iterator[Step]:
    if strategy is Strategy.PLAIN:
        return _backtrack(list(domains.items()), [])
    if strategy is Strategy.MINCONFLICTS:
        return _min_conflicts(domains, random.Random(seed))
    return _forward_check(domains, 0, smallest_first=strategy is Strategy.SMALLEST)


def _backtrack(rows: list[tuple[int, list[int]]], queens: list[Square]) -> Iterator[Step]:
    """Try each square of the next row against the queens above it."""
    depth = len(queens)
    if depth == len(rows):
        yield Step(Action.SOLUTION, depth)
        return
    row, columns = rows[depth]
    stuck = True
    for column in columns:
        attacker = next((queen for queen in queens if in_line(queen, (row, column))), None)
        if attacker:
            yield Step(Action.REJECT, depth, row, column, attacker)
            continue
        stuck = False
        yield Step(Action.PLACE, depth + 1, row, column)
        yield from _backtrack(rows, [*queens, (row, column)])
        yield Step(Action.UNDO, depth, row, column)
    if stuck:
        yield Step(Action.DEAD_END, depth, row)


def _forward_check(domains: Domains, depth: int, *, smallest_first: bool) -> Iterator[Step]:
    """Strike what each queen attacks from every empty row, and turn back once a row is bare."""
    if not domains:
        yield Step(Action.SOLUTION, depth)
        return
    tightest = min(domains, key=lambda row: len(domains[row]))
    if not domains[tightest]:
        yield Step(Action.DEAD_END, depth, tightest)
        return
    row = tightest if smallest_first else min(domains)
    for column in domains[row]:
        yield Step(Action.PLACE, depth + 1, row, column)
        pruned = {
            other: [c for c in columns if not in_line((row, column), (other, c))]
            for other, columns in domains.items()
            if other != row
        }
        yield from _forward_check(pruned, depth + 1, smallest_first=smallest_first)
        yield Step(Action.UNDO, depth, row, column)


def _min_conflicts(domains: Domains, rng: random.Random) -> Iterator[Step]:
    """Put a queen anywhere in each row, and repair. When stuck, clear the board and start again."""
    for _ in range(MAX_STARTS):
        board: dict[int, int] = {}
        for row, columns in domains.items():
            board[row] = rng.choice(columns)
            yield Step(Action.PLACE, len(board), row, board[row], conflicts=_pairs(board))
        yield from _repair(board, domains, rng)
        if not _pairs(board):
            yield Step(Action.SOLUTION, len(board), conflicts=0)
            return
        yield Step(Action.DEAD_END, len(board), conflicts=_pairs(board))
        while board:
            row, column = board.popitem()
            yield Step(Action.UNDO, len(board), row, column, conflicts=_pairs(board))


def _repair(board: dict[int, int], domains: Domains, rng: random.Random) -> Iterator[Step]:
    pairs, idle_moves = _pairs(board), 0
    while idle_moves < _IDLE_MOVES_A_ROW * len(board) and (move := _move(board, domains, rng)):
        row, column = move
        gain = _attackers(board, row, board[row]) - _attackers(board, row, column)
        board[row] = column
        pairs -= gain
        idle_moves = 0 if gain else idle_moves + 1
        yield Step(Action.MOVE, len(board), row, column, conflicts=pairs)


def _move(board: dict[int, int], domains: Domains, rng: random.Random) -> Square | None:
    """The least attacked other square for a random attacked queen, if it is no worse."""
    for row in rng.sample(list(board), len(board)):
        if _attackers(board, row, board[row]):
            costs = {column: _attackers(board, row, column) for column in domains[row]}
            least = min(costs.values())
            if best := [c for c, cost in costs.items() if cost == least and c != board[row]]:
                return row, rng.choice(best)
    return None


def _attackers(board: dict[int, int], row: int, column: int) -> int:
    return sum(in_line(queen, (row, column)) for queen in board.items() if queen[0] != row)


def _pairs(board: dict[int, int]) -> int:
    return sum(_attackers(board, row, column) for row, column in board.items()) // 2
