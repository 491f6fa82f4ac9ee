"""Seeded puzzles of every kind, small enough for brute force."""

from random import Random

from queenslab.checking import published
from queenslab.core.families import blocked_queens, excluded_diagonals, random_completion
from queenslab.core.puzzle import Puzzle


def tight_puzzle(seed):
    """The diagonals near the centre are scarce, which leaves little slack."""
    random = Random(seed)
    n = random.randint(7, 10)
    sums = {n - 1 + random.randint(-3, 3) for _ in range(random.randint(0, 2))}
    differences = {random.randint(-3, 3) for _ in range(random.randint(0, 2))}
    blocks = [(random.randrange(n), random.randrange(n)) for _ in range(random.randint(0, 2 * n))]
    return Puzzle(n, blocks=blocks, sums=sums, differences=differences)


FAMILIES = {
    "tight": tight_puzzle,
    "diagonals": lambda seed: excluded_diagonals(11, 3 + seed % 5, seed),
    "blocked": lambda seed: blocked_queens(13, 5, seed),
    "givens": lambda seed: random_completion(20, 9, seed),
    "wide": lambda seed: random_completion(75, 58, seed),
    "prefix": lambda seed: Puzzle(
        17, enumerate(published.FIRST_SOLUTIONS[17][: 6 + seed % 3]), [(16, seed % 17)]
    ),
}
