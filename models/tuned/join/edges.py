"""Uses the reflections in the diagonals, on an empty board of even size.

An edge's *pattern* says which of the next few lines have their queen in the same half as the line
along the edge. Rotations and reflections only permute the four patterns. Those of the left and
right edges follow from the deal; call the higher h. The top's follows from the upper partial board,
and the bottom's from the lower; call the higher v. Transposing a solution swaps h and v. So it is
enough to count twice each solution with v < h, and once each with v = h, and both halves can keep
to patterns up to h.
"""

import numpy as np

from queenslab.models.tuned.compiled.compiling import Array, helper

BITS = 5
ANY_PATTERN = -1
PARTS = 2 * (BITS + 1)


def higher_pattern(upper_columns: Array, n: int) -> Array:
    """h, for each mask of the upper half's columns."""

    def pattern(edge: int, inward: int) -> Array:
        bits = np.zeros_like(upper_columns)
        for distance in range(1, BITS + 1):
            differs = (upper_columns >> edge) ^ (upper_columns >> (edge + inward * distance))
            bits = (bits << 1) | (differs & 1)
        return bits

    return np.maximum(pattern(0, 1), pattern(n - 1, -1))


@helper
def keep_to_part(open_squares: Array, middle: int, highest: int, part: int) -> None:
    """Part 2k and the next have the patterns that agree with `highest` for k bits and then fall
    below it. The two are for the edge's queen on the left and on the right. The last two tie.
    """
    agreeing, is_right = part >> 1, part & 1
    side = ((1 << middle) - 1) << (middle * is_right)
    falling_bit = (1 << BITS) >> (agreeing + 1)  # 0 for the parts that tie.
    can_fall = highest & falling_bit == falling_bit
    open_squares[0] &= side if can_fall else 0
    pattern = highest & ~falling_bit
    for row in range(1, min(agreeing + 1, BITS) + 1):
        is_on_other_side = (pattern >> (BITS - row)) & 1
        open_squares[row] &= ~side if is_on_other_side else side


@helper
def is_lower(part: int) -> bool:
    return part < PARTS - 2
