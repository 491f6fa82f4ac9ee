"""Counting completions by `join`, `bitmask` and `auto`, on one thread, in CPU seconds.

python -m benchmarks.counting [SEED]
"""

import sys
from collections.abc import Iterator

import queenslab
from benchmarks.measuring import header, row
from queenslab import Puzzle
from queenslab.core.families import blocked_queens, random_completion


def puzzles(seed: int) -> Iterator[Puzzle]:
    for rows in 17, 18, 19:
        yield from (random_completion(rows + given, given, seed) for given in (1, 2, 4, 8))
        yield from (blocked_queens(rows, 2, seed, blocks) for blocks in (rows, 4 * rows))


def main(seed: int) -> None:
    header("Puzzle", "Completions", "`bitmask`", "`join`", "Ratio", "`auto` takes")
    totals = [0.0, 0.0]
    for puzzle in puzzles(seed):
        plain, joined = (queenslab.count(puzzle, model=x, threads=1) for x in ("bitmask", "join"))
        if plain.count != joined.count:
            raise SystemExit(f"{puzzle.describe()}: {plain.count} against {joined.count}")
        chosen = queenslab.count(puzzle, time_limit=0.01).model
        one, other = plain.seconds.cpu, joined.seconds.cpu
        row(puzzle.describe(), f"{plain.count:,}", one, other, one / other, f"`{chosen}`")
        totals = [totals[0] + one, totals[1] + other]
    row("In all", "", *totals, totals[0] / totals[1], "")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 101)
