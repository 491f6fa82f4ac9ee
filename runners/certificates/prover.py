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
_MOST_PAIRS = 1_000
_WIDEST_SETS = 10_000  # Their weights grow as the square of this.
_MAX_NUMBERS = 8_000_000  # In all steps together, which keeps the file within its limit.


def grow_trees(
    puzzle: Puzzle, solution: Solution | None, seconds: float, threads: int, emit: Emit
) -> list[Tree]:
    """A tree for each case. Past the time, what is left is marked as open."""
    cases = list(_cases(puzzle, solution))
    allowance, trees = _Allowance(time.monotonic() + seconds), {}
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
    def __init__(self, deadline: float) -> None:
        self._deadline, self.numbers = deadline, _MAX_NUMBERS

    def is_spent(self) -> bool:
        return self.numbers < 0 or time.monotonic() > self._deadline


class _Node(NamedTuple):
    open: int
    """A bit for each square."""
    needed: list[Line]
    queens: tuple[Square, ...] = ()


class _Prover:
    def __init__(self, puzzle: Reduced, allowance: _Allowance) -> None:
        self._puzzle, self._allowance = puzzle.puzzle, allowance
        self._squares = list(puzzle.squares())
        self._on = puzzle.rules.masks(self._squares)
        self._lines_through = cache(puzzle.rules.lines_through)
        self.root = _Node((1 << len(self._squares)) - 1, puzzle.needed_lines())

    def tree(self, node: _Node) -> Tree:
        if self._allowance.is_spent():
            return [["open"]]
        steps, branches = self._next_steps(node)
        self._allowance.numbers -= 2 * len(steps) + sum(map(np.size, steps[0][1:]))
        return [*steps, *chain.from_iterable(map(self.tree, branches))]

    def _next_steps(self, node: _Node) -> tuple[Tree, Iterable[_Node]]:
        if plain := self._by_branching(node, _SHORT_TREE):
            return plain, ()
        squares = self._listed(node.open)
        rows, columns = ([n for kind, n in node.needed if kind == k] for k in ("row", "column"))
        position = Position(rows, columns, np.array(squares))
        weights, shares = relax(position)
        if weights is not None:
            return [_weights_step(position, _shortened(position, weights))], ()
        if plain := self._by_branching(node, _QUICK_TREE):
            return plain, ()
        if split := self._by_sets(node, position):
            return split
        # A square without a share tends to fall to one set of weights, and the others do not.
        work = Counter[Line]()
        shares = np.ones(len(squares)) if shares is None else shares
        for square, share in zip(squares, shares, strict=True):
            work.update(dict.fromkeys(self._lines_through(square), 0.3 + share**0.5))
        line = min(node.needed, key=work.__getitem__)
        return [list(line)], (
            self._after(node, x) for x in self._listed(node.open & self._on[line])
        )

    def _by_branching(self, root: _Node, most_steps: int) -> Tree | None:
        steps: Tree = []
        waiting: list[tuple[_Node, Square | None]] = [(root, None)]
        while waiting and len(steps) + len(waiting) <= most_steps:
            node, square = waiting.pop()
            node = self._after(node, square) if square else node
            if not node.needed:
                raise WrongAnswerError("the search missed a solution, so its claim is false")
            counts = [(node.open & self._on[line]).bit_count() for line in node.needed]
            line = node.needed[counts.index(min(counts))]
            steps.append(list(line))
            waiting += [(node, x) for x in reversed(self._listed(node.open & self._on[line]))]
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
        weights, unit = np.zeros(position.lines, dtype=np.int64), 2 * position.queens
        row, column = position.rows[0], position.columns[0]
        weights[position.queens : unit] = -2 * unit * (np.array(position.columns) - column) ** 2
        weights[sum_lines] = unit * (sums - row - column) ** 2 + sums % 2
        weights[difference_lines] = unit * (differences - row + column) ** 2 - differences % 2
        sets = sorted(
            (sums[one].tolist(), differences[other[::-1]].tolist()) for one, other in pairs
        )
        return [_weights_step(position, weights)], (self._using(node, *pair) for pair in sets)

    def _listed(self, squares: int) -> list[Square]:
        listed = []
        while squares:
            listed.append(self._squares[(squares & -squares).bit_length() - 1])
            squares &= squares - 1
        return listed

    def _after(self, node: _Node, square: Square) -> _Node:
        left, needed = node.open, node.needed.copy()
        for line in self._lines_through(square):
            left &= ~self._on[line]
            if line in needed:
                needed.remove(line)
        return _Node(left, needed, (*node.queens, square))

    def _using(self, node: _Node, sums: list[int], differences: list[int]) -> _Node:
        one, other = [("sum", s) for s in sums], [("difference", d) for d in differences]
        left = node.open & sum(self._on[x] for x in one) & sum(self._on[x] for x in other)
        return _Node(left, [*node.needed, *one, *other], node.queens)


def _shortened(position: Position, weights: Array) -> Array:
    largest = max(1, int(abs(weights).max()))
    coarse = (np.rint(weights * (10**digits / largest)).astype(np.int64) for digits in range(1, 6))
    return next((each for each in coarse if position.weigh(each)[0]), weights)


def _weights_step(position: Position, weights: Array) -> list[Any]:
    k = position.queens
    parts = [slice(k, 2 * k), *(direction.lines for direction in position.directions)]
    return ["weights", *(weights[part].tolist() for part in parts)]
