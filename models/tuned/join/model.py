"""Counts an empty board by meeting in the middle.

For each way to share the columns between the upper and the lower half, list both halves' partial
boards and count the pairs that fit. The idea, and the symmetry for odd n, follow Evgeny Kluev's
N-Queens-Count-Sol. Saved checkpoints rely on the numbering of the units.
"""

from math import comb
from typing import NamedTuple

import numpy as np
import psutil

from queenslab.errors import UnsupportedError
from queenslab.models.contract import Settings, Units
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array
from queenslab.models.tuned.compiled.sweep import new_sweep
from queenslab.models.tuned.join.halves import count_pairs, new_workspace, workspace_bytes


class Case(NamedTuple):
    """The middle row's queen, if there is one, and what she leaves to the halves."""

    upper_open: Array
    lower_open: Array
    shared_columns: list[int]
    upper_column: int
    """A mask: the middle column, where it is settled that the upper half has it."""


def build(puzzle: Reduced) -> int:
    return puzzle.n


def units(n: int, settings: Settings) -> Units:
    _refuse_if_too_little_memory(n, settings)
    cases = [
        _symmetric_case(n),
        *(_off_centre_case(n, off) for off in range(2, n // 2 + 1) if n % 2),
    ]
    column_sets = comb(len(cases[-1].shared_columns), n // 2 - (len(cases) > 1))
    shares = min(max(1, 3 ** (n - 12) // len(cases)), column_sets) if n > 12 else 1

    def count(unit: int) -> int:
        case, share = cases[unit // shares], unit % shares
        sweeps = new_sweep(n), new_sweep(n)
        sets = _column_sets(n, case, share, shares)
        return count_pairs(new_workspace(n), *sweeps, n, case.upper_open, case.lower_open, sets)

    return Units("join-1", len(cases) * shares, count)


def _refuse_if_too_little_memory(n: int, settings: Settings) -> None:
    needed = (psutil.Process().memory_info().rss + settings.threads * workspace_bytes(n)) / 2**20
    if settings.memory_mb and needed > settings.memory_mb:
        raise UnsupportedError(
            f"join needs about {needed:.0f} MB with --threads {settings.threads},"
            f" more than the limit of {settings.memory_mb:g} MB"
        )


def _half_open(n: int, middle_queen: int) -> Array:
    """A half's squares, from the edge inward, off the diagonals of the queen in this mask."""
    attacked = [middle_queen << far | middle_queen >> far for far in range(n // 2, 0, -1)]
    return ~np.array(attacked, dtype=np.int64)


def _symmetric_case(n: int) -> Case:
    """An even board, or an odd one with a queen in its centre."""
    centre = 1 << n // 2 if n % 2 else 0
    half = _half_open(n, centre)
    return Case(half, half, [column for column in range(n) if 1 << column != centre], 0)


def _off_centre_case(n: int, off: int) -> Case:
    """The middle row's queen stands `off` left of the centre, the middle column's less above it.

    Equally far, they would attack each other. So just one of a solution's eight images is so.
    """
    middle = n // 2
    upper, lower = _half_open(n, 1 << middle - off), _half_open(n, 1 << middle - off)
    upper[: middle - off + 1] &= ~(1 << middle)
    return Case(upper, lower, [c for c in range(n) if c not in (middle, middle - off)], 1 << middle)


def _column_sets(n: int, case: Case, share: int, shares: int) -> Array:
    """This share of the ways to deal the columns: upper mask, lower mask and weight."""
    columns, wanted = case.shared_columns, n // 2 - bool(case.upper_column)
    rank = np.arange(share, comb(len(columns), wanted), shares)
    upper, mirrored, left = np.zeros_like(rank), np.zeros_like(rank), np.full_like(rank, wanted)
    for place, column in reversed(list(enumerate(columns))):  # The combinatorial number system.
        without = np.array([comb(place, size) for size in range(wanted + 1)])[left]
        taken = (rank >= without).astype(np.int64)
        rank, left = rank - taken * without, left - taken
        upper, mirrored = upper | taken << column, mirrored | taken << n - 1 - column
    everything = sum(1 << column for column in columns)
    lower = everything ^ upper
    if case.upper_column:
        return np.stack([upper | case.upper_column, lower, np.full_like(upper, 8)], axis=1)
    # Mirroring the board or turning it upside down maps one deal's solutions onto another's.
    images = np.stack([upper, lower, mirrored, everything ^ mirrored])
    weight = 4 // (images == upper).sum(axis=0)
    return np.stack([upper, lower, weight], axis=1)[upper == images.min(axis=0)]
