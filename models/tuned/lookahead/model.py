"""Exact completion: branch on the line with the fewest open squares, and prune by a budget.

The search is in `line_search.py`, and the budget on the diagonals in `budget.py`.
"""

from typing import Any

import numpy as np

from queenslab.models.contract import Effort, Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.leading_rows import combination, combinations, leading_rows
from queenslab.models.tuned.lookahead.diagonal_sets import cases
from queenslab.models.tuned.lookahead.line_tables import Tables, lay_out, new_stack
from queenslab.models.tuned.lookahead.parallel_search import Branch, ParallelSearch

# Each pair is: search for this many more slices (see `parallel_search.py`), then try to split into
# at most this many cases (see `diagonal_sets.py`). A longer search justifies a longer list.
_ATTEMPTS = (1, 500), (8, 4_000), (64, 30_000)


def build(puzzle: Reduced, sets: str = "on", bound: str = "on", **in_kernel: str) -> Tables:
    """Each option turns one technique off, to show what it is worth."""
    tables = lay_out(puzzle)
    switches: Any = {name: value == "on" for name, value in in_kernel.items()}
    lines = tables.lines._replace(**switches)
    return tables._replace(lines=lines, uses_sets=sets == "on", uses_bound=bound == "on")


def search(tables: Tables, visit: Visit, settings: Settings) -> Effort:
    threads = ParallelSearch(tables, visit, settings)
    # Starting afresh would visit solutions again, so only a search for one may do it.
    for slices, max_cases in _ATTEMPTS if tables.uses_sets and not settings.wants_all else ():
        if not threads.work(slices):
            break
        if (split := cases(tables, max_cases)) is not None:
            threads.start(split)
            break
    threads.work()
    return {"nodes": threads.nodes} | threads.bounding.effort()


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
