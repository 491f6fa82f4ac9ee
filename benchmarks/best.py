"""The least weight: `prices` beside general solvers, on one thread, in CPU seconds.

python -m benchmarks.best SEED          n=24 to 32. toulbar2 takes part if pytoulbar2 is installed
python -m benchmarks.best SEED N COUNT  `prices` alone, on this many boards of one size
"""

import sys
import time
from importlib import import_module
from importlib.util import find_spec
from itertools import combinations, product
from math import inf
from statistics import median
from typing import NamedTuple

import queenslab
from benchmarks.measuring import header, row
from queenslab import Puzzle
from queenslab.core.families import random_weights

SIZES = range(24, 33, 2)


def run(model: str, puzzle: Puzzle, seconds: float | None) -> tuple[int | None, float]:
    """The optimum, if it was proved in time, and the time used."""
    if model == "toulbar2":
        return toulbar2(puzzle, seconds)
    result = queenslab.best(puzzle, model=model, threads=1, time_limit=seconds)
    return result.cost if result.optimal else None, result.seconds.cpu


def toulbar2(puzzle: Puzzle, seconds: float | None) -> tuple[int | None, float]:
    """A variable for each row, and a table for each pair of rows."""
    n, start = puzzle.n, time.process_time()
    forbidden = n * n + 1
    network = import_module("pytoulbar2").CFN(forbidden)
    for index, weights in enumerate(puzzle.weights):
        network.AddVariable(f"q{index}", list(range(n)))
        network.AddFunction([index], list(weights))
    for i, j in combinations(range(n), 2):
        pairs = product(range(n), repeat=2)
        network.AddFunction(
            [i, j], [forbidden if abs(a - b) in (0, j - i) else 0 for a, b in pairs]
        )
    found = network.Solve(timeLimit=int(seconds or 0))
    is_proved = found and network.GetDDualBound() >= found[1]
    return round(found[1]) if is_proved else None, time.process_time() - start


def beside_others(seed: int) -> None:
    """A solver is stopped once its total has passed that of the fastest other one so far."""
    puzzles = [random_weights(n, seed) for n in SIZES]
    peers = ["cpsat", "mip:solver=highs", "mip:solver=scip"]
    if find_spec("pytoulbar2"):
        peers.append("toulbar2")
    header("Solver", *(f"n={n}" for n in SIZES), "In all", "Ratio")
    optima: dict[Puzzle, int] = {}
    ours = series("prices", puzzles, optima, most_seconds=inf)
    print_series("prices", ours, ours.seconds)
    fastest = inf
    for peer in peers:
        theirs = series(peer, puzzles, optima, most_seconds=fastest)
        print_series(peer, theirs, ours.seconds)
        if not theirs.is_stopped:
            fastest = theirs.seconds


class Series(NamedTuple):
    cells: list[object]
    seconds: float
    is_stopped: bool


def series(
    model: str, puzzles: list[Puzzle], optima: dict[Puzzle, int], most_seconds: float
) -> Series:
    """Solve the puzzles in turn until the time is used up, and check each against `optima`."""
    cells: list[object] = []
    total = 0.0
    for puzzle in puzzles:
        # The limit is on the clock, and so has some room over the CPU time that is left.
        limit = None if most_seconds == inf else 1.15 * (most_seconds - total) + 1
        cost, seconds = run(model, puzzle, limit)
        if cost is not None and optima.setdefault(puzzle, cost) != cost:
            raise SystemExit(f"{model} disagrees on {puzzle.describe()}")
        cells.append(f"over {seconds:.0f}" if cost is None else seconds)
        total += seconds
        if cost is None or total > most_seconds:
            return Series(cells, total, is_stopped=True)
    return Series(cells, total, is_stopped=False)


def print_series(model: str, timed: Series, our_seconds: float) -> None:
    not_run = [""] * (len(SIZES) - len(timed.cells))
    ratio = timed.seconds / our_seconds
    if timed.is_stopped:
        row(model, *timed.cells, *not_run, f"over {timed.seconds:.0f}", f"over {ratio:.0f}")
    else:
        row(model, *timed.cells, timed.seconds, ratio)


def gap_after_a_second(result: queenslab.Result) -> float:
    """How far the best board of the first second is above the optimum, as a share of that."""
    costs = [cost for seconds, cost in result.improvements or () if seconds <= 1]
    return min(costs, default=inf) / (result.cost or 1) - 1


def alone(seed: int, n: int, count: int) -> None:
    header("n", "Boards", "Median", "Slowest", "Peak MB", "Above the optimum after 1 s")
    puzzles = (random_weights(n, seed + index) for index in range(count))
    results = [queenslab.best(puzzle, model="prices", threads=1) for puzzle in puzzles]
    times = [result.seconds.cpu for result in results]
    gaps = map(gap_after_a_second, results)
    memory = max(result.peak_memory_mb or 0 for result in results)
    row(n, count, median(times), max(times), memory, f"{median(gaps):.0%}")


if __name__ == "__main__":
    numbers = list(map(int, sys.argv[1:]))
    if len(numbers) > 1:
        alone(*numbers)
    else:
        beside_others(*numbers)
