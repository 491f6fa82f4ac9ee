"""Runs the `lookahead` search in slices: calls of the kernel that stop after `_SLICE_NODES` nodes.

Between slices Python sees Ctrl-C, threads hand work to each other, and `bound.py` is tried.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from math import inf
from threading import Condition

import numpy as np

from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.threads import on_threads
from queenslab.models.tuned.lookahead.line_search import advance
from queenslab.models.tuned.lookahead.line_state import END, NEXT, NODES_BEFORE, ROOMY, Stack
from queenslab.models.tuned.lookahead.line_tables import Tables, new_stack, position_at
from queenslab.models.tuned.lookahead.relaxation import relax

_SLICE_NODES = 50_000
_ROOMY_PATIENCE = 256  # Wait this many times longer if the budget is idle: the bound seldom helps.
_CASES_AT_ONCE = 16  # They take turns, so that one hard case does not hold up the easy ones.


@dataclass
class Branch:
    """A part of the search tree, which one thread works on at a time."""

    stack: Stack
    depth: int = 0
    is_new: bool = True
    nodes: int = 0
    bounded: frozenset[int] = frozenset()
    """The positions that the bound could not rule out, each identified by its `NODES_BEFORE`."""

    def advance(self, tables: Tables, found: Array) -> int:
        until = self.nodes + _SLICE_NODES
        self.depth, solutions, self.nodes = advance(
            tables.lines, self.stack, self.depth, self.is_new, self.nodes, until, found
        )
        self.is_new = False
        return solutions

    def split(self) -> Branch | None:
        """Give away the untried choices nearest the root."""
        frames = self.stack.frames
        for depth in range(self.depth):
            if frames[depth, NEXT] < frames[depth, END]:
                copy = Stack(*(array.copy() for array in self.stack))
                frames[depth, END] = frames[depth, NEXT]
                return Branch(copy, depth, is_new=False, nodes=self.nodes, bounded=self.bounded)
        return None


class Bounding:
    """Tries the bound on positions that have taken many nodes. Each failure doubles that number."""

    def __init__(self, is_on: bool) -> None:
        self.tries = self._cuts = 0
        self._patience = float(_SLICE_NODES if is_on else inf)

    def cut(self, tables: Tables, branch: Branch) -> None:
        """Try the untried position nearest the root, if it is due. Backtrack if it is ruled out."""
        before = branch.stack.frames[: max(branch.depth, 0), NODES_BEFORE].tolist()
        depth = next((d for d, nodes in enumerate(before) if nodes not in branch.bounded), None)
        patience = self._patience * (_ROOMY_PATIENCE if branch.stack.idle[0] > ROOMY else 1)
        if depth is None or branch.nodes - before[depth] < patience:
            return
        self.tries += 1
        if relax(position_at(tables, branch.stack, depth)).weights is None:
            branch.bounded = frozenset(before[: depth + 1])
            self._patience *= 2
        else:
            branch.depth, self._cuts = depth - 1, self._cuts + 1
            self._patience = max(_SLICE_NODES, self._patience / 4)

    def effort(self) -> Effort:
        return {"relaxations": self.tries, "cuts": self._cuts} if self.tries else {}


class ParallelSearch:
    """Threads that share one search. `visit` is called by one of them at a time."""

    def __init__(self, tables: Tables, visit: Visit, settings: Settings, uses_bound: bool) -> None:
        self._visit, self._settings = visit, settings
        self._turn = Condition()
        self._stopped = False
        self._slices_left = 0.0
        self._working = 0
        self.nodes = 0
        self.bounding = Bounding(uses_bound)
        self.start(tables)

    def start(self, tables: Tables, cases: Iterable[Array | None] = (None,)) -> None:
        """Drop the search so far, and begin on these cases: the squares that each allows."""
        self._tables = tables
        self._cases = (Branch(new_stack(tables, allowed)) for allowed in cases)
        self._waiting: deque[Branch] = deque()
        self._take_up_cases()

    def work(self, slices: float = inf) -> bool:
        """Search on for this many slices. Returns whether there is more to do."""
        self._slices_left = slices
        on_threads(self._work_one_slice, int(min(self._settings.threads, slices)))
        return not self._is_over()

    def offer(self, board: list[int]) -> None:
        """Between calls of `work`, visit a solution that was found in another way."""
        self._stopped = not self._visit(board)

    def _work_one_slice(self) -> bool:
        with self._turn:
            if self._is_over() or self._slices_left <= 0:
                return False
            if not self._waiting:
                self._turn.wait(0.1)  # Not for ever: the thread that has the work may fail.
                return True
            branch = self._waiting.popleft()
            self._working += 1
            self._slices_left -= 1
        tables, before = self._tables, branch.nodes
        room = 256 if self._settings.wants_all else 1
        found = np.empty((room, len(tables.puzzle.rows)), dtype=np.int64)
        solutions = branch.advance(tables, found)
        boards = tables.columns[np.sort(found[:solutions])].tolist()
        if not solutions:
            self.bounding.cut(tables, branch)
        with self._turn:
            self._working -= 1
            self.nodes += branch.nodes - before
            self._stopped = self._stopped or not all(map(self._visit, boards))
            if branch.depth >= 0:
                self._put_back(branch)
            self._take_up_cases()
            self._turn.notify_all()
            if branch.depth >= 0 and not self._stopped:
                self._stopped = not self._settings.on_slice()
        return True

    def _put_back(self, branch: Branch) -> None:
        self._waiting.append(branch)
        has_idle_thread = len(self._waiting) + self._working < self._settings.threads
        if has_idle_thread and (other := branch.split()):
            self._waiting.append(other)

    def _take_up_cases(self) -> None:
        self._waiting.extend(islice(self._cases, max(0, _CASES_AT_ONCE - len(self._waiting))))

    def _is_over(self) -> bool:
        return self._stopped or not (self._waiting or self._working)
