"""Exact completion: branch on the line with the fewest open squares, and prune by a budget.

The search is in `line_search.py`, and the budget on the diagonals in `budget.py`.
"""

from typing import Any

import numpy as np

from queenslab.models.contract import Effort, Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.leading_rows import combination, combinations, leading_rows
from queenslab.models.tuned.lookahead.diagonal_sets import cases
from queenslab.models.tuned.lookahead.line_tables import (
    Tables,
    lay_out,
    narrowed,
    new_stack,
    position_at,
)
from queenslab.models.tuned.lookahead.narrowing import narrow
from queenslab.models.tuned.lookahead.parallel_search import Branch, ParallelSearch

# Each pair is: search for this many more slices (see `parallel_search.py`), then try to split into
# at most this many cases (see `diagonal_sets.py`). A longer search justifies a longer list.
_ATTEMPTS = (1, 500), (8, 4_000), (64, 30_000)
_LAST_SLICES = 8  # For the cases of the last attempt.
_WORTH_STARTING_AFRESH = 0.9  # The share of the squares that narrowing leaves.


def build(puzzle: Reduced, sets: str = "on", bound: str = "on", **in_kernel: str) -> Tables:
    """Each option turns one technique off, to show what it is worth."""
    tables = lay_out(puzzle)
    switches: Any = {name: value == "on" for name, value in in_kernel.items()}
    lines = tables.lines._replace(**switches)
    return tables._replace(lines=lines, uses_sets=sets == "on", uses_bound=bound == "on")


def search(tables: Tables, visit: Visit, settings: Settings) -> Effort:
    threads = ParallelSearch(tables, visit, settings)
    # Starting afresh would visit solutions again, so only a search for one may do it. If the
    # bound has not been tried by then, it is off or the search is too roomy for it.
    if not settings.wants_all and _try_sets(threads, tables) and threads.bounding.tries:
        is_open = narrow(position_at(tables, new_stack(tables), 0))
        if is_open.mean() < _WORTH_STARTING_AFRESH:
            threads.start(tables := narrowed(tables, is_open))
            _try_sets(threads, tables)
    threads.work()
    return {"nodes": threads.nodes} | threads.bounding.effort()


def _try_sets(threads: ParallelSearch, tables: Tables) -> bool:
    """Search through the attempts. Returns whether there is more to do."""
    may_split = tables.uses_sets
    for slices, max_cases in _ATTEMPTS:
        if not threads.work(slices):
            return False
        if may_split and (split := cases(tables, max_cases)) is not None:
            threads.start(tables, split)
            may_split = False
    return threads.work(_LAST_SLICES)


def units(tables: Tables, settings: Settings) -> Units:
    puzzle = tables.puzzle
    rows = leading_rows(puzzle, 3 ** min(max(len(puzzle.rows) - 11, 0), 5))
    no_boards = np.empty((1 << 40, 0), dtype=np.int64)
    effort: list[int] = []

    def count(unit: int) -> int:
        allowed = np.ones(len(tables.rows), dtype=np.bool_)
        for row, column in combination(puzzle, rows, unit):
            allowed &= (tables.rows != row) | (tables.columns == column)
        branch, solutions = Branch(new_stack(tables, allowed)), 0
        while branch.depth >= 0:
            solutions += branch.advance(tables, no_boards)
        effort.append(branch.nodes)
        return solutions

    return Units("lookahead-1", combinations(puzzle, rows), count, lambda: {"nodes": sum(effort)})


def size(tables: Tables) -> Effort:
    return {"variables": len(tables.rows)}
