"""How tight `count --estimate` is on one thread, and how often its interval holds the count.

python -m benchmarks.estimates SECONDS N...    these empty boards
python -m benchmarks.estimates SECONDS         seeded puzzles that an exact model can count
"""

import sys
from collections.abc import Callable
from math import log10
from statistics import median

import queenslab
from benchmarks.measuring import header, row
from queenslab import Puzzle
from queenslab.core.families import blocked_queens, excluded_diagonals, random_completion

SEEDS = range(1, 61)
FAMILIES: dict[str, Callable[[int], Puzzle]] = {
    "n=20, 3 given": lambda seed: random_completion(20, 3, seed),
    "n=60, 39 given": lambda seed: random_completion(60, 39, seed),
    "n=200, 167 given": lambda seed: random_completion(200, 167, seed),
    "n=18, 100 blocked": lambda seed: blocked_queens(18, 2, seed, 100),
    "n=22, 300 blocked": lambda seed: blocked_queens(22, 2, seed, 300),
    "n=17, 9 diagonals": lambda seed: excluded_diagonals(17, 9, seed),
}


def coverage(seconds: float) -> None:
    header("Puzzles", "Median count", "Solvable", "Estimated", "Sampled", "Covered", "Median ±")
    for name, family in FAMILIES.items():
        counts, margins = [], []
        estimated = covered = 0
        for seed in SEEDS:
            count = queenslab.count(family(seed), threads=1).count or 0
            counts.append(count)
            found = queenslab.estimate(family(seed), time_limit=seconds, threads=1, seed=seed)
            if found.estimate:
                estimated += 1
            if found.estimate and found.runs > 1:  # A single run is one that dropped no board.
                middle, low, high = vars(found.estimate).values()
                if low <= log10(count) <= high:
                    covered += 1
                margins.append(10 ** (high - middle) - 1)
        solvable = sum(count > 0 for count in counts)
        margin = f"{median(margins or [0]):.1%}"
        row(name, f"{median(counts):,.0f}", solvable, estimated, len(margins), covered, margin)


if __name__ == "__main__":
    limit, *sizes = sys.argv[1:]
    for n in map(int, sizes):
        print(queenslab.estimate(n, time_limit=float(limit), threads=1), flush=True)
    if not sizes:
        coverage(float(limit))
