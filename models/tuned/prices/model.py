"""Least total weight: branch and bound, with a limit on the cost that rises until a board is found.

`bound.py` has the Lagrangian bound and its proof, and `search.py` the search under one limit.
Between limits, large neighbourhood search improves the best board, so that a time limit still gets
a good one.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import gcd, inf, log
from queue import Empty, Queue
from random import Random
from statistics import median
from threading import Lock

import numpy as np

from queenslab.core.puzzle import Square
from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.threads import on_threads
from queenslab.models.tuned.prices.bound import END
from queenslab.models.tuned.prices.search import (
    ALL_SQUARES,
    DEPTH,
    MISSING,
    NODES,
    RISE,
    advance,
    open_root,
)
from queenslab.models.tuned.prices.stacks import Subtree, copy_down_to, new_root

OPTIMIZES = True
_SLICE = 500  # Nodes in a call of the kernel: a few milliseconds.
_COST_BITS = 30  # The weights are scaled up to this size, since multipliers need fractions.
_FORBIDDEN = 1 << 50  # A reduced cost that is past every limit.
_CHEAPEST_SQUARES = 7  # This many of each row show how far apart the weights are.
_FIRST_PSEUDO_COST = 12  # In temperatures.

_COOLING, _COOLING_STEPS = 0.7, 100
_COOLING_EFFORT = 1, 10  # The steps and rounds of `tighten`, at each of those temperatures,
_ROOT_EFFORT = 3, 8  # and at the start of each search.
_MAX_GAP_IN_TEMPERATURES = 200
_MAX_TEMPERATURE = 2.0**31

_GROWTH = 8.0  # Each limit should take this many times the nodes of the last.
_IMPROVING_SHARE = 0.25  # Of the nodes that the proof has taken under one limit.
_NEIGHBOURHOOD_NODES = 800  # At least. They grow with the work on the proof.
_NEIGHBOURHOODS = 6  # A turn's nodes are shared among this many, where that gives each enough.
_FIRST_FREE_ROWS, _MIN_FREE_ROWS = 12, 4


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
    least = {
        row: min(puzzle.weights[row][column] for column in columns)
        for row, columns in puzzle.candidates.items()
    }

    def by_knights_moves(square: Square) -> tuple[int, int]:
        """In this order neighbours seldom share a line, so that the kernels' sums do not stall."""
        row, column = square
        return (column - 2 * row) % puzzle.n, row

    squares = sorted(puzzle.squares(), key=by_knights_moves)
    weights = [puzzle.weights[row][column] - least[row] for row, column in squares]
    unit = gcd(*weights) or 1
    rows, columns = np.array(squares).T
    return Squares(
        puzzle, rows, columns, np.array(weights) // unit, offset=sum(least.values()), unit=unit
    )


def search(squares: Squares, visit: Visit, settings: Settings) -> Effort:
    optimizer = _Optimizer(squares, visit, settings)
    optimizer.prove()
    return {"nodes": optimizer.nodes}


def size(squares: Squares) -> Effort:
    return {"variables": len(squares.weights)}


