"""What the textbook's local searches work on: a board with a queen in each row, attacks and all.

It keeps its conflicts up to date, counts each step, and tells an observer. The searches
themselves are in textbook/.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NoReturn

from queenslab import Effort, GaveUp, Reduced, Settings, Square, Visit
from queenslab._util.text import counted
from queenslab.models.backends.lines import Lines
from queenslab.models.steps import Action, Step


class LocalSearch:
    """A puzzle, and the function that searches it: `algorithm(board, *options)`.

    That returns once the board is a solution, and otherwise calls `board.give_up`.
    """

    def __init__(self, puzzle: Reduced, algorithm: Callable[..., None], *options: object) -> None:
        self.puzzle = puzzle
        self.lines = Lines(puzzle)
        self.algorithm, self.options = algorithm, options


class Board:
    """A conflict is a pair of queens that attack each other, or a group that lacks its queen."""

    def __init__(self, model: LocalSearch, settings: Settings) -> None:
        self.domains = model.puzzle.candidates
        """Each empty row's open columns. No search leaves them, so givens and blocks are kept."""
        self.rows = list(self.domains)
        self.queen: dict[int, int] = {}
        """Each row's column."""
        self.random = Random(settings.seed)
        self._through = model.lines.through
        self._groups = list(model.lines.groups.values())
        self._squares = list(self._through)
        self.conflicts = len(self._groups)
        # The queens on each line, as a bit for each one's row. Two queens may share several lines,
        # so counts for the lines would not add up to the pairs.
        self._rows_on = [0] * len(model.lines.squares)
        self._groups_across = {
            row: [group for group in self._groups if any(row == each for each, _ in group)]
            for row in self.rows
        }
        self._observer = settings.on_step
        self._steps = self._starts = self._generations = self._evaluations = 0

    @property
    def effort(self) -> Effort:
        """Neither the first start nor the first generation counts."""
        if self._generations:
            return {"generations": self._generations - 1, "evaluations": self._evaluations}
        restarts = self._starts - 1
        return {"steps": self._steps, "restarts": restarts, "evaluations": self._evaluations}

    def moves(self) -> list[Square]:
        """Each square to which a queen could move along her row."""
        return [(row, c) for row in self.rows for c in self.domains[row] if c != self.queen[row]]

    def shuffled_moves(self) -> Iterator[Square]:
        """Each of `moves` once. They are drawn one at a time, as the first few are often enough."""
        squares = self._squares
        for drawn in range(len(squares)):
            other = self.random.randrange(drawn, len(squares))
            squares[drawn], squares[other] = squares[other], squares[drawn]
            row, column = squares[drawn]
            if column != self.queen[row]:
                yield row, column

    def random_moves(self) -> Iterator[Square]:
        """One of `moves` after another, without end. None at all if no queen can move."""
        while len(self._squares) > len(self.rows):
            row, column = self.random.choice(self._squares)
            if column != self.queen[row]:
                yield row, column

    def conflicts_at(self, square: Square) -> int:
        """The conflicts in which its row's queen would have a part, if she stood there."""
        self._evaluations += 1
        return self._conflicts_at(square)

    def change(self, move: Square) -> int:
        """How many more conflicts there would be after this move."""
        row, _ = move
        return self.conflicts_at(move) - self._conflicts_at((row, self.queen[row]))

    def conflicts_of(self, columns: Sequence[int]) -> int:
        """The conflicts of another board, which has a column for each of `rows`."""
        self._evaluations += 1
        queens = list(zip(self.rows, columns, strict=True))
        rows_on: dict[int, int] = defaultdict(int)
        pairs = 0
        for row, column in queens:
            attackers = 0
            for line in self._through[row, column]:
                attackers |= rows_on[line]
                rows_on[line] |= 1 << row
            pairs += attackers.bit_count()
        return pairs + len([group for group in self._groups if group.isdisjoint(queens)])

    def random_columns(self) -> list[int]:
        return [self.random.choice(self.domains[row]) for row in self.rows]

    def start(self) -> None:
        """Begin afresh, with a queen anywhere in each row."""
        self.clear()
        self._starts += 1
        for queen in zip(self.rows, self.random_columns(), strict=True):
            self._put(queen)
            self._tell(Action.PLACE, *queen)

    def clear(self) -> None:
        for row in sorted(self.queen, reverse=True):
            self._tell(Action.UNDO, *self._lift(row))

    def move(self, square: Square) -> None:
        self._steps += 1
        self._lift(square[0])
        self._put(square)
        self._tell(Action.MOVE, *square)

    def reject(self, move: Square) -> None:
        """A step in which the search stays where it is."""
        self._steps += 1
        self._tell(Action.REJECT, *move)

    def generation(self, fittest: Sequence[int]) -> None:
        """Count a generation, and set up its fittest board."""
        self._generations += 1
        for row in list(self.queen):
            self._lift(row)
        for queen in zip(self.rows, fittest, strict=True):
            self._put(queen)
        if self._observer:
            queens = tuple(self.queen.items())
            step = Step(Action.GENERATION, len(queens), conflicts=self.conflicts, queens=queens)
            self._observer(step)

    def dead_end(self) -> None:
        self._tell(Action.DEAD_END)

    def solution(self) -> list[int]:
        self._tell(Action.SOLUTION)
        return [self.queen[row] for row in self.rows]

    def give_up(self, tries: int, noun: str) -> NoReturn:
        raise GaveUp(f"gave up after {counted(tries, noun)}", self.effort)

    def _conflicts_at(self, square: Square) -> int:
        row, _ = square
        conflicts = self._attackers(square)
        for group in self._groups_across[row]:
            others = (queen for queen in self.queen.items() if queen[0] != row)
            if square not in group and group.isdisjoint(others):
                conflicts += 1
        return conflicts

    def _attackers(self, square: Square) -> int:
        """How many queens of other rows share a line with it."""
        rows = 0
        for line in self._through[square]:
            rows |= self._rows_on[line]
        return (rows & ~(1 << square[0])).bit_count()

    def _groups_filled_by(self, square: Square) -> int:
        """How many groups would get their first queen on this square, whose row is empty."""
        through = [group for group in self._groups_across[square[0]] if square in group]
        return len([group for group in through if group.isdisjoint(self.queen.items())])

    def _put(self, queen: Square) -> None:
        row, column = queen
        self.conflicts += self._attackers(queen) - self._groups_filled_by(queen)
        self.queen[row] = column
        for line in self._through[queen]:
            self._rows_on[line] |= 1 << row

    def _lift(self, row: int) -> Square:
        queen = row, self.queen.pop(row)
        for line in self._through[queen]:
            self._rows_on[line] &= ~(1 << row)
        self.conflicts -= self._attackers(queen) - self._groups_filled_by(queen)
        return queen

    def _tell(self, action: Action, row: int | None = None, column: int | None = None) -> None:
        if self._observer:
            self._observer(Step(action, len(self.queen), row, column, conflicts=self.conflicts))


def search(model: LocalSearch, visit: Visit, settings: Settings) -> Effort:
    board = Board(model, settings)
    model.algorithm(board, *model.options)
    if visit(board.solution()):  # Returning now would claim that there is no other.
        raise GaveUp("a local search finds one solution, and not all", board.effort)
    return board.effort


def size(model: LocalSearch) -> Effort:
    return {"variables": len(model.puzzle.rows)}
