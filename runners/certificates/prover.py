"""Grows the trees of a certificate. This runs in a child process."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from queenslab.core.puzzle import Puzzle, Solution, Square
from queenslab.core.rules import Line
from queenslab.errors import WrongAnswerError
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.threads import on_threads
from queenslab.models.tuned.lookahead.bound import Position
from queenslab.models.tuned.lookahead.diagonal_sets import pairs_of_sets
from queenslab.models.tuned.lookahead.line_tables import lay_out
from queenslab.models.tuned.lookahead.relaxation import relax
from queenslab.runners.isolation.events import Emit, Progress

Tree = list[Any]
"""Steps in preorder, as docs/certificates.md describes them."""

# Plain branching is taken if it is shorter than weights, or quicker than a few linear programs.
_SHORT_TREE, _QUICK_TREE = 40, 1_000
_MOST_PAIRS = 1_000  # Of a set of sums and a set of differences, in one split.
_WIDEST_SETS = 10_000  # Their weights grow as the square of this.
_MAX_NUMBERS = 8_000_000  # In all steps together, which keeps the file within its limit.


def grow_trees(
    puzzle: Puzzle, solution: Solution | None, seconds: float, threads: int, emit: Emit
) -> list[Tree]:
    """A tree for each case. Past the time, what is left is marked as open."""
    cases = list(_cases(puzzle, solution))
    allowance = _Allowance(time.monotonic() + seconds)
    trees: dict[int, Tree] = {}
    waiting = list(enumerate(cases))  # The last are the smallest, so they go first.

    def prove_next() -> bool:
        try:
            number, queens = waiting.pop()
        except IndexError:
            return False
        prover = _Prover(Reduced(puzzle.adding(queens)), allowance)
        trees[number] = prover.tree(prover.root)
        emit(Progress("cases proved", len(trees), len(cases)))
        return True

    on_threads(prove_next, threads)
    return [trees[number] for number in range(len(cases))]


def _cases(puzzle: Puzzle, solution: Solution | None) -> Iterator[list[Square]]:
    """The sets of further queens that must be shown to have no completion.

    For a first solution, each follows it up to some row, and there has a smaller column.
    """
    if solution is None:
        yield []
        return
    queens: list[Square] = []
    for row in Reduced(puzzle).rows:
        left = Reduced(puzzle.adding(queens))
        smaller = (c for c in left.columns if c < solution[row] and left.is_open(row, c))
        yield from ([*queens, (row, column)] for column in smaller)
        queens.append((row, solution[row]))


class _Allowance:
    """The time that is left, and how many more numbers the file may have."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline
        self.numbers = _MAX_NUMBERS

    def is_spent(self) -> bool:
        return self.numbers < 0 or time.monotonic() > self._deadline


class _Node(NamedTuple):
    open: int
    """A bit for each square."""
    needed: list[Line]
    """The lines that must still get a queen."""
    queens: tuple[Square, ...] = ()


