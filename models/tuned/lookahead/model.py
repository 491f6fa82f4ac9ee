"""Exact completion: branch on the line with the fewest open squares, and prune by a budget.

The search is in `line_search.py`, and the budget on the diagonals in `budget.py`.
"""

from typing import NamedTuple

import numpy as np

from queenslab.models.contract import Effort, Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.leading_rows import combination, combinations, leading_rows
from queenslab.models.tuned.lookahead.diagonal_sets import cases
from queenslab.models.tuned.lookahead.line_tables import (
    Tables,
    has_classic_diagonals,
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


class Model(NamedTuple):
    tables: Tables
    uses_sets: bool
    uses_bound: bool
    uses_chains: bool
    """On a torus, which `toroidal.py` searches."""


def build(
    puzzle: Reduced,
    tightest: str = "on",
    budget: str = "on",
    beliefs: str = "on",
    sets: str = "on",
    bound: str = "on",
    chains: str = "on",
) -> Model:
    """Each option turns one technique off, to show what it is worth."""
    tables, has_diagonals = lay_out(puzzle), has_classic_diagonals(puzzle)
    lines = tables.lines._replace(
        tightest=tightest == "on", budget=budget == "on" and has_diagonals, beliefs=beliefs == "on"
    )
    return Model(
        tables._replace(lines=lines),
        uses_sets=sets == "on" and has_diagonals,
        uses_bound=bound == "on" and has_diagonals,
        uses_chains=chains == "on",
    )


def search(model: Model, visit: Visit, settings: Settings) -> Effort:
    whole = ParallelSearch(model.tables, visit, settings, model.uses_bound)
    # These short cuts may visit a solution again, so only a search for one may take them.
    if not settings.wants_all:
        _try_sets_and_narrowing(whole, model)
    whole.work()
    return {"nodes": whole.nodes} | whole.bounding.effort()


def _try_sets_and_narrowing(whole: ParallelSearch, model: Model) -> None:
    tables = model.tables
    # If the bound has not been tried by then, it is off or the search is too roomy for it.
    if _try_sets(whole, tables, model.uses_sets) and whole.bounding.tries:
        is_open = narrow(position_at(tables, new_stack(tables), 0))
        if is_open.mean() < _WORTH_STARTING_AFRESH:
            tables = narrowed(tables, is_open)
            whole.start(tables)
            _try_sets(whole, tables, model.uses_sets)


def _try_sets(whole: ParallelSearch, tables: Tables, may_split: bool) -> bool:
    """Search through the attempts. Returns whether there is more to do."""
    for slices, max_cases in _ATTEMPTS:
        if not whole.work(slices):
            return False
        split = cases(tables, max_cases) if may_split else None
        if split is not None:
            whole.start(tables, split)
            may_split = False
    return whole.work(_LAST_SLICES)


def units(model: Model, settings: Settings) -> Units:
    tables, puzzle = model.tables, model.tables.puzzle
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


def size(model: Model) -> Effort:
    return {"variables": len(model.tables.rows)}
