"""Independent runs of sequential Monte Carlo, each an unbiased estimate of the count.

The mean of the runs that end by a deadline is unbiased too, although their times vary with their
values: see Glynn and Heidelberger, "Bias properties of budget constrained simulations" (1990).
"""

import time
from collections.abc import Callable
from itertools import count
from math import inf, log
from typing import NamedTuple

import numpy as np

from queenslab.models.reduced import Reduced
from queenslab.models.tuned.compiled.threads import on_threads
from queenslab.models.tuned.estimate.guide import Step, steps_of
from queenslab.models.tuned.estimate.population import extend, new_boards, new_scratch, weigh

_FEWEST_BOARDS = 500
_MOST_WORDS = 1 << 21  # In the lines of one population.
_RUNS = 64  # At least about this many, so that their spread is well measured.
_LAST_ROWS = 10  # Most of the variance arises in these, so earlier ones get fewer boards.


class Sample(NamedTuple):
    log_count: float
    is_whole: bool
    """No board was dropped, so every run would give the same."""


def samples(
    puzzle: Reduced, seconds: float, threads: int, seed: int, on_run: Callable[[], None]
) -> list[Sample]:
    deadline = time.monotonic() + seconds
    numbers = count()
    steps, first_guess = steps_of(puzzle)

    def run(size: int) -> Sample | None:
        random = np.random.default_rng([seed % 2**64, next(numbers)])
        return _run(steps, first_guess, size, random, deadline)

    # Trial runs choose the size of the population, and so may not count.
    size = _FEWEST_BOARDS
    while True:
        start = time.monotonic()
        trial = run(size)
        if trial is None:
            return []
        if trial.is_whole:
            return [trial]
        is_long = 2 * _RUNS * (time.monotonic() - start) > seconds  # Threads may share a core.
        words = size * steps[0].marks.shape[1]
        if is_long or 2 * words > _MOST_WORDS:
            break
        size *= 2
    found: list[Sample] = []

    def run_next() -> bool:
        sample = run(size)
        if sample is None:
            return False
        found.append(sample)
        on_run()
        return True

    on_threads(run_next, threads)
    return found


def _run(
    steps: list[Step], log_count: float, size: int, random: np.random.Generator, deadline: float
) -> Sample | None:
    """One estimate, from a population of about this size. None if the deadline comes first."""
    boards, kept = new_boards(steps, size), new_boards(steps, size)
    scratch = new_scratch(steps)
    alive = 1
    is_whole = True
    for done, step in enumerate(steps):
        extensions = weigh(step, boards, alive, scratch)
        total = scratch.total[0]
        if time.monotonic() > deadline:
            return None
        if not total:
            return Sample(-inf, is_whole)
        log_count += log(total)
        rows_left = len(steps) - done
        if rows_left == 1:  # The last row's extensions need only be weighed.
            break
        wanted = max(_FEWEST_BOARDS // 10, size * min(1, _LAST_ROWS / rows_left) ** 2)
        least = 0.0
        if extensions > wanted:
            least = 1 / wanted
            is_whole = False
        alive = extend(step, boards, alive, total, least, random.random(), kept)
        boards, kept = kept, boards
    return Sample(log_count, is_whole)
