"""`lookahead` on a torus. A search for one solution takes turns with ejection chains."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np

from queenslab.models.contract import Effort, Settings, Visit
from queenslab.models.tuned.lookahead.chains import find_cover
from queenslab.models.tuned.lookahead.folding import Cover, centres, folded, unfolded
from queenslab.models.tuned.lookahead.line_tables import Tables
from queenslab.models.tuned.lookahead.model import Model, build, size, units
from queenslab.models.tuned.lookahead.parallel_search import ParallelSearch

__all__ = ["build", "search", "size", "units"]

SUPPORTED_RULES = ["toroidal", "groups"]
_STEPS_IN_A_TURN = 100_000  # They take about as long as a slice of the tree search.


def search(model: Model, visit: Visit, settings: Settings) -> Effort:
    whole = ParallelSearch(model.tables, model.uses, model.uses_bound, visit, settings)
    # The chains may visit a solution again, and they know nothing of groups.
    if settings.wants_all or not model.uses_chains or len(model.tables.others.groups):
        whole.work()
        return {"nodes": whole.nodes}
    rng, steps = np.random.default_rng(abs(settings.seed)), 0
    covers = _covers(model.tables, rng)
    while whole.work(settings.threads):
        cover = next(covers)
        items, taken = find_cover(cover, _STEPS_IN_A_TURN, rng)
        steps += taken
        if items is not None:
            queens = dict([*cover.fixed.tolist(), *cover.squares[items].reshape(-1, 2).tolist()])
            whole.offer([queens[row] for row in model.tables.puzzle.rows])
    return {"nodes": whole.nodes, "steps": steps}


def _covers(tables: Tables, rng: np.random.Generator) -> Iterator[Cover]:
    """Without end: the torus folded about a random centre, where it can be, and as it is."""
    possible, as_it_is = centres(tables), unfolded(tables)
    if not possible:
        yield from repeat(as_it_is)
    while True:
        cover = folded(tables, possible[rng.integers(len(possible))])
        if cover is not None:
            yield cover
        yield as_it_is
