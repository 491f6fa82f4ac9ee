"""Lists deals: the ways to divide the columns between the upper and the lower half.

A share is the deals of one unit: with k shares, every kth. Saved checkpoints rely on their order.
"""

from math import comb

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array, Table, Words, kernel
from queenslab.models.tuned.join.cases import Case
from queenslab.models.tuned.join.edges import ANY_PATTERN, higher_pattern
from queenslab.models.tuned.join.halves import LOWER, PATTERN, UPPER, WEIGHT

_CHOICES = np.array([[comb(n, k) for k in range(33)] for n in range(33)])


def share_of_deals(case: Case, share: int, shares: int, uses_edges: bool) -> Array:
    """For each deal in the share: masks of each half's columns, a weight, and its pattern."""
    columns = np.array(case.columns, dtype=np.int64)
    deals = np.empty((_CHOICES[len(columns), case.to_upper] // shares + 1, 4), dtype=np.int64)
    number = _list_deals(columns, case.to_upper, share, shares, case.is_symmetric, deals)
    deals = deals[:number]
    deals[:, UPPER] |= case.upper_column
    deals[:, WEIGHT] *= case.weight
    deals[:, PATTERN] = higher_pattern(deals[:, UPPER], len(columns)) if uses_edges else ANY_PATTERN
    return deals


@kernel
def _list_deals(
    columns: Words, wanted: int, first: int, step: int, is_symmetric: bool, deals: Table
) -> int:
    """Write every `step`th deal, and return how many.

    On a symmetric board, mirroring it or turning it upside down maps one deal's solutions onto
    another's. Only the least of such deals is written, with their number as its weight.
    """
    number, last = 0, len(columns) - 1
    for rank in range(first, _CHOICES[len(columns), wanted], step):
        upper = mirrored = everything = 0
        left = wanted
        for place in range(last, -1, -1):  # The combinatorial number system.
            everything |= 1 << columns[place]
            if rank >= _CHOICES[place, left]:
                rank -= _CHOICES[place, left]
                left -= 1
                upper |= 1 << columns[place]
                mirrored |= 1 << columns[last - place]
        lower, turned = everything ^ upper, everything ^ mirrored
        images = 1
        if is_symmetric:
            if upper > min(lower, mirrored, turned):
                continue
            images = 2 if upper in (mirrored, turned) else 4
        deals[number, UPPER] = upper
        deals[number, LOWER] = lower
        deals[number, WEIGHT] = images
        number += 1
    return number
