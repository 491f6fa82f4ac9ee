"""Shares the `lookahead` search among threads.

Between slices Python sees Ctrl-C, threads hand work to each other, and `bound.py` is tried.
"""

from collections import deque
from collections.abc import Iterable
from itertools import islice
from math import inf
from threading import Condition

import numpy as np

from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.threads import on_threads
from queenslab.models.tuned.lookahead import branch as branches
from queenslab.models.tuned.lookahead.branch import Branch
from queenslab.models.tuned.lookahead.line_search import Techniques
from queenslab.models.tuned.lookahead.line_tables import Tables
from queenslab.models.tuned.lookahead.relaxation import relax

_IDLE_PATIENCE = 256  # Wait this many times longer if the budget is idle: the bound seldom helps.
_CASES_AT_ONCE = 16  # They take turns, so that one hard case does not hold up the easy ones.
_BOARDS_IN_A_SLICE = 256


class Bounding:
    """Tries the bound on positions that have taken many nodes. Each failure doubles that number."""

    def __init__(self, is_on: bool) -> None:
        self.tries = self._cuts = 0
        self._patience = float(branches.SLICE_NODES if is_on else inf)

    def cut(self, branch: Branch) -> None:
        """Try the untried position nearest the root, if it is due. Backtrack if it is ruled out."""
        before = branch.nodes_before
        untried = [depth for depth, nodes in enumerate(before) if nodes not in branch.bounded]
        patience = self._patience
        if branch.is_budget_idle:
            patience *= _IDLE_PATIENCE
        if not untried or branch.nodes - before[untried[0]] < patience:
            return
        depth = untried[0]
        self.tries += 1
        if relax(branch.position_at(depth)).weights is None:
            branch.bounded = frozenset(before[: depth + 1])
            self._patience *= 2
        else:
            branch.depth = depth - 1
            self._cuts += 1
            self._patience = max(branches.SLICE_NODES, self._patience / 4)

    def effort(self) -> Effort:
        return {"relaxations": self.tries, "cuts": self._cuts} if self.tries else {}


class ParallelSearch:
    """Threads that share one search. `visit` is called by one of them at a time."""

    def __init__(
        self, tables: Tables, uses: Techniques, uses_bound: bool, visit: Visit, settings: Settings
    ) -> None:
        self._uses, self._visit, self._settings = uses, visit, settings
        self._turn = Condition()
        self._stopped = False
        self._slices_left = 0.0
        self._working = 0
        self.nodes = 0
        self.bounding = Bounding(uses_bound)
        self.start(tables)

    def start(self, tables: Tables, cases: Iterable[Array | None] = (None,)) -> None:
        """Drop the search so far, and begin on these cases: the squares that each allows."""
        self._cases = (Branch.root(tables, self._uses, allowed) for allowed in cases)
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
        nodes_before = branch.nodes
        boards = self._boards_of_one_slice(branch)
        if not boards:
            self.bounding.cut(branch)
        with self._turn:
            self._working -= 1
            self.nodes += branch.nodes - nodes_before
            self._stopped = self._stopped or not all(map(self._visit, boards))
            if not branch.is_over:
                self._put_back(branch)
            self._take_up_cases()
            self._turn.notify_all()
            if not branch.is_over and not self._stopped:
                self._stopped = not self._settings.on_slice()
        return True

    def _boards_of_one_slice(self, branch: Branch) -> list[list[int]]:
        most = _BOARDS_IN_A_SLICE if self._settings.wants_all else 1
        found = np.empty((most, branch.tables.queens), dtype=np.int64)
        solutions = branch.advance(found)
        boards: list[list[int]] = branch.tables.columns[np.sort(found[:solutions])].tolist()
        return boards

    def _put_back(self, branch: Branch) -> None:
        self._waiting.append(branch)
        has_idle_thread = len(self._waiting) + self._working < self._settings.threads
        if has_idle_thread and (other := branch.split()):
            self._waiting.append(other)

    def _take_up_cases(self) -> None:
        self._waiting.extend(islice(self._cases, max(0, _CASES_AT_ONCE - len(self._waiting))))

    def _is_over(self) -> bool:
        return self._stopped or not (self._waiting or self._working)