class _Prover:
    def __init__(self, puzzle: Reduced, allowance: _Allowance) -> None:
        self._puzzle, self._allowance = puzzle.puzzle, allowance
        self._squares = list(puzzle.squares())
        self._squares_on = puzzle.rules.masks(self._squares)
        self._lines_through = cache(puzzle.rules.lines_through)
        self.root = _Node((1 << len(self._squares)) - 1, puzzle.needed_lines())

    def tree(self, node: _Node) -> Tree:
        if self._allowance.is_spent():
            return [["open"]]
        steps, branches = self._next_steps(node)
        # Only the first step can have weights. Any other is a kind of line and its number.
        self._allowance.numbers -= 2 * len(steps) + sum(map(np.size, steps[0][1:]))
        return [*steps, *chain.from_iterable(map(self.tree, branches))]

    def _next_steps(self, node: _Node) -> tuple[Tree, Iterable[_Node]]:
        """The first of these ways that works, and the branches that it leaves to be proved."""
        if plain := self._by_branching(node, _SHORT_TREE):
            return plain, ()
        squares = self._listed(node.open)
        rows = [number for kind, number in node.needed if kind == "row"]
        columns = [number for kind, number in node.needed if kind == "column"]
        position = Position(rows, columns, np.array(squares))
        weights, shares = relax(position)
        if weights is not None:
            return [_weights_step(position, _shortened(position, weights))], ()
        if plain := self._by_branching(node, _QUICK_TREE):
            return plain, ()
        if split := self._by_sets(node, position):
            return split
        line = self._easiest_line(node, squares, shares)
        return [list(line)], (self._after(node, square) for square in self._open_on(line, node))

    def _easiest_line(self, node: _Node, squares: list[Square], shares: Array | None) -> Line:
        """The line to branch on, by its squares' shares of a queen in the linear relaxation.

        A square without a share tends to fall to one set of weights, and the others do not.
        """
        if shares is None:
            shares = np.ones(len(squares))
        work = Counter[Line]()
        for square, share in zip(squares, shares, strict=True):
            work.update(dict.fromkeys(self._lines_through(square), 0.3 + share**0.5))
        return min(node.needed, key=work.__getitem__)

    def _by_branching(self, root: _Node, most_steps: int) -> Tree | None:
        """A whole tree that always branches on the line with the fewest squares, if it is short."""
        steps: Tree = []
        waiting: list[tuple[_Node, Square | None]] = [(root, None)]
        while waiting and len(steps) + len(waiting) <= most_steps:
            node, square = waiting.pop()
            if square is not None:
                node = self._after(node, square)
            if not node.needed:
                raise WrongAnswerError("the search missed a solution, so its claim is false")
            counts = [(node.open & self._squares_on[line]).bit_count() for line in node.needed]
            line = node.needed[counts.index(min(counts))]
            steps.append(list(line))
            waiting += [(node, each) for each in reversed(self._open_on(line, node))]
        return None if waiting else steps

    def _by_sets(self, node: _Node, position: Position) -> tuple[Tree, Iterable[_Node]] | None:
        """A split by exactly which diagonals the queens take, if there are few ways."""
        if len(node.needed) > 2 * position.queens or not position.fits_the_table:
            return None
        if max(np.ptp(each.numbers) for each in position.directions) > _WIDEST_SETS:
            return None
        pairs = pairs_of_sets(lay_out(Reduced(self._puzzle.adding(node.queens))), _MOST_PAIRS)
        if pairs is None:
            return None
        (sum_lines, sums, _), (difference_lines, differences, _) = position.directions
        # These give a row's squares equal weights, so that only sets with the right total of
        # squares, and as many odd sums as odd differences, are left.
        weights = np.zeros(position.lines, dtype=np.int64)
        unit = 2 * position.queens
        row, column = position.rows[0], position.columns[0]
        weights[_column_lines(position)] = -2 * unit * (np.array(position.columns) - column) ** 2
        weights[sum_lines] = unit * (sums - row - column) ** 2 + sums % 2
        weights[difference_lines] = unit * (differences - row + column) ** 2 - differences % 2
        sets = sorted(
            (sums[one].tolist(), differences[other[::-1]].tolist()) for one, other in pairs
        )
        return [_weights_step(position, weights)], (self._using(node, *pair) for pair in sets)

    def _open_on(self, line: Line, node: _Node) -> list[Square]:
        return self._listed(node.open & self._squares_on[line])

    def _listed(self, squares: int) -> list[Square]:
        listed = []
        while squares:
            lowest_bit = squares & -squares
            listed.append(self._squares[lowest_bit.bit_length() - 1])
            squares ^= lowest_bit
        return listed

    def _after(self, node: _Node, square: Square) -> _Node:
        left, needed = node.open, node.needed.copy()
        for line in self._lines_through(square):
            left &= ~self._squares_on[line]
            if line in needed:
                needed.remove(line)
        return _Node(left, needed, (*node.queens, square))

    def _using(self, node: _Node, sums: list[int], differences: list[int]) -> _Node:
        """The node in which the queens take exactly these diagonals."""
        sum_lines = [("sum", each) for each in sums]
        difference_lines = [("difference", each) for each in differences]
        on_sums = sum(self._squares_on[line] for line in sum_lines)  # Their bits do not overlap.
        on_differences = sum(self._squares_on[line] for line in difference_lines)
        needed = [*node.needed, *sum_lines, *difference_lines]
        return _Node(node.open & on_sums & on_differences, needed, node.queens)


def _shortened(position: Position, weights: Array) -> Array:
    """The weights, rounded to the fewest digits at which they are still a proof."""
    largest = max(1, int(abs(weights).max()))
    coarse = (np.rint(weights * (10**digits / largest)).astype(np.int64) for digits in range(1, 6))
    return next((each for each in coarse if position.weigh(each)[0]), weights)


def _weights_step(position: Position, weights: Array) -> list[Any]:
    parts = [_column_lines(position), *(direction.lines for direction in position.directions)]
    return ["weights", *(weights[part].tolist() for part in parts)]


def _column_lines(position: Position) -> slice:
    """Among a position's lines, the columns follow the rows."""
    return slice(position.queens, 2 * position.queens)
