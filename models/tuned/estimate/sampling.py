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

_FEWEST_BOARDS, _MOST_WORDS = 500, 1 << 21
_RUNS = 64  # At least about this many, so that their spread is well measured.
_LAST_ROWS = 10  # Most of the variance arises in these, so earlier ones get fewer boards.


class Sample(NamedTuple):
    log_count: float
    is_whole: bool
    """No board was dropped, so every run would give the same."""


def samples(
    puzzle: Reduced, seconds: float, threads: int, seed: int, on_run: Callable[[], None]
) -> list[Sample]:
    deadline, numbers = time.monotonic() + seconds, count()
    steps, first_guess = steps_of(puzzle)

    def run(size: int) -> Sample | None:
        random = np.random.default_rng([seed % 2**64, next(numbers)])
        return _run(steps, first_guess, size, random, deadline)

    # Trial runs choose the size of the population, and so may not count.
    size = _FEWEST_BOARDS
    while True:
        start = time.monotonic()
        if (trial := run(size)) is None or trial.is_whole:
            return [trial] if trial else []
        is_long = 2 * _RUNS * (time.monotonic() - start) > seconds  # Threads may share a core.
        if is_long or size * steps[0].marks.shape[1] * 2 > _MOST_WORDS:
            break
        size *= 2
    found: list[Sample] = []

    def run_next() -> bool:
        if sample := run(size):
            found.append(sample)
            on_run()
        return bool(sample)

    on_threads(run_next, threads)
    return found


def _run(
    steps: list[Step], log_count: float, size: int, random: np.random.Generator, deadline: float
) -> Sample | None:
    boards, kept, scratch = new_boards(steps, size), new_boards(steps, size), new_scratch(steps)
    alive, is_whole = 1, True
    for done, step in enumerate(steps):
        extensions, total = weigh(step, boards, alive, scratch), scratch.total[0]
        if time.monotonic() > deadline:
            return None
        if not total:
            return Sample(-inf, is_whole)
        wanted = max(_FEWEST_BOARDS // 10, size * min(1, _LAST_ROWS / (len(steps) - done)) ** 2)
        least = 1 / wanted if extensions > wanted and step is not steps[-1] else 0.0
        log_count, is_whole = log_count + log(total), is_whole and not least
        if step is not steps[-1]:
            alive = extend(step, boards, alive, total, least, random.random(), kept)
            boards, kept = kept, boards
    return Sample(log_count, is_whole)
