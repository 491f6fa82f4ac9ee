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
        network.AddFunction([i, j], [forbidden * (abs(a - b) in (0, j - i)) for a, b in pairs])
    found = network.Solve(timeLimit=int(seconds or 0))
    is_proved = found and network.GetDDualBound() >= found[1]
    return round(found[1]) if is_proved else None, time.process_time() - start


def beside_others(seed: int) -> None:
    """A solver is stopped once its total has passed that of the fastest other one so far."""
    puzzles = [random_weights(n, seed) for n in SIZES]
    models = ["prices", "cpsat", "mip:solver=highs", "mip:solver=scip"]
    header("Solver", *(f"n={n}" for n in SIZES), "In all", "Ratio")
    optima, ours, fastest = dict[Puzzle, int](), 0.0, inf
    for model in [*models, *["toulbar2"] * bool(find_spec("pytoulbar2"))]:
        cells, total, is_stopped = list[object](), 0.0, False
        for puzzle in puzzles:
            left = None if fastest == inf else 1.15 * (fastest - total) + 1
            cost, seconds = (None, 0.0) if is_stopped else run(model, puzzle, left)
            if cost is not None and optima.setdefault(puzzle, cost) != cost:
                raise SystemExit(f"{model} disagrees on {puzzle.describe()}")
            cells.append("" if is_stopped else f"over {seconds:.0f}" if cost is None else seconds)
            total += seconds
            is_stopped = is_stopped or cost is None or total > fastest
        ours = ours or total
        fastest = fastest if is_stopped or model == "prices" else total
        ratio = total / ours
        row(model, *cells, *(f"over {x:.0f}" if is_stopped else x for x in (total, ratio)))


def alone(seed: int, n: int, count: int) -> None:
    header("n", "Boards", "Median", "Slowest", "Peak MB", "Above the optimum after 1 s")
    puzzles = (random_weights(n, seed + index) for index in range(count))
    results = [queenslab.best(puzzle, model="prices", threads=1) for puzzle in puzzles]
    times = [result.seconds.cpu for result in results]
    gaps = (
        min((cost for at, cost in x.improvements or () if at <= 1), default=inf) / (x.cost or 1) - 1
        for x in results
    )
    memory = max(result.peak_memory_mb or 0 for result in results)
    row(n, count, median(times), max(times), memory, f"{median(gaps):.0%}")


if __name__ == "__main__":
    numbers = list(map(int, sys.argv[1:]))
    alone(*numbers) if numbers[1:] else beside_others(*numbers)
