"""A table of what each queen attacks, under any rules."""

from collections import defaultdict

import numpy as np

from queenslab.core.puzzle import Square
from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.compiling import Array


def attack_table(puzzle: Reduced) -> Array:
    """`table[r, c, row]` has the open squares of `row` that a queen on (r, c) attacks.

    It is filled in for open squares only. No queen attacks herself. n must be at most 64.
    """
    n = puzzle.n
    attacked: dict[Square, int] = defaultdict(int)  # One long number, with 64 bits for each row.
    for line in puzzle.rules.lines(list(puzzle.squares())).values():
        mask = sum(1 << (64 * row + column) for row, column in line)
        for square in line:
            attacked[square] |= mask
    table = np.zeros((n, n, n), dtype=np.int64)
    for (row, column), squares in attacked.items():
        others = squares & ~(1 << (64 * row + column))
        table[row, column] = np.frombuffer(others.to_bytes(8 * n, "little"), dtype="<i8")
    return table
