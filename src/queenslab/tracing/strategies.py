"""Searches that tell each step as they take it."""

import random
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from enum import StrEnum

from queenslab.core.puzzle import Square
from queenslab.core.rules import in_line
from queenslab.tracing.steps import Action, Step

Domains = dict[int, list[int]]
"""The columns still open in each empty row, from the top row down."""

MAX_STARTS = 100
_IDLE_MOVES_A_ROW = 3


class Strategy(StrEnum):
    PLAIN = "plain"
    FORWARD = "forward"
    SMALLEST = "smallest"
    MINCONFLICTS = "minconflicts"
    ARC = "arc"


class ValueOrder(StrEnum):
    LEFT = "left"
    MIDDLE = "middle"
    LEAST = "least"


TITLES: dict[Strategy | ValueOrder, str] = {
    Strategy.PLAIN: "Plain backtracking",
    Strategy.FORWARD: "Forward checking",
    Strategy.SMALLEST: "Smallest domain first",
    Strategy.MINCONFLICTS: "Min-conflicts repair",
    Strategy.ARC: "Arc consistency",
    ValueOrder.LEFT: "left to right",
    ValueOrder.MIDDLE: "middle first",
    ValueOrder.LEAST: "least constraining first",
}


def search(
    strategy: Strategy, values: ValueOrder, domains: Domains, n: int, seed: int
) -> Iterator[Step]:
    if strategy is Strategy.MINCONFLICTS:
        return _min_conflicts(domains, random.Random(seed))
    tree = _TreeSearch(strategy, values, n)
    return tree.backtrack(domains, []) if strategy is Strategy.PLAIN else tree.propagate(domains, 0)


@dataclass(frozen=True)
class _TreeSearch:
    strategy: Strategy
    values: ValueOrder
    n: int

    def backtrack(self, domains: Domains, queens: list[Square]) -> Iterator[Step]:
        """Try each square of the next row against the queens above it."""
        depth = len(queens)
        if not domains:
            yield Step(Action.SOLUTION, depth)
            return
        row, stuck = min(domains), True
        below = {other: columns for other, columns in domains.items() if other != row}
        for column in self._ordered(row, domains):
            attacker = next((queen for queen in queens if in_line(queen, (row, column))), None)
            if attacker:
                yield Step(Action.REJECT, depth, row, column, attacker)
                continue
            stuck = False
            yield Step(Action.PLACE, depth + 1, row, column)
            yield from self.backtrack(below, [*queens, (row, column)])
            yield Step(Action.UNDO, depth, row, column)
        if stuck:
            yield Step(Action.DEAD_END, depth, row)

    def propagate(self, domains: Domains, depth: int) -> Iterator[Step]:
        """Strike what each queen attacks from every empty row, and turn back once a row is bare."""
        if not domains:
            yield Step(Action.SOLUTION, depth)
            return
        if self.strategy is Strategy.ARC and all(domains.values()):
            domains = yield from _make_arc_consistent(domains, depth)
        tightest = min(domains, key=lambda row: len(domains[row]))
        if not domains[tightest]:
            yield Step(Action.DEAD_END, depth, tightest)
            return
        row = tightest if self.strategy is Strategy.SMALLEST else min(domains)
        for column in self._ordered(row, domains):
            yield Step(Action.PLACE, depth + 1, row, column)
            pruned = {other: columns.copy() for other, columns in domains.items() if other != row}
            for other, attacked in _attacked((row, column), domains):
                pruned[other].remove(attacked)
                if self.strategy is Strategy.ARC:
                    yield Step(Action.REMOVE, depth + 1, other, attacked, (row, column))
            yield from self.propagate(pruned, depth + 1)
            yield Step(Action.UNDO, depth, row, column)

    def _ordered(self, row: int, domains: Domains) -> list[int]:
        """The row's squares in the order to try them. Ties go to the left."""
        if self.values is ValueOrder.MIDDLE:
            return sorted(domains[row], key=lambda column: abs(2 * column - (self.n - 1)))
        if self.values is ValueOrder.LEAST:
            return sorted(domains[row], key=lambda column: len(_attacked((row, column), domains)))
        return domains[row]


def _attacked(queen: Square, domains: Domains) -> list[Square]:
    """The squares of the other rows' domains that this queen attacks."""
    row, column = queen
    return [
        (other, each)
        for other, columns in domains.items()
        if other != row
        for each in (column - abs(row - other), column, column + abs(row - other))
        if each in columns
    ]


def _make_arc_consistent(domains: Domains, depth: int) -> Generator[Step, None, Domains]:
    """AC-3 (Mackworth, 1977): remove each square that has no support in some other row."""
    domains = {row: columns.copy() for row, columns in domains.items()}
    changed = list(domains)
    while changed:
        cause = changed.pop(0)
        if len(domains[cause]) > 3:  # No queen attacks four squares of another row.
            continue
        attacks = [set(_attacked((cause, column), domains)) for column in domains[cause]]
        for row, column in sorted(set.intersection(*attacks)):
            domains[row].remove(column)
            yield Step(Action.REMOVE, depth, row, column, cause=cause)
            if not domains[row]:
                return domains
            if row not in changed:
                changed.append(row)
    return domains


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
