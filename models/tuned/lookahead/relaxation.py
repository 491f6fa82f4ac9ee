"""Proposes weights for the bound: the duals of a linear program, by column generation.

The program allows fractions of queens. Those in each row and column add up to 1, and those on each
direction's diagonals are a mix (a convex combination) of sets with the right size and total. Every
equation has slack variables, whose sum is minimised. If it stays above 0, the duals are weights
that rule the position out. Rounding errors may lose such a proof, but cannot make a false one:
only `Position.weigh` decides, in whole numbers.
"""

from typing import NamedTuple

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.lookahead.bound import Position
from queenslab.models.tuned.lookahead.simplex import Program, improve

_MAX_ROUNDS, _PIVOTS_A_ROUND = 200, 120
_SCALE = 10**7
_JITTER = 1e-7  # On the right-hand sides. It breaks the ties that would stall the simplex method.


class Relaxed(NamedTuple):
    weights: Array | None = None
    """Weights that rule the position out, if any were found."""
    shares: Array | None = None
    """Otherwise how much of a queen each open square has, if the program was solved."""


def relax(position: Position) -> Relaxed:
    if not position.fits_the_table:
        return Relaxed()
    weights = np.zeros(position.lines, dtype=np.int64)
    for lines, numbers, _ in position.directions:  # Central diagonals make good first sets.
        weights[lines] = (2 * numbers - numbers[0] - numbers[-1]) ** 2
    program = _first_program(position)
    slacks = 2 * (position.lines + 2)
    columns = sets_start = slacks + len(position.squares)
    for _ in range(_MAX_ROUNDS):
        is_refuted, sets = position.weigh(weights)
        if is_refuted:
            return Relaxed(weights)
        for mix, lines in enumerate(sets, position.lines):
            program.rows[program.starts[columns] : program.starts[columns + 1]] = *lines, mix
            columns += 1
        pivots = improve(program, columns, _PIVOTS_A_ROUND)
        values = np.bincount(program.basis, program.values, sets_start)
        if not pivots or values[:slacks].sum() < slacks * _JITTER:
            return Relaxed(shares=values[slacks:sets_start])
        weights = np.rint(np.nan_to_num(program.duals[:-2]).clip(-2, 2) * _SCALE).astype(np.int64)
    return Relaxed()


def _first_program(position: Position) -> Program:
    """An equation for each line and each direction's mix. The first basis is all slack variables.

    The columns are slack variables of each sign, the squares, and room for the sets to come.
    """
    k, squares = position.queens, len(position.squares)
    size = position.lines + 2
    sets = 2 * _MAX_ROUNDS
    lengths = np.repeat([1, 4, k + 1], [2 * size, squares, sets])
    slack_rows = np.tile(np.arange(size), 2)
    rows = [slack_rows, position.lines_of_square.ravel(), np.zeros(sets * (k + 1))]
    entries = np.repeat([1.0, -1.0, 1.0], [size, size, 4 * squares])
    entries_of_a_set = np.repeat([-1.0, k], [k, 1])  # For its diagonals, and for the mix.
    totals = np.repeat([1, 0, k], [2 * k, size - 2 * k - 2, 2])
    return Program(
        starts=np.concatenate([[0], np.cumsum(lengths)]),
        rows=np.concatenate(rows).astype(np.uint32),
        entries=np.concatenate([entries, np.tile(entries_of_a_set, sets)]),
        costs=np.repeat([1.0, 0.0], [2 * size, squares + sets]),
        norms=lengths + 1.0,
        basis=np.arange(size),
        values=totals + _JITTER * np.random.default_rng(0).random(size),
        duals=np.ones(size),
        inverse=np.eye(size),
        scratch=np.zeros((3, size)),
    )
