"""Counts by meeting in the middle.

For each way to divide the columns between the upper and the lower half, list both halves' partial
boards and count the pairs with no diagonal in common. The idea, and the symmetry for odd n, follow
Evgeny Kluev's N-Queens-Count-Sol.

A unit is one share (see `deals.py`) of one case (see `cases.py`). Saved checkpoints rely on the
numbering of the units.
"""

from math import comb

import psutil

from queenslab.errors import UnsupportedError
from queenslab.models.contract import Settings, Units
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.sweep import new_sweep
from queenslab.models.tuned.join.cases import empty_board_cases, puzzle_case
from queenslab.models.tuned.join.deals import share_of_deals
from queenslab.models.tuned.join.edges import BITS
from queenslab.models.tuned.join.halves import count_pairs
from queenslab.models.tuned.join.matching import new_workspace, workspace_bytes

_WITHOUT_EDGES, _WITH_EDGES = "join-1", "join-2"  # The schemes of an empty board. See `edges.py`.


def build(puzzle: Reduced) -> Reduced:
    return puzzle


def units(puzzle: Reduced, settings: Settings) -> Units:
    n, rows, is_empty = puzzle.n, len(puzzle.rows), puzzle.puzzle.is_empty
    scheme = _scheme(puzzle, settings)
    if rows == 1:  # There are no halves.
        return Units(scheme, 1, lambda unit: len(list(puzzle.squares())))
    _refuse_if_too_little_memory(n, settings)
    cases = empty_board_cases(n) if is_empty else [puzzle_case(puzzle)]
    ways = comb(len(cases[-1].columns), cases[-1].to_upper)
    shares = min(max(1, 3 ** max(rows - 12, 0) // len(cases)), ways)

    def count(unit: int) -> int:
        case = cases[unit // shares]
        key_bits = max(case.upper.leftward.bit_count(), case.upper.rightward.bit_count())
        space = new_workspace(key_bits)
        deals = share_of_deals(case, unit % shares, shares, uses_edges=scheme == _WITH_EDGES)
        return count_pairs(space, new_sweep(n), new_sweep(n), case.upper, case.lower, deals)

    return Units(scheme, len(cases) * shares, count)


def _scheme(puzzle: Reduced, settings: Settings) -> str:
    if not puzzle.puzzle.is_empty:
        return "join-puzzle-1"
    has_edge_patterns = puzzle.n % 2 == 0 and puzzle.n // 2 > BITS
    if has_edge_patterns and settings.scheme != _WITHOUT_EDGES:  # Saved work keeps its split.
        return _WITH_EDGES
    return _WITHOUT_EDGES


def _refuse_if_too_little_memory(n: int, settings: Settings) -> None:
    needed = (psutil.Process().memory_info().rss + settings.threads * workspace_bytes(n)) / 2**20
    if settings.memory_mb and needed > settings.memory_mb:
        raise UnsupportedError(
            f"join needs about {needed:.0f} MB with --threads {settings.threads},"
            f" more than the limit of {settings.memory_mb:g} MB"
        )
