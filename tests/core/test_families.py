from itertools import product
from random import Random

import pytest

from queenslab.core import families


def scattered(n, queens, seed, misses):
    """The definition: guess squares, and after so many misses draw from a list of all free ones."""
    fraction, rows, columns, placed = Random(seed).random, [*range(n)], [*range(n)], []

    def is_free(i, j):
        return all(abs(rows[i] - r) != abs(columns[j] - c) for r, c in placed)

    for left in range(n, n - queens, -1):
        guesses = ((int(fraction() * left), int(fraction() * left)) for _ in range(misses))
        if (found := next((each for each in guesses if is_free(*each)), None)) is None:
            free = [each for each in product(range(left), repeat=2) if is_free(*each)]
            found = free[int(fraction() * len(free))]
        placed.append((rows[found[0]], columns[found[1]]))
        for lines, index in zip((rows, columns), found, strict=True):
            lines[index] = lines[-1]
            lines.pop()
    return tuple(sorted(placed))


@pytest.mark.parametrize("plain_scan", [0, 1000])
@pytest.mark.parametrize("seed", range(4))
def test_both_scans_draw_the_square_that_a_list_would(monkeypatch, seed, plain_scan):
    monkeypatch.setattr(families, "_MISSES_BEFORE_SCAN", 2)
    monkeypatch.setattr(families, "_MAX_PLAIN_SCAN", plain_scan)
    assert families.random_completion(70, 52, seed).queens == scattered(70, 52, seed, 2)
