"""The rows that a search on bit masks fills, as its kernels see them."""

from typing import NamedTuple

import numpy as np

from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Table, Words


class Plan(NamedTuple):
    n: int
    rows: Words
    """The row that each level of the search fills."""
    open_squares: Words
    """A mask for each level."""
    regions: Table
    """`regions[row, region]` is the mask of the region's open squares in that row."""
    last_rows: Words
    """The lowest row in which each region has an open square."""


def plan_of(puzzle: Reduced) -> Plan:
    masks = [sum(1 << column for column in columns) for columns in puzzle.candidates.values()]
    regions = []
    if puzzle.puzzle.regions:
        lines = puzzle.rules.lines(list(puzzle.squares()))
        regions = [squares for (kind, _), squares in lines.items() if kind == "region"]
    region_masks = np.zeros((puzzle.n, len(regions)), dtype=np.uint64)
    for region, squares in enumerate(regions):
        for row, column in squares:
            region_masks[row, region] |= np.uint64(1 << column)
    return Plan(
        n=puzzle.n,
        rows=np.array(puzzle.rows, dtype=np.int64),
        open_squares=np.array(masks, dtype=np.uint64).view(np.int64),
        regions=region_masks.view(np.int64),
        last_rows=np.array([max(squares)[0] for squares in regions], dtype=np.int64),
    )