class _Optimizer:
    """Its costs are in the weights of `Squares`. Those of the kernels are `_scale` times larger."""

    def __init__(self, squares: Squares, visit: Visit, settings: Settings) -> None:
        self._squares, self._visit, self._settings = squares, visit, settings
        self._rows = len(squares.puzzle.rows)
        heaviest = int(squares.weights.max())
        self._scale = 1 << max(0, _COST_BITS - heaviest.bit_length())
        self._spacing = _spacing(squares)
        self._temperature = self._spacing * self._scale / 4
        self._history = np.zeros((len(squares.weights) + 1, 2))
        self._history[ALL_SQUARES, RISE] = _FIRST_PSEUDO_COST * self._temperature
        self._history[ALL_SQUARES, MISSING] = 1
        self._best: Array = None
        """The numbers of the best board's squares."""
        self._limit = heaviest * self._rows
        """Only boards that cost at most this are still of interest."""
        self._lock = Lock()
        self._random = Random(settings.seed)
        self._free_rows = _FIRST_FREE_ROWS
        self._root = new_root(
            squares.rows, squares.columns, squares.weights * self._scale, self._rows
        )
        self.nodes = 0

    def prove(self) -> None:
        """Search under rising limits, until no board can be cheaper than the best."""
        if not self._cool_the_root():
            return
        root_bound = -(-int(self._root.bound[0]) // self._scale)  # Rounded up.
        proved = root_bound
        step = 3 * self._spacing
        work = 2 * _NEIGHBOURHOOD_NODES  # The most nodes that one limit has taken.
        used_before = 0
        while proved <= self._limit:
            self._settings.on_bound(self._squares.offset + self._squares.unit * max(proved, 0))
            if self._best is None and self._explore(self._limit, self._temperature, nodes=work):
                return
            self._improve(_IMPROVING_SHARE * work)
            limit = proved + max(1, round(step)) - 1
            if self._limit - limit < step / 2:
                limit = self._limit
            before = self.nodes
            temperature = self._temperature_for(gap=limit - root_bound)
            self._explore(limit, temperature, threads=self._settings.threads)
            used = self.nodes - before
            proved = limit + 1
            step *= _step_factor(used, used_before)
            work = max(work, used)
            used_before = used

    def _cool_the_root(self) -> bool:
        """Multipliers at one temperature are a good start at the next. False if no board exists."""
        temperature = float(self._scale * self._squares.weights.max() + self._temperature)
        limit = self._limit * self._scale
        for _ in range(_COOLING_STEPS):
            temperature = max(self._temperature, _COOLING * temperature)
            if not open_root(self._root, self._history, limit, temperature, *_COOLING_EFFORT):
                return False
        return True

    def _temperature_for(self, gap: int) -> float:
        """Where weights of very different sizes leave a wide gap, it must rise to match that."""
        needed = self._scale * gap / _MAX_GAP_IN_TEMPERATURES
        return min(max(self._temperature, needed), _MAX_TEMPERATURE)

    def _improve(self, nodes: float) -> None:
        """Free some rows of the best board, about as many as can be searched in the nodes given."""
        rows = list(self._squares.puzzle.rows)
        stop = self.nodes + nodes
        nodes_each = max(_NEIGHBOURHOOD_NODES, nodes / _NEIGHBOURHOODS)
        while self._best is not None and self.nodes < stop and self._free_rows < len(rows):
            allowed = np.isin(self._squares.rows, self._random.sample(rows, self._free_rows))
            allowed[self._best] = True
            if self._explore(self._limit, self._temperature, allowed=allowed, nodes=nodes_each):
                self._free_rows += 1
            else:
                self._free_rows = max(_MIN_FREE_ROWS, self._free_rows - 1)
            self.nodes += 1  # Its root.

    def _explore(
        self,
        limit: int,
        temperature: float,
        *,
        allowed: Array = None,
        nodes: float = inf,
        threads: int = 1,
    ) -> bool:
        """Visit ever cheaper boards within the limit. True if that was finished within `nodes`."""

        def scaled_limit() -> int:
            """It falls as boards are found."""
            return min(limit, self._limit) * self._scale

        root = copy_down_to(self._root, 0)
        if allowed is not None:
            end = root.span[0, END]
            root.reduced_cost[:end][~allowed[root.square[:end]]] = _FORBIDDEN
        if not open_root(root, self._history, scaled_limit(), temperature, *_ROOT_EFFORT):
            return True
        # Not a SimpleQueue: its `get` can miss its time-out for good when threads compete.
        waiting: Queue[Subtree] = Queue()
        waiting.put(Subtree.at(root, 0))
        unfinished = 1
        stop = self.nodes + nodes

        def run_a_slice() -> bool:
            nonlocal unfinished
            try:
                subtree = waiting.get(timeout=0.002)
            except Empty:
                return unfinished > 0
            stack, state = subtree
            state[NODES] = 0
            count = int(min(_SLICE, max(1, stop - self.nodes)))
            is_found = advance(stack, state, self._history, scaled_limit(), temperature, count)
            with self._lock:
                self.nodes += int(state[NODES])
                if is_found:
                    self._keep(stack.placed[: self._rows].copy())
                if state[DEPTH] < 0:
                    unfinished -= 1
                    return unfinished > 0
                if unfinished < threads and (other := subtree.split()):
                    unfinished += 1
                    waiting.put(other)
            waiting.put(subtree)
            return self.nodes < stop

        on_threads(run_a_slice, threads)
        return unfinished == 0

    def _keep(self, board: Array) -> None:
        squares = self._squares
        cost = int(squares.weights[board].sum())
        if cost > self._limit:  # Another thread was quicker.
            return
        self._best = board
        self._limit = cost - 1
        by_row = board[np.argsort(squares.rows[board])]
        self._visit(squares.columns[by_row].tolist())


def _spacing(squares: Squares) -> float:
    """The usual step in weight between a row's cheapest squares, and at least a quarter."""
    steps = []
    for row in squares.puzzle.rows:
        cheapest = np.sort(squares.weights[squares.rows == row])[:_CHEAPEST_SQUARES]
        steps.append(cheapest[-1] / max(1, len(cheapest) - 1))
    return max(0.25, float(median(steps)))


def _step_factor(used: int, used_before: int) -> float:
    """By how much to change the step between limits, from the nodes that the last two took.

    The nodes grow about exponentially with the limit. A small search may change its step more.
    """
    now, before = used + 20, used_before + 20  # A few nodes more or fewer mean nothing.
    growth = log(max(now, 1.01 * before) / before)
    most = 2.0 if used < 1000 else 1.3
    return min(max(log(_GROWTH) / growth, 0.7), most)
