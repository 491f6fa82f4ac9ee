"""Exact completion that knows the problem: the tightest line first, and a budget on diagonals.

The search itself is in `kernels/line_search.py`. This file runs it in short slices, so that
Ctrl-C is seen and idle threads can be given work.
"""

from __future__ import annotations

from dataclasses import dataclass
from threading import Condition

import numpy as np

from queenslab.models.contract import Effort, Settings, Units, Visit
from queenslab.models.kernels.compiling import Array
from queenslab.models.kernels.line_search import advance
from queenslab.models.kernels.line_state import END, NEXT, Stack
from queenslab.models.line_tables import Tables, lay_out, new_stack
from queenslab.models.reduced import Reduced
from queenslab.models.splitting import combination, combinations, leading_rows
from queenslab.models.threads import on_threads

_SLICE_NODES = 50_000


@dataclass
class _Branch:
    """A part of the search tree, which one thread works on at a time."""

    stack: Stack
    depth: int = 0
    is_new: bool = True
    nodes: int = 0

    def advance(self, tables: Tables, found: Array) -> int:
        until = self.nodes + _SLICE_NODES
        self.depth, solutions, self.nodes = advance(
            tables.lines, self.stack, self.depth, self.is_new, self.nodes, until, found
        )
        self.is_new = False
        return solutions

    def split(self) -> _Branch | None:
        """Give away the untried choices nearest the root."""
        frames = self.stack.frames
        for depth in range(self.depth):
            if frames[depth, NEXT] < frames[depth, END]:
                copy = Stack(*(array.copy() for array in self.stack))
                frames[depth, END] = frames[depth, NEXT]
                return _Branch(copy, depth, is_new=False, nodes=self.nodes)
        return None


class _Team:
    """Threads that share one search. `visit` is called by one of them at a time."""

    def __init__(self, tables: Tables, visit: Visit, settings: Settings) -> None:
        self._tables, self._visit, self._settings = tables, visit, settings
        self._waiting = [_Branch(new_stack(tables))]
        self._unfinished = 1
        self._stopped = False
        self._turn = Condition()
        self.nodes = 0

    def work_one_slice(self, threads: int) -> bool:
        with self._turn:
            # The time-out lets `on_threads` end the wait if another thread has failed.
            self._turn.wait_for(lambda: self._waiting or self._is_over(), timeout=0.1)
            if self._is_over() or not self._waiting:
                return not self._is_over()
            branch = self._waiting.pop()
        tables, before = self._tables, branch.nodes
        found = np.empty(
            (256 if self._settings.wants_all else 1, len(tables.puzzle.rows)), np.int64
        )
        solutions = branch.advance(tables, found)
        boards = tables.columns[np.sort(found[:solutions])].tolist()
        with self._turn:
            self.nodes += branch.nodes - before
            self._stopped = self._stopped or not all(map(self._visit, boards))
            if branch.depth < 0:
                self._unfinished -= 1
            else:
                if self._unfinished < threads and (other := branch.split()):
                    self._waiting.append(other)
                    self._unfinished += 1
                self._waiting.append(branch)
            self._turn.notify_all()
            if not self._is_over():
                self._settings.pulse()
            return not self._is_over()

    def _is_over(self) -> bool:
        return self._stopped or self._unfinished == 0


def build(puzzle: Reduced) -> Tables:
    return lay_out(puzzle)


def search(tables: Tables, visit: Visit, settings: Settings) -> Effort:
    team = _Team(tables, visit, settings)
    if team.work_one_slice(threads=1):  # Most puzzles end here, before any thread is started.
        on_threads(lambda: team.work_one_slice(settings.threads), settings.threads)
    return {"nodes": team.nodes}


def units(tables: Tables, settings: Settings) -> Units:
    puzzle = tables.puzzle
    rows = leading_rows(puzzle, 3 ** min(max(len(puzzle.rows) - 11, 0), 5))
    no_boards = np.empty((1 << 40, 0), dtype=np.int64)
    effort: list[int] = []

    def count(unit: int) -> int:
        allowed = np.ones(len(tables.rows), dtype=np.bool_)
        for row, column in combination(puzzle, rows, unit):
            allowed &= (tables.rows != row) | (tables.columns == column)
        branch, solutions = _Branch(new_stack(tables, allowed)), 0
        while branch.depth >= 0:
            solutions += branch.advance(tables, no_boards)
        effort.append(branch.nodes)
        return solutions

    return Units("lookahead-1", combinations(puzzle, rows), count, lambda: {"nodes": sum(effort)})


def size(tables: Tables) -> Effort:
    return {"variables": len(tables.rows)}
