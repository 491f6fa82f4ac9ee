"""Exact completion: branch on the line with the fewest open squares, and prune by a budget.

The search is in `line_search.py`, and the budget on the diagonals in `budget.py`. On a torus,
`toroidal.py` runs in this file's place.
"""

from typing import NamedTuple

import numpy as np

from queenslab.models.contract import Effort, Settings, Units, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.leading_rows import combination, combinations, leading_rows
from queenslab.models.tuned.lookahead.branch import Branch
from queenslab.models.tuned.lookahead.diagonal_sets import cases
from queenslab.models.tuned.lookahead.line_search import Techniques
from queenslab.models.tuned.lookahead.line_tables import Tables, has_classic_diagonals, lay_out
from queenslab.models.tuned.lookahead.narrowing import narrow
from queenslab.models.tuned.lookahead.parallel_search import ParallelSearch

SUPPORTED_RULES = "any"
# Each pair is: search for this many more slices (see `branch.py`), then try to split into at most
# this many cases (see `diagonal_sets.py`). A longer search justifies a longer list.
_ATTEMPTS = (1, 500), (8, 4_000), (64, 30_000)
_LAST_SLICES = 8  # For the cases of the last attempt.
_WORTH_STARTING_AFRESH = 0.9  # The share of the squares that narrowing leaves.


class Model(NamedTuple):
    tables: Tables
    uses: Techniques
    uses_sets: bool
    uses_bound: bool
    uses_chains: bool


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
    has_diagonals = has_classic_diagonals(puzzle)
    in_kernel = Techniques(
        tightest=tightest == "on", budget=budget == "on" and has_diagonals, beliefs=beliefs == "on"
    )
    return Model(
        lay_out(puzzle),
        in_kernel,
        uses_sets=sets == "on" and has_diagonals,
        uses_bound=bound == "on" and has_diagonals,
        uses_chains=chains == "on",
    )


def search(model: Model, visit: Visit, settings: Settings) -> Effort:
    whole = ParallelSearch(model.tables, model.uses, model.uses_bound, visit, settings)
    # Starting afresh would visit solutions again, so only a search for one may do it.
    if not settings.wants_all:
        goes_on = _try_sets(whole, model.tables, model.uses_sets)
        # If the bound has not been tried by now, it is off or the puzzle is too loose for it.
        if goes_on and whole.bounding.tries:
            _try_narrowing(whole, model)
    whole.work()
    return {"nodes": whole.nodes} | whole.bounding.effort()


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


def _try_narrowing(whole: ParallelSearch, model: Model) -> None:
    is_open = narrow(Branch.root(model.tables, model.uses).position_at(0))
    if is_open.mean() < _WORTH_STARTING_AFRESH:
        # Laid out afresh, so that diagonals with no open square are gone.
        narrowed = lay_out(model.tables.puzzle, is_open)
        whole.start(narrowed)
        _try_sets(whole, narrowed, model.uses_sets)


def units(model: Model, settings: Settings) -> Units:
    """A unit fixes the queens of some leading rows. Saved checkpoints rely on this numbering."""
    tables, puzzle = model.tables, model.tables.puzzle
    rows = leading_rows(puzzle, 3 ** min(max(tables.queens - 11, 0), 5))
    no_boards = np.empty((1 << 40, 0), dtype=np.int64)  # Room to count solutions, and keep none.
    nodes: list[int] = []

    def count(unit: int) -> int:
        allowed = np.ones(len(tables.rows), dtype=np.bool_)
        for row, column in combination(puzzle, rows, unit):
            allowed &= (tables.rows != row) | (tables.columns == column)
        branch = Branch.root(tables, model.uses, allowed)
        solutions = 0
        while not branch.is_over:
            solutions += branch.advance(no_boards)
        nodes.append(branch.nodes)
        return solutions

    return Units("lookahead-1", combinations(puzzle, rows), count, lambda: {"nodes": sum(nodes)})


def size(model: Model) -> Effort:
    return {"variables": len(model.tables.rows)}
