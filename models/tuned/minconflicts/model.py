"""Local search for large boards with many open squares. It cannot prove that there is no solution.

Patience is how many repairs may fail in succession before the search starts afresh. For
superqueens, `superqueens.py` runs in this file's place.
"""

from array import array
from collections.abc import Callable, Collection
from itertools import chain
from typing import NamedTuple

import numpy as np

from queenslab.models.contract import Effort, GaveUp, Settings, Visit
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.minconflicts.repair import STALLED, UNPLACED, RepairState, fill_classic

_PATIENCE_PER_ROW = 200
_MAX_PATIENCE = 2_000_000
_TOTAL_PATIENCE = 4_000_000  # Divided among the fresh starts, so small boards get more starts.
_MAX_STARTS = 500
_SEED_SPREAD = 0x9E3779B1  # 2**32 over the golden ratio, which puts near seeds far apart.


class Start(NamedTuple):
    """What every fresh start shares. `RepairState` describes the fields of the same names."""

    n: int
    given_rows: Array
    given_columns: Array
    rows: Array
    taken: Array
    blocks: Array


def build(puzzle: Reduced) -> Start:
    n, queens = puzzle.n, puzzle.puzzle.queens
    givens = np.fromiter(chain.from_iterable(queens), dtype=np.int32).reshape(-1, 2)
    given_rows, given_columns = givens.T
    return Start(
        n=n,
        given_rows=given_rows,
        given_columns=given_columns,
        rows=_lines_without(n, given_rows),
        taken=_closed_diagonals(puzzle),
        blocks=_numbers([row * n + column for row, column in puzzle.puzzle.blocks]),
    )


def search(start: Start, visit: Visit, settings: Settings) -> Effort:
    return search_with(fill_classic, start, visit, settings)


def search_with(
    fill: Callable[[RepairState, int], int], start: Start, visit: Visit, settings: Settings
) -> Effort:
    random = np.array([settings.seed * _SEED_SPREAD + 1], dtype=np.int64)
    patience = min(_PATIENCE_PER_ROW * len(start.rows), _MAX_PATIENCE)
    starts = min(_TOTAL_PATIENCE // patience, _MAX_STARTS)
    for restarts in range(starts):
        columns = array("i", [UNPLACED]) * start.n
        repairs = fill(_fresh_state(start, columns, random), patience)
        if repairs != STALLED:
            _drop_rows(columns, start.given_rows)
            visit(columns)
            return {"repairs": repairs, "restarts": restarts}
    raise GaveUp(f"repair stalled on each of {starts} starts", {"restarts": starts - 1})


def _fresh_state(start: Start, columns: "array[int]", random: Array) -> RepairState:
    """A board that has only the givens. The kernel writes its queens into `columns`."""
    placed = np.frombuffer(columns, dtype=np.int32)
    placed[start.given_rows] = start.given_columns
    return RepairState(
        n=start.n,
        rows=start.rows,
        placed=placed,
        unused=_lines_without(start.n, start.given_columns),
        waiting=np.empty(len(start.rows), dtype=np.int32),
        taken=start.taken.copy(),
        blocks=start.blocks,
        random=random,
    )


def _drop_rows(columns: "array[int]", rows: Array) -> None:
    """The old board is freed before the new one is filled, since it may be very large."""
    if len(rows):
        kept = np.delete(np.asarray(columns), rows)
        del columns[:]
        columns.frombytes(kept.data.cast("B"))


def _closed_diagonals(puzzle: Reduced) -> Array:
    """The bits of `RepairState.taken`, before any queen is added to the givens."""
    rising = _numbers(puzzle.rules.closed_sums)
    falling = 3 * puzzle.n + _numbers(puzzle.rules.closed_differences)
    bits = np.concatenate([rising, falling])
    taken = np.zeros(4 * puzzle.n // 8 + 1, dtype=np.uint8)
    np.bitwise_or.at(taken, bits >> 3, (1 << (bits & 7)).astype(np.uint8))
    return taken


def _lines_without(n: int, taken: Array) -> Array:
    """The empty rows or columns, made without a Python number for each."""
    lines = np.arange(n, dtype=np.int32)
    return np.delete(lines, taken) if len(taken) else lines


def _numbers(values: Collection[int]) -> Array:
    return np.fromiter(values, dtype=np.int64, count=len(values))
