"""The revised simplex method with steepest-edge pricing, for programs of a few hundred rows.

OR-Tools' GLOP takes several times as long on these: their inverses are dense, and they are solved
again after every two new columns. The basis is never refactorised, since rounding errors cannot
make an answer wrong (see `relaxation.py`).
"""

from typing import Annotated, NamedTuple

from queenslab.models.tuned.compiled.compiling import (
    Array,
    Words,
    helper,
    kernel,
    natural,
)

_TOLERANCE, _NOISE = 1e-7, 1e-13


class Program(NamedTuple):
    """Minimise the cost of non-negative variables, under equations. Columns are stored sparsely."""

    starts: Words
    rows: Annotated[Array, "u4[::1]"]
    entries: Annotated[Array, "f8[::1]"]
    costs: Annotated[Array, "f8[::1]"]
    norms: Annotated[Array, "f8[::1]"]
    """The squared length of each column's edge."""
    basis: Words
    values: Annotated[Array, "f8[::1]"]
    """The values of the basic variables."""
    duals: Annotated[Array, "f8[::1]"]
    inverse: Annotated[Array, "f8[:, ::1]"]
    scratch: Annotated[Array, "f8[:, ::1]"]


# The three vectors in `Program.scratch`.
_EDGE, _PIVOT_ROW, _OVERLAP = range(3)


@helper
def _dot(program: Program, column: int, vectors: Array, which: int) -> float:
    total = 0.0
    for at in range(program.starts[natural(column)], program.starts[natural(column + 1)]):
        total += program.entries[natural(at)] * vectors[natural(which), program.rows[natural(at)]]
    return total


@helper
def _entering(program: Program, columns: int, norm: float) -> tuple[int, float]:
    """The steepest column and its reduced cost. On the way, update the norms for the last pivot."""
    best, best_cost, steepest = -1, 0.0, 0.0
    for column in range(columns):
        own = natural(column)
        cost = program.costs[own]
        ratio = overlap = 0.0
        for at in range(program.starts[own], program.starts[natural(column + 1)]):
            row, entry = program.rows[natural(at)], program.entries[natural(at)]
            cost -= entry * program.duals[row]
            ratio += entry * program.scratch[_PIVOT_ROW, row]
            overlap += entry * program.scratch[_OVERLAP, row]
        if norm:
            changed = program.norms[own] + ratio * (ratio * norm - 2 * overlap)
            program.norms[own] = max(changed, 1 + ratio * ratio)
        if cost < -_TOLERANCE and cost * cost > steepest * program.norms[own]:
            best, best_cost, steepest = column, cost, cost * cost / program.norms[own]
    return best, best_cost


@helper
def _leaving(program: Program, entering: int) -> tuple[int, float]:
    """The ratio test, and the squared length of the edge."""
    leaving, step, norm = -1, 1e30, 1.0
    for row in range(len(program.basis)):
        rate = program.scratch[_EDGE, row] = _dot(program, entering, program.inverse, row)
        norm += rate * rate
        if rate > _TOLERANCE and program.values[row] < step * rate:
            leaving, step = row, program.values[row] / rate
    return leaving, norm


@helper
def _add_multiple(target: Array, factor: float, source: Array) -> None:
    for at in range(len(target)):
        target[at] += factor * source[at]


@helper
def _pivot(program: Program, leaving: int, cost: float) -> None:
    inverse, scratch = program.inverse, program.scratch
    edge, pivot_row, overlap = scratch[_EDGE], scratch[_PIVOT_ROW], scratch[_OVERLAP]
    step = program.values[leaving] / edge[leaving]
    for at in range(len(edge)):
        pivot_row[at] = inverse[natural(leaving), at] / edge[leaving]
        overlap[at] = 0
        program.values[at] = max(program.values[at] - step * edge[at], 0.0)
    program.values[leaving] = step
    _add_multiple(program.duals, cost, pivot_row)
    for row in range(len(edge)):
        if abs(edge[row]) > _NOISE:
            _add_multiple(overlap, edge[row], inverse[row])
            _add_multiple(inverse[row], -edge[row], pivot_row)
    for at in range(len(edge)):
        inverse[natural(leaving), at] = pivot_row[at]


@kernel
def improve(program: Program, columns: int, max_pivots: int) -> int:
    """Pivot among the first `columns`. Returns how often: fewer than `max_pivots` means optimal."""
    norm = 0.0
    for pivots in range(max_pivots + 1):
        entering, cost = _entering(program, columns, norm)
        if entering < 0 or pivots == max_pivots:
            break
        leaving, norm = _leaving(program, entering)
        if leaving < 0:
            break
        _pivot(program, leaving, cost)
        # With this, the update in `_entering` gives the leaving column its true norm.
        program.norms[program.basis[leaving]] = 2
        program.basis[leaving] = entering
    return pivots
