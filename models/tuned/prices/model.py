"""Least total weight: branch and bound, with a limit on the cost that rises until a board is found.

`bound.py` has the bound and its proof, and `search.py` the search under one limit. Between limits,
large neighbourhood search improves the best board, so that a time limit still gets a good one.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import gcd, inf, log
from queue import Empty, Queue
from random import Random
from statistics import median
from threading import Lock

import numpy as np

from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.threads import on_threads
from queenslab.models.tuned.prices.bound import Stack
from queenslab.models.tuned.prices.search import DEPTH, NODES, advance, open_root

OPTIMIZES = True
_SLICE = 500  # Nodes in a call of the kernel: a few milliseconds.
_GROWTH = 8.0  # Each limit should take this many times the nodes of the last.
_IMPROVING_SHARE = 0.25
_NEIGHBOURHOOD_NODES = 800  # At least. They grow with the work on the proof.


@dataclass(frozen=True)
class Squares:
    """The open squares, with weights that start from 0 in each row and have no common factor."""

    puzzle: Reduced
    rows: Array
    columns: Array
    weights: Array
    offset: int
    unit: int
    """A board's true cost is `offset` plus `unit` times its cost in these weights."""


def build(puzzle: Reduced) -> Squares:
    least = {r: min(puzzle.weights[r][c] for c in own) for r, own in puzzle.candidates.items()}
    # In this order neighbours seldom share a line, so that the kernels' sums do not stall.
    squares = sorted(puzzle.squares(), key=lambda x: ((x[1] - 2 * x[0]) % puzzle.n, x[0]))
    weights = [puzzle.weights[row][column] - least[row] for row, column in squares]
    unit = gcd(*weights) or 1
    rows, columns = np.array(squares).T
    return Squares(puzzle, rows, columns, np.array(weights) // unit, sum(least.values()), unit)


def search(squares: Squares, visit: Visit, settings: Settings) -> Effort:
    optimizer = _Optimizer(squares, visit, settings)
    optimizer.prove()
    return {"nodes": optimizer.nodes}


def size(squares: Squares) -> Effort:
    return {"variables": len(squares.weights)}


class _Optimizer:
    def __init__(self, squares: Squares, visit: Visit, settings: Settings) -> None:
        self._squares, self._visit, self._settings = squares, visit, settings
        weights, self._rows = squares.weights, len(squares.puzzle.rows)
        self._scale = 1 << max(0, 30 - int(weights.max()).bit_length())  # Prices need fractions.
        # T is a quarter of the usual step between a row's cheapest squares.
        cheapest = (np.sort(weights[squares.rows == row])[:7] for row in squares.puzzle.rows)
        self._spacing = max(
            0.25, float(median(each[-1] / max(1, len(each) - 1) for each in cheapest))
        )
        self._heat = self._spacing * self._scale / 4
        self._rises = np.zeros((len(weights) + 1, 2))
        self._rises[-1] = 12 * self._heat, 1
        self._best: Array = None
        self._limit = int(weights.max()) * self._rows
        """Only boards that cost at most this are still of interest."""
        self._lock, self._random = Lock(), Random(settings.seed)
        self._free_rows, self.nodes = 12.0, 0
        self._root = self._new_root()

    def prove(self) -> None:
        heat = float(self._scale * self._squares.weights.max() + self._heat)
        for _ in range(100):  # Prices at one temperature are a good start at the next.
            heat = max(self._heat, 0.7 * heat)
            if not open_root(self._root, self._rises, self._limit * self._scale, heat, 1, 10):
                return
        proved = lowest = -(-int(self._root.bound[0]) // self._scale)
        step, work, earlier = 3 * self._spacing, 2 * _NEIGHBOURHOOD_NODES, 0
        while proved <= self._limit:
            self._settings.on_bound(self._squares.offset + self._squares.unit * max(proved, 0))
            if self._best is None and self._explore(self._limit, self._heat, nodes=work):
                return
            self._improve(_IMPROVING_SHARE * work)
            limit = proved + max(1, round(step)) - 1
            limit = self._limit if self._limit - limit < step / 2 else limit
            # Where weights of very different sizes leave a wide gap, T must rise to match it.
            heat = min(max(self._heat, self._scale * (limit - lowest) / 200), 2.0**31)
            before = self.nodes
            self._explore(limit, heat, threads=self._settings.threads)
            used, proved = self.nodes - before, limit + 1
            growth = log(max(used + 20, 1.01 * (earlier + 20)) / (earlier + 20))
            step *= min(max(log(_GROWTH) / growth, 0.7), 2.0 if used < 1000 else 1.3)
            work, earlier = max(work, used), used

    def _improve(self, nodes: float) -> None:
        """Free some rows of the best board, about as many as can be searched in the nodes given."""
        rows, until = list(self._squares.puzzle.rows), self.nodes + nodes
        each = max(_NEIGHBOURHOOD_NODES, nodes / 6)
        while self._best is not None and self.nodes < until and self._free_rows < len(rows):
            free = self._random.sample(rows, int(self._free_rows))
            allowed = np.isin(self._squares.rows, free)
            allowed[self._best] = True
            is_done = self._explore(self._limit, self._heat, allowed, each)
            self._free_rows = max(4.0, self._free_rows + (1 if is_done else -1))
            self.nodes += 1

    def _explore(
        self, limit: int, heat: float, allowed: Array = None, nodes: float = inf, threads: int = 1
    ) -> bool:
        """Visit ever cheaper boards within the limit. True if that was finished within `nodes`."""
        stack = _copy(self._root, 0)
        if allowed is not None:
            end = stack.span[0, 1]
            stack.rest[:end][~allowed[stack.square[:end]]] = 1 << 50
        if not open_root(stack, self._rises, min(limit, self._limit) * self._scale, heat, 3, 8):
            return True
        # Not a SimpleQueue: its `get` can miss its time-out for good when threads compete.
        waiting: Queue[tuple[Stack, Array]] = Queue()
        waiting.put((stack, np.zeros(2, np.int64)))
        unfinished, stop = 1, self.nodes + nodes

        def run_a_slice() -> bool:
            nonlocal unfinished
            try:
                stack, state = waiting.get(timeout=0.002)
            except Empty:
                return unfinished > 0
            within, state[NODES] = min(limit, self._limit) * self._scale, 0
            count = int(min(_SLICE, max(1, stop - self.nodes)))
            is_found = advance(stack, state, self._rises, within, heat, count)
            with self._lock:
                self.nodes += int(state[NODES])
                if is_found:
                    self._keep(stack.placed[: self._rows].copy())
                if state[DEPTH] < 0:
                    unfinished -= 1
                    return unfinished > 0
                if unfinished < threads and (other := _split(stack, int(state[DEPTH]))):
                    unfinished += 1
                    waiting.put(other)
            waiting.put((stack, state))
            return self.nodes < stop

        on_threads(run_a_slice, threads)
        return not unfinished

    def _keep(self, board: Array) -> None:
        squares = self._squares
        if (cost := int(squares.weights[board].sum())) <= self._limit:  # Or a thread was quicker.
            self._best, self._limit = board, cost - 1
            self._visit(squares.columns[board[np.argsort(squares.rows[board])]].tolist())

    def _new_root(self) -> Stack:
        squares, k, count = self._squares, self._rows, len(self._squares.weights)
        rows, columns = squares.rows, squares.columns
        kinds = (rows, columns, rows + columns, rows - columns)
        numbers = [np.unique(each, return_inverse=True)[1] for each in kinds]
        first = np.cumsum([0, *(each.max() + 1 for each in numbers)])
        room = sum(min(count, left * left) for left in range(k + 1)) + 2 * count
        root = Stack(
            square=np.zeros(room, np.int32),
            line=np.zeros((4, room), np.uint16),
            rest=np.zeros(room, np.int64),
            span=np.zeros((k + 1, 2), np.int64),
            first_line=np.zeros((k + 1, 5), np.int64),
            slack=np.zeros((k + 1, first[4] + 1), np.int64),
            bound=np.zeros(k + 1, np.int64),
            branches=np.zeros((k + 1, k), np.int64),
            branch_shares=np.zeros((k + 1, k)),
            waiting=np.zeros(k + 1, np.int64),
            placed=np.zeros(k + 1, np.int64),
            share=np.zeros(count + 1),
            price=np.zeros(first[4], np.int64),
            real=np.zeros((4, first[4])),
        )
        root.square[:count], root.rest[:count] = range(count), squares.weights * self._scale
        root.line[:, :count] = numbers + first[:4, None]
        root.span[0], root.first_line[0] = (0, count), first
        return root


def _copy(stack: Stack, depth: int) -> Stack:
    """Of the nodes down to this depth."""
    end = stack.span[depth, 1]
    squares = [np.empty_like(each) for each in stack[:3]]
    for new, old in zip(squares, stack, strict=False):
        new[..., :end] = old[..., :end]
    return Stack(*squares, *(each.copy() for each in stack[3:]))


def _split(stack: Stack, depth: int) -> tuple[Stack, Array] | None:
    """Give away the untried branches of the highest node that has any."""
    for top in np.flatnonzero(stack.waiting[:depth])[:1]:
        other = _copy(stack, int(top))
        stack.waiting[top] = 0
        return other, np.array([top, 0])
    return None
